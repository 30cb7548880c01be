package runnerslots

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// AcquirePreview takes a slot for the Run of a preview, which must exist.
func (p *Pool) AcquirePreview(ctx context.Context, run *api.Run, project string, projectCap int32) (bool, error) {
	return p.acquire(ctx, Holder{
		Preview: true, Namespace: run.Namespace, Name: run.Name, Project: project, ProjectCap: projectCap,
	}, Previews)
}

// HoldsPreview reports whether a preview's Run has a slot.
func (l *Ledger) HoldsPreview(run *api.Run) bool {
	return l.find(previewHolder(run)) >= 0
}

// ReleasePreview frees the slot of a preview's Run that has ended.
func (p *Pool) ReleasePreview(ctx context.Context, run *api.Run) (released bool, err error) {
	err = p.edit(ctx, func(ledger *Ledger) (bool, error) {
		released = ledger.HoldsPreview(run)
		ledger.Holders = slices.DeleteFunc(ledger.Holders, previewHolder(run).is)
		return released, nil
	})
	return released && err == nil, err
}

func previewHolder(run *api.Run) Holder {
	return Holder{Preview: true, Namespace: run.Namespace, Name: run.Name}
}

// ReleasePreviews frees the slots of the previews whose Runs have ended or gone.
func (p *Pool) ReleasePreviews(ctx context.Context) (released bool, err error) {
	err = p.edit(ctx, func(ledger *Ledger) (bool, error) {
		var kept []Holder
		for _, holder := range ledger.Holders {
			if holder.Preview {
				run, err := kube.Find[api.Run](ctx, p.Client, holder.Namespace, holder.Name)
				if err != nil {
					return false, err
				}
				if run == nil || run.Status.Result != "" {
					continue
				}
			}
			kept = append(kept, holder)
		}
		ledger.Holders, released = kept, len(kept) < len(ledger.Holders)
		return released, nil
	})
	return released && err == nil, err
}

func (p *Pool) waitingPreviews(ctx context.Context) (waiting []Waiter, _ error) {
	var previews api.PreviewList
	err := p.Client.List(ctx, kube.Query{Fields: "status.reason=" + api.ReasonQueued}, &previews)
	for _, preview := range previews.Items {
		waiting = append(waiting, Waiter{
			PullRequest: preview.Spec.PullRequest, since: preview.CreationTimestamp.Time, Holder: Holder{
				Preview: true, Namespace: preview.Namespace, Project: preview.Spec.Project,
				Name: names.Run(preview.Spec.Workspace, preview.Status.RunID),
			},
		})
	}
	return waiting, kube.IgnoreNotFound(err)
}

package pullrequest

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// jobEnded reads only the Job's own Preview where it can, since a pull request may have hundreds. It leaves the
// comment's interim edits to the tick.
func (h handler) jobEnded(ctx context.Context, namespace string, labels map[string]string) error {
	name := labels[api.LabelPullRequest]
	var isDone bool
	err := h.inTurn(ctx, namespace, name, func(ctx context.Context) (err error) {
		isDone, err = h.endAlone(ctx, namespace, name, names.Preview(name, labels[api.LabelWorkspace]))
		return err
	})
	if !lostRace(err) && (err != nil || isDone) {
		return err
	}
	return h.advance(ctx, namespace, name)
}

// endAlone is false when the whole pull request must be looked at: another preview, or the report, depends on this.
func (h handler) endAlone(ctx context.Context, namespace, name, previewName string) (isDone bool, _ error) {
	pr, step, err := h.gatherEnd(ctx, namespace, name, previewName)
	if step == nil {
		return false, err
	}
	if isTold := pr.Status.AtRest && !step.Status.Unfinished(); isTold {
		return true, nil
	}
	if step.Observe(h.env.Now()); pr.Status.AtRest || !step.EndsAlone() {
		return false, nil
	}
	if err := h.runs.commit(ctx, step); err != nil {
		return false, err
	}
	if run := step.Job.Run; run != nil && run.Status.Result == "" {
		if err := h.runs.finish(ctx, run, step.Stored); err != nil {
			return false, err
		}
		if err := h.runs.passSlotOn(ctx, pr, run); err != nil {
			return false, err
		}
	}
	// Each writes its own status before it asks, so the last of several finds none.
	atWork, err := firstPreview(ctx, h.env.Client, ownedBy(namespace, name), api.ReasonPlanStarted)
	return atWork != nil, err
}

// gatherEnd gives no Step unless the Preview exists, and its pull request is steady.
func (h handler) gatherEnd(
	ctx context.Context, namespace, name, previewName string,
) (*api.PullRequest, *decide.Step, error) {
	if managed, err := h.env.Manages(ctx, namespace); !managed || len(validation.IsDNS1123Subdomain(previewName)) > 0 {
		return nil, nil, err
	}
	preview, err := kube.Find[api.Preview](ctx, h.env.Client, namespace, previewName)
	if preview == nil || preview.Status.RunID == "" {
		return nil, nil, err
	}
	pr, err := kube.Find[api.PullRequest](ctx, h.env.Client, namespace, name)
	if pr == nil || !belongsTo(preview, pr) || !decide.IsSteady(pr) {
		return nil, nil, err
	}
	step, err := h.runs.gatherStep(ctx, preview)
	return pr, step, err
}

func (r runs) gatherStep(ctx context.Context, preview *api.Preview) (*decide.Step, error) {
	ref := refOf(preview.Namespace, preview.Spec.Workspace, preview.Status.RunID)
	job, err := execution.Gather(ctx, r.env.Client, ref, r.env.Now())
	if err != nil {
		return nil, err
	}
	migrate.Preview(&preview.Status)
	return decide.NewStep(preview, job), nil
}

// passSlotOn gives an ended Run's slot to the same pull request's next preview, if nothing else has a claim to it.
// That spares a list of the whole queue.
func (r runs) passSlotOn(ctx context.Context, pr *api.PullRequest, ended *api.Run) error {
	if released, err := r.slots.ReleasePreview(ctx, ended); !released {
		return err
	}
	if started, err := r.startNext(ctx, pr); started || err != nil {
		return err
	}
	return r.drain(ctx)
}

func (r runs) startNext(ctx context.Context, pr *api.PullRequest) (started bool, _ error) {
	client := r.env.Client
	for _, others := range []kube.Query{
		{Labels: api.LabelPullRequest + "!=" + pr.Name},
		{Labels: api.LabelPullRequest + "=" + pr.Name, Fields: "metadata.namespace!=" + pr.Namespace},
	} {
		if rival, err := firstPreview(ctx, client, others, api.ReasonQueued); rival != nil || err != nil {
			return false, err
		}
	}
	next, err := firstPreview(ctx, client, ownedBy(pr.Namespace, pr.Name), api.ReasonQueued)
	if next == nil || !belongsTo(next, pr) {
		return false, err
	}
	project, err := kube.Find[api.Project](ctx, client, pr.Namespace, next.Spec.Project)
	if project == nil {
		return false, err
	}
	ws, err := kube.Find[api.Workspace](ctx, client, pr.Namespace, next.Spec.Workspace)
	if err != nil {
		return false, err
	}
	step, err := r.gatherStep(ctx, next)
	if step == nil || !step.MayStart(decide.Grounds{PullRequest: pr, Project: project, Workspace: ws}, r.env.Now()) {
		return false, err
	}
	if hasSlot, err := r.slots.AcquirePreview(ctx, step.Job.Run, project.Name, project.Spec.MaxRunners); !hasSlot {
		return false, err
	}
	if err := r.launch(ctx, step); err != nil || step.Status.Unfinished() {
		return true, err
	}
	return true, execution.ErrMoved // Its Job was refused, which the whole pull request must take up.
}

// firstPreview returns one that has this reason, or nil.
func firstPreview(ctx context.Context, reader kube.Reader, query kube.Query, reason string) (*api.Preview, error) {
	var list api.PreviewList
	query.Limit, query.Fields = 1, strings.TrimSuffix("status.reason="+reason+","+query.Fields, ",")
	if err := reader.List(ctx, query, &list); err != nil || len(list.Items) == 0 {
		return nil, err
	}
	return &list.Items[0], nil
}

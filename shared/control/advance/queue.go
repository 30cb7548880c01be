package advance

import (
	"cmp"
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (f *facts) projectCap() int32 {
	if f.desired == nil || f.desired.project == nil {
		return 0
	}
	return f.desired.project.Spec.MaxRunners
}

func (f *facts) capped() bool { return f.settings.MaxRunners > 0 || f.projectCap() > 0 }

func priority(wanted *api.WorkspaceStatus) runnerslots.Priority {
	if routine(wanted.CurrentRunTrigger) && wanted.Run.Stage == api.StagePlanning {
		return runnerslots.Routine
	}
	return runnerslots.Urgent
}

func (a *Advancer) freeSlot(ctx context.Context, f *facts, call *call) error {
	if f.desired != nil && !f.capped() {
		return nil
	}
	released, err := a.slots.Release(ctx, f.ws.Namespace, f.ws.Name)
	call.freedSlot = call.freedSlot || released
	return err
}

// Drain gives free runner slots to queued Workspaces and previews, by their priority.
func (a *Advancer) Drain(ctx context.Context) error {
	// Callers that drained side by side would each read the whole queue, and then all go for its head.
	var producers []*api.Workspace
	err := a.turns.Take("drain", func() error { return a.drain(ctx, &producers) })
	// Consumers are woken after the turn, since one of them may free a slot and drain.
	for _, producer := range producers {
		err = errors.Join(err, a.WakeConsumers(ctx, producer))
	}
	return err
}

func (a *Advancer) drain(ctx context.Context, producers *[]*api.Workspace) error {
	ledger, err := a.slots.Read(ctx)
	if err != nil {
		return err
	}
	var failures []error
	woken := map[events.PreviewsDue]bool{}
	for _, priority := range runnerslots.Priorities {
		if ledger.Full() {
			break
		}
		waiting, err := a.slots.Waiting(ctx, priority)
		if err != nil {
			return err
		}
		for i := range waiting {
			if !ledger.HasRoom(waiting[i].Holder) {
				continue
			}
			if waiting[i].Preview {
				due := events.PreviewsDue{Namespace: waiting[i].Namespace, PullRequest: waiting[i].PullRequest}
				if !woken[due] {
					woken[due] = true
					a.env.Wake(ctx, events.TypePreviewsDue, due)
				}
				continue
			}
			var started call
			failures = append(failures, a.advance(ctx, waiting[i].Namespace, waiting[i].Name, &started))
			if started.producer != nil {
				*producers = append(*producers, started.producer)
			}
			if ledger, err = a.slots.Read(ctx); err != nil {
				return err
			}
		}
	}
	return errors.Join(failures...)
}

// ReclaimSlots frees the slots that crashed functions left taken. Drain hands them out.
func (a *Advancer) ReclaimSlots(ctx context.Context) error {
	ledger, err := a.slots.Read(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(ledger.Holders, func(holder runnerslots.Holder) bool { return holder.Preview }) {
		if _, err := a.slots.ReleasePreviews(ctx); err != nil {
			return err
		}
	}
	for _, holder := range ledger.Holders {
		if holder.Preview {
			continue
		}
		ws, err := kube.Find[api.Workspace](ctx, a.env.Client, holder.Namespace, holder.Name)
		if err != nil {
			return err
		}
		if ws != nil && ws.Status.Run.HasJob() {
			if err := a.reclaimAbandoned(ctx, ws); err != nil {
				return err
			}
			continue
		}
		if ws != nil && ws.ResourceVersion == holder.Version {
			// Any write rules out the commit that the slot was taken for. This one also has Drain look at the
			// Workspace.
			if err := kube.EditMetadata(ctx, a.env.Client, ws, func(meta *metav1.ObjectMeta) {
				meta.Annotations[api.AnnotationSlotRevoked] = holder.Version
				meta.Labels[api.LabelQueued] = cmp.Or(meta.Labels[api.LabelQueued], string(runnerslots.Urgent))
			}); err != nil {
				continue
			}
		}
		if _, err := a.slots.Release(ctx, holder.Namespace, holder.Name); err != nil {
			return err
		}
	}
	return nil
}

// reclaimAbandoned is for a run that no function will follow up, because its namespace has left the selector.
func (a *Advancer) reclaimAbandoned(ctx context.Context, ws *api.Workspace) error {
	if managed, err := a.env.Manages(ctx, ws.Namespace); err != nil || managed || ws.DeletionTimestamp != nil {
		return err
	}
	f := a.newFacts(ws)
	switch err := gatherRun(ctx, a.env.Client, f); {
	case errors.Is(err, errMoved):
		return nil
	case err != nil || f.currentJob().IsAtWork():
		return err
	default:
		return a.slots.ReleaseAbandoned(ctx, ws)
	}
}

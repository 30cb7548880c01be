package advance

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (f *facts) projectCap() int32 {
	if f.desire == nil || f.desire.project == nil {
		return 0
	}
	return f.desire.project.Spec.MaxRunners
}

func (f *facts) capped() bool { return f.settings.MaxRunners > 0 || f.projectCap() > 0 }

func priority(wanted *api.WorkspaceStatus) runnerslots.Priority {
	routine := wanted.CurrentRunTrigger == api.TriggerScheduled || wanted.CurrentRunTrigger == api.TriggerRetry
	if routine && wanted.Run.Stage == api.StagePlanning {
		return runnerslots.Routine
	}
	return runnerslots.Urgent
}

// whileQueued is the status to commit when the wanted one got no slot.
func whileQueued(f *facts, wanted api.WorkspaceStatus) api.WorkspaceStatus {
	const message = "Waiting for a free runner slot."
	d := &decider{facts: f, decision: decision{status: *f.ws.Status.DeepCopy()}}
	switch {
	case wanted.Run.Stage == api.StageApplying:
		d.status, wanted.Run.Stage = wanted, api.StagePlanned
		d.status.Summary = *f.ws.Status.Summary.DeepCopy()
		d.status.MarkWaiting(api.PhasePlanned, api.ReasonQueued, message)
	case priority(&wanted) == runnerslots.Routine:
		d.rest()
	default:
		d.status.MarkWaiting(api.PhasePending, api.ReasonQueued, message)
	}
	d.followSchedule()
	d.status.ObservedGeneration = f.ws.Generation
	if f.deleting() {
		d.status.Phase = api.PhaseDeleting
	}
	return d.status
}

func (s *Stepper) freeSlot(ctx context.Context, f *facts, learnt *progress) error {
	if f.desire != nil && !f.capped() {
		return nil
	}
	released, err := s.slots.Release(ctx, f.ws.Namespace, f.ws.Name)
	learnt.freed = learnt.freed || released
	return err
}

// Drain gives free runner slots to queued Workspaces, the urgent ones first.
func (s *Stepper) Drain(ctx context.Context) error {
	// Callers that drained side by side would each read the whole queue, and then all go for its head.
	var producers []*api.Workspace
	err := s.turns.Take("drain", func() error { return s.drain(ctx, &producers) })
	// Consumers are woken after the turn, since one of them may free a slot and drain.
	for _, producer := range producers {
		err = errors.Join(err, s.WakeConsumers(ctx, producer))
	}
	return err
}

func (s *Stepper) drain(ctx context.Context, producers *[]*api.Workspace) error {
	ledger, err := s.slots.Read(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, priority := range []runnerslots.Priority{runnerslots.Urgent, runnerslots.Routine} {
		if ledger.Full() {
			break
		}
		waiting, err := s.slots.Waiting(ctx, priority)
		if err != nil {
			return err
		}
		for i := range waiting {
			if !ledger.HasRoom(&waiting[i]) {
				continue
			}
			var learnt progress
			failures = append(failures, s.advance(ctx, waiting[i].Namespace, waiting[i].Name, &learnt))
			if learnt.producer != nil {
				*producers = append(*producers, learnt.producer)
			}
			if ledger, err = s.slots.Read(ctx); err != nil {
				return err
			}
		}
	}
	return errors.Join(failures...)
}

// ReclaimSlots frees the slots that crashed functions left taken. Drain hands them out.
func (s *Stepper) ReclaimSlots(ctx context.Context) error {
	ledger, err := s.slots.Read(ctx)
	if err != nil {
		return err
	}
	for _, holder := range ledger.Holders {
		ws, err := kube.Find[api.Workspace](ctx, s.env.Client, holder.Namespace, holder.Name)
		if err != nil {
			return err
		}
		if ws != nil && ws.Status.Run.HasJob() {
			continue
		}
		if ws != nil && ws.ResourceVersion == holder.Version {
			// Any write rules out the commit that the slot was taken for. This one also has Drain look at the Workspace.
			if err := kube.EditMetadata(ctx, s.env.Client, ws, func(meta *metav1.ObjectMeta) {
				wasUrgent := meta.Labels[api.LabelQueued] == string(runnerslots.Urgent)
				meta.Labels[api.LabelQueued] = string(map[bool]runnerslots.Priority{true: runnerslots.Routine, false: runnerslots.Urgent}[wasUrgent])
			}); err != nil {
				continue
			}
		}
		if _, err := s.slots.Release(ctx, holder.Namespace, holder.Name); err != nil {
			return err
		}
	}
	return nil
}

// Package advance is the one step that moves a Workspace on. Whichever function learns of a change calls it.
//
// A pass gathers facts, decides without I/O, and commits by one status write that is conditional on the
// version it read. All else follows from the committed status and can be repeated, so a crash between any two
// writes loses nothing, and any number of replicas may run the step at once.
package advance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

const maxPasses = 20

// Stepper advances Workspaces.
type Stepper struct {
	env   host.Env
	slots runnerslots.Pool
	turns parallel.Turns
}

// New returns a Stepper that acts through env.
func New(env host.Env) *Stepper {
	return &Stepper{env: env, slots: runnerslots.Pool{Client: env.Client, Namespace: env.Settings.SystemNamespace, Limit: env.Settings.MaxRunners}}
}

// progress is what one call has learnt across its passes.
type progress struct {
	// refusal is the API server's answer to the Run or Job that was just sent.
	refusal string
	// freed is true when a runner slot was given up.
	freed bool
	// producer is the Workspace, once a write has changed what its consumers would find.
	producer *api.Workspace
	// ownEvent is true when the call answers a change to the Workspace itself, and not to its Job or inputs.
	ownEvent bool
	// outrun is true when the commit that would have started a Job lost to another write.
	outrun bool
}

// Advance does all that can be done for a Workspace now. It need not exist.
func (s *Stepper) Advance(ctx context.Context, namespace, name string) error {
	return s.advanceAndWake(ctx, namespace, name, &progress{})
}

// AdvanceChanged is Advance for an event about the Workspace itself. It makes the echo of a write cheap.
func (s *Stepper) AdvanceChanged(ctx context.Context, namespace, name string) error {
	return s.advanceAndWake(ctx, namespace, name, &progress{ownEvent: true})
}

// advanceAndWake goes on to the Workspaces that waited for this one. If it fails between the two, a tick makes up for it.
func (s *Stepper) advanceAndWake(ctx context.Context, namespace, name string, learnt *progress) error {
	err := s.advance(ctx, namespace, name, learnt)
	if learnt.freed {
		err = errors.Join(err, s.Drain(ctx))
	}
	if learnt.producer != nil {
		err = errors.Join(err, s.WakeConsumers(ctx, learnt.producer))
	}
	return err
}

func (s *Stepper) advance(ctx context.Context, namespace, name string, learnt *progress) error {
	ctx = telemetry.With(ctx, "namespace", namespace, "workspace", name)
	err := s.turns.Take(namespace+"/"+name, func() error {
		for range maxPasses {
			again, err := s.pass(ctx, namespace, name, learnt)
			if !again && !apierrors.IsConflict(err) && !errors.Is(err, errMoved) {
				return err
			}
		}
		return errors.New("it keeps changing")
	})
	if err == nil || errors.Is(err, errInHand) {
		return nil
	}
	return fmt.Errorf("advance Workspace %s/%s: %w", namespace, name, err)
}

func (s *Stepper) pass(ctx context.Context, namespace, name string, learnt *progress) (again bool, _ error) {
	ws, err := kube.Find[api.Workspace](ctx, s.env.Client, namespace, name)
	if ws == nil || (ws.DeletionTimestamp != nil && !slices.Contains(ws.Finalizers, api.Finalizer)) {
		return false, err
	}
	if s.inHand(ctx, ws, learnt) {
		return false, errInHand
	}
	// Deletion goes on in a namespace that is no longer managed, or the finalizer would never go.
	if managed, err := s.env.Manages(ctx, namespace); err != nil || (!managed && ws.DeletionTimestamp == nil) {
		return false, err
	}
	f := s.newFacts(ws)
	f.refusal = learnt.refusal
	if err := gatherRun(ctx, s.env.Client, f); err != nil {
		return false, err
	}
	if err := s.record(ctx, f); err != nil {
		return false, err
	}
	d, err := deliberate(ctx, kube.NewMemo(s.env.Client), f)
	switch {
	case err != nil:
		return false, err
	case d.cancel != nil:
		err := s.cancel(ctx, f, d.cancel)
		return err == nil, err
	case d.release:
		return false, s.release(ctx, f)
	}
	before, offered := ws.Status.DeepCopy(), inputs.OfferOf(ws)
	if err := s.commit(ctx, f, d); err != nil {
		learnt.outrun = d.status.Run.HasJob() && !before.Run.HasJob()
		return false, err
	}
	if !inputs.OfferOf(ws).Same(offered) {
		learnt.producer = ws
	}
	return s.followUp(ctx, f, before, learnt)
}

// commit takes a slot if the decision needs one, and writes the status.
func (s *Stepper) commit(ctx context.Context, f *facts, d decision) error {
	starts := d.status.Run.HasJob() && !f.ws.Status.Run.HasJob()
	// The finalizer and the labels that bring wake-ups must be in place before a run starts.
	if err := kube.EditMetadata(ctx, s.env.Client, f.ws, func(meta *metav1.ObjectMeta) {
		f.tidyMetadata(meta)
		if d.revision != "" {
			meta.Annotations[api.AnnotationDetectedRevision] = d.revision
		}
	}); err != nil {
		return movedIfGone(err)
	}
	var queued runnerslots.Priority
	if starts && f.capped() {
		acquired, err := s.slots.Acquire(ctx, f.ws, f.projectCap(), priority(&d.status))
		if err != nil {
			return err
		}
		if !acquired {
			queued, d.status = priority(&d.status), whileQueued(f, d.status)
		}
	}
	if !equality.Semantic.DeepEqual(f.ws.Status, d.status) {
		f.ws.Status = d.status
		if err := s.env.Client.UpdateStatus(ctx, f.ws); err != nil {
			return movedIfGone(err)
		}
	}
	f.queued = queued
	return nil
}

// followUp makes the world agree with the committed status.
func (s *Stepper) followUp(ctx context.Context, f *facts, before *api.WorkspaceStatus, learnt *progress) (again bool, err error) {
	status := &f.ws.Status
	ctx = telemetry.With(ctx, "runID", status.CurrentRunID)
	moved := status.CurrentRunID != before.CurrentRunID || (status.Run != nil && status.Run.Stage != before.Run.Stage)
	if status.CurrentRunID != before.CurrentRunID {
		f.run = nil
	}
	defer s.announce(ctx, f, before)

	if status.Run.HasJob() && (moved || (f.job == nil && f.report() == nil && f.livePod() == nil)) {
		if learnt.refusal, err = s.launch(ctx, f); err != nil || learnt.refusal != "" {
			return err == nil, err
		}
		again = f.run.Spec.Void
	} else if moved {
		learnt.refusal = ""
	}
	if before.Run.HasJob() && !status.Run.HasJob() {
		if err := s.freeSlot(ctx, f, learnt); err != nil {
			return false, err
		}
	}
	if moved && status.Run.Stage == api.StageEnded {
		return true, nil // The next pass records the run, and may start another.
	}
	return again, movedIfGone(kube.EditMetadata(ctx, s.env.Client, f.ws, f.finalMetadata))
}

// movedIfGone is for a write to the Workspace, which another replica may have let go since it was read.
func movedIfGone(err error) error {
	if apierrors.IsNotFound(err) {
		return errMoved
	}
	return err
}

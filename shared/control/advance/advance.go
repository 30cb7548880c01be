// Package advance moves a Workspace on. Whichever function learns of a change calls it.
//
// A pass gathers facts, decides without I/O, and commits by one status write that is conditional on the
// version it read. All else follows from the committed status and can be repeated, so a crash between any two
// writes loses nothing, and any number of replicas may advance one Workspace at once.
package advance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/statevault"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

const maxPasses = 20

// Advancer advances Workspaces.
type Advancer struct {
	env    host.Env
	slots  runnerslots.Pool
	owners stateowner.Registry
	vault  statevault.Vault
	outbox outbox.Dispatcher
	turns  parallel.Turns
}

// New returns an Advancer that acts through env.
func New(env host.Env) *Advancer {
	return &Advancer{
		env: env, slots: runnerslots.Pool{
			Client: env.Client, Namespace: env.Settings.SystemNamespace, Limit: env.Settings.MaxRunners,
		},
		owners: stateowner.Registry{Client: env.Client, Namespace: env.Settings.SystemNamespace},
		outbox: outbox.New(env),
		vault:  statevault.Vault{Client: env.Client, Namespace: env.Settings.SystemNamespace},
	}
}

// call is what one call carries across its passes.
type call struct {
	push   Push
	review Review
	// forOperations is true when the caller has seen an Operation of the Workspace.
	forOperations bool
	// pushing is true until the Workspace's annotation holds the commit.
	pushing bool
	// setback is what came of the launch that was just tried.
	setback    execution.Setback
	freedSlot  bool
	freedState bool
	// producer is the Workspace, once a write has changed what its consumers would find.
	producer *api.Workspace
}

// Push is what git said of a Workspace's ref.
type Push struct {
	Commit string
	// Newer is set when the commit was compared with the saved plan of the run RunID.
	Newer *api.NewerCommit
	RunID string
	// StillHolds reports whether the Workspace is, for this purpose, as it was read before git was asked.
	StillHolds func(*api.Workspace) bool
}

// ErrPushOutdated says that git must be asked again, since another caller may have had a newer answer.
var ErrPushOutdated = errors.New("the Workspace changed while git was asked")

// Advance does all that can be done for a Workspace now. It need not exist.
func (a *Advancer) Advance(ctx context.Context, namespace, name string) error {
	return a.advanceAndWake(ctx, namespace, name, &call{})
}

// AdvancePushed is Advance with a commit that the Workspace has not heard of.
func (a *Advancer) AdvancePushed(ctx context.Context, namespace, name string, push Push) error {
	return a.advanceAndWake(ctx, namespace, name, &call{push: push, pushing: true})
}

// Review is an approval, given on a forge, of the plan that one run has saved.
type Review struct {
	RunID, PullRequest string
	// Reviewers are empty when the review has been found not to release the plan.
	Reviewers []string
	// Supersedes is true when the review is for a plan that is yet to be made, and this one is in its way.
	Supersedes bool
}

// AdvanceReviewed is Advance with a review. That releases only a plan which nothing but autoApply holds.
func (a *Advancer) AdvanceReviewed(ctx context.Context, namespace, name string, review Review) error {
	return a.advanceAndWake(ctx, namespace, name, &call{review: review})
}

// AdvanceForOperations is Advance with a look at the Workspace's Operations.
func (a *Advancer) AdvanceForOperations(ctx context.Context, namespace, name string) error {
	return a.advanceAndWake(ctx, namespace, name, &call{forOperations: true})
}

// advanceAndWake goes on to the Workspaces that waited for this one. If it fails between the two, a tick makes up for
// it.
func (a *Advancer) advanceAndWake(ctx context.Context, namespace, name string, call *call) error {
	err := a.advance(ctx, namespace, name, call)
	if call.freedSlot {
		err = errors.Join(err, a.Drain(ctx))
	}
	if call.freedState {
		err = errors.Join(err, a.wakeContestants(ctx))
	}
	if call.producer != nil {
		err = errors.Join(err, a.WakeConsumers(ctx, call.producer))
	}
	return err
}

func (a *Advancer) advance(ctx context.Context, namespace, name string, call *call) error {
	ctx = telemetry.With(ctx, "namespace", namespace, "workspace", name)
	passes := func() error {
		for range maxPasses {
			again, err := a.pass(ctx, namespace, name, call)
			if !again && !apierrors.IsConflict(err) && !errors.Is(err, errMoved) {
				return err
			}
		}
		return errors.New("it keeps changing")
	}
	take := a.turns.Take
	if call.pushing || call.review.RunID != "" || call.forOperations {
		take = a.turns.TakeOwn // No other caller's turn knows what this one does.
	}
	if err := take(namespace+"/"+name, passes); err != nil {
		return fmt.Errorf("advance Workspace %s/%s: %w", namespace, name, err)
	}
	return nil
}

func (a *Advancer) pass(ctx context.Context, namespace, name string, call *call) (again bool, _ error) {
	ws, err := kube.Find[api.Workspace](ctx, a.env.Client, namespace, name)
	if ws == nil || (ws.DeletionTimestamp != nil && !slices.Contains(ws.Finalizers, api.Finalizer)) {
		return false, err
	}
	if call.pushing && !call.push.StillHolds(ws) {
		return false, ErrPushOutdated
	}
	// Deletion goes on in a namespace that is no longer managed, or the finalizer would never go.
	if managed, err := a.env.Manages(ctx, namespace); err != nil || (!managed && ws.DeletionTimestamp == nil) {
		return false, err
	}
	if migrate.Needed(ws) {
		err := a.migrate(ctx, ws)
		return err == nil, err
	}

	f := a.newFacts(ws)
	if f.review = call.review; call.forOperations {
		f.operations = &askedOperations{}
	}
	if f.job.Setback = call.setback; call.pushing {
		f.pushed = call.push.Commit
	}
	if call.push.RunID == ws.Status.CurrentRunID {
		f.newer = call.push.Newer
	}
	if err := gatherRun(ctx, a.env.Client, f); err != nil {
		return false, err
	}
	if err := a.record(ctx, f); err != nil {
		return false, err
	}
	if err := a.gatherForStage(ctx, kube.NewMemo(a.env.Client), f); err != nil {
		return false, err
	}
	f.gatheredAt = a.env.Now()
	d := decide(f)
	switch {
	case d.cancel != nil:
		err := f.currentJob().Cancel(ctx, a.env.Client, *d.cancel, f.now)
		return err == nil, err
	case d.release:
		err := a.release(ctx, f, d.status.Outbox)
		call.freedState = err == nil && ws.Status.State != nil
		return false, err
	}
	before, offered := ws.Status.DeepCopy(), inputs.OfferOf(ws)
	if err := a.commit(ctx, f, d, call); err != nil {
		return false, err
	}
	if !inputs.OfferOf(ws).Same(offered) {
		call.producer = ws
	}
	return a.followUp(ctx, f, before, call)
}

// commit takes a slot if the decision needs one, and writes the status.
func (a *Advancer) commit(ctx context.Context, f *facts, d decision, call *call) error {
	// A push that starts a run, or leaves a saved plan alone, goes in the annotation last. Otherwise that write would
	// wake the workspace function, which would race this one for the run, or take the plan for outdated.
	leavesPlanAlone := f.newer != nil && f.newer.Effect == api.CommitUnrelated && d.status.Run.Open()
	if d.status.CurrentRunID == f.ws.Status.CurrentRunID && !leavesPlanAlone {
		d.revision = cmp.Or(d.revision, f.pushed)
	}
	// The finalizer and the labels that bring wake-ups must be in place before a run starts.
	if err := kube.EditMetadata(ctx, a.env.Client, f.ws, func(meta *metav1.ObjectMeta) {
		f.tidyMetadata(meta)
		if d.revision != "" {
			meta.Annotations[api.AnnotationDetectedRevision] = d.revision
		}
	}); err != nil {
		return movedIfGone(err)
	}
	if d.revision != "" {
		f.pushed, call.pushing = "", false
	}
	if d.status.Run.HasJob() && !f.ws.Status.Run.HasJob() && f.capped() {
		acquired, err := a.slots.Acquire(ctx, f.ws, f.projectCap(), priority(&d.status))
		if err != nil {
			return err
		}
		if !acquired {
			f.slotRefused = priority(&d.status)
			d = decide(f)
		}
	}
	if err := a.secureState(ctx, f, &d); err != nil {
		return err
	}
	if equality.Semantic.DeepEqual(f.ws.Status, d.status) {
		return nil
	}
	f.ws.Status = d.status
	return movedIfGone(a.env.Client.UpdateStatus(ctx, f.ws))
}

// followUp makes the world agree with the committed status.
func (a *Advancer) followUp(
	ctx context.Context, f *facts, before *api.WorkspaceStatus, call *call,
) (again bool, err error) {
	status := &f.ws.Status
	ctx = telemetry.With(ctx, "runID", status.CurrentRunID)
	moved := status.CurrentRunID != before.CurrentRunID || (status.Run != nil && status.Run.Stage != before.Run.Stage)
	if status.CurrentRunID != before.CurrentRunID {
		f.run = nil
	}
	defer a.announce(ctx, f, before)

	if before.Run.IsProbing() && !status.Run.IsProbe() {
		call.setback = execution.Setback{}
		return true, a.removeProbeJob(ctx, f) // The next pass gathers what the real run's order needs.
	}
	if moved && !before.Run.IsProbe() && f.job.Job != nil && execution.IsKeptBySidecar(f.job.Pods) {
		if err := a.remove(ctx, f.job.Job); err != nil {
			return false, err
		}
	}
	if moved {
		call.setback = execution.Setback{}
		a.requestPackages(ctx, f, before)
	}
	// After a setback that may pass, it is for a later event or tick to try again.
	needsLaunch := status.Run.HasJob() && (moved || f.currentJob().MayLaunch(f.now))
	if needsLaunch && call.setback.Message == "" {
		if call.setback, err = a.launch(ctx, f); err != nil || call.setback.Message != "" {
			return err == nil, err
		}
		again = f.run.Spec.Void
	}
	if before.Run.HasJob() && !status.Run.HasJob() {
		if err := a.freeSlot(ctx, f, call); err != nil {
			return false, err
		}
	}
	if moved && status.Run.Stage == api.StageEnded {
		return true, nil // The next pass records the run, and may start another.
	}
	return again, movedIfGone(kube.EditMetadata(ctx, a.env.Client, f.ws, f.finalMetadata))
}

// movedIfGone is for a write to the Workspace, which another replica may have let go since it was read.
func movedIfGone(err error) error {
	if apierrors.IsNotFound(err) {
		return errMoved
	}
	return err
}

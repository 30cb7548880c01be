package advance

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
)

// whileIdle starts a run when one is wanted and allowed, and otherwise says why not.
func (d *decider) whileIdle() {
	if d.lacks(needDesire) {
		return
	}
	d.status.ObservedGeneration = d.ws.Generation
	requests := pendingRequests(d.ws, &d.status)
	if d.status.Recovery.Hold != nil && requests.RestoreState == "" && requests.AcceptState == "" {
		d.rest()
		return
	}
	if block := d.desire.Block; block != nil {
		// A set settles within moments of a change. That is not worth a status, unless it holds something else up.
		if block.Reason != api.ReasonAwaitingVariables || d.status.Run == nil || d.desire.Inputs.Configuration != d.status.Run.Inputs.Configuration ||
			requests != (api.Requests{}) || d.newRevision() != "" || d.driftDue() {
			d.show(api.PhasePending, *block)
		}
		return
	}
	trigger := d.trigger(requests)
	if trigger == "" {
		d.rest()
		return
	}
	block := d.held()
	if block == nil {
		if d.lacks(needClearance) {
			return
		}
		block = d.outOfOrder()
	}
	switch {
	case block != nil && (trigger == api.TriggerScheduled || trigger == api.TriggerRetry):
		d.rest() // The last result still stands.
	case block != nil:
		d.show(api.PhasePending, *block)
	case d.clearance.policyError != "":
		d.status.MarkFailed(api.PhaseValidationFailed, api.ReasonPolicyError, d.clearance.policyError)
	default:
		d.start(trigger, requests)
	}
}

// whileDeleting destroys what should be destroyed, and then lets the Workspace go.
func (d *decider) whileDeleting() {
	if d.destroyRemains() {
		d.whileIdle()
		return
	}
	if d.lacks(needClearance) {
		return
	}
	if block := d.uncleared(); block != nil {
		d.show(api.PhaseDeleting, *block)
		return
	}
	d.release = true
}

func (d *decider) outOfOrder() *inputs.Block {
	if block := d.uncleared(); block != nil {
		return block
	}
	order := d.clearance.order
	if commit := d.newRevision(); order.Wait == "" && order.Commit != "" && commit != "" && commit != order.Commit {
		order.Wait = fmt.Sprintf("Waiting for the earlier steps to apply commit %.12s.", commit)
	}
	if order.Wait != "" {
		return &inputs.Block{Reason: api.ReasonAwaitingRollout, Message: order.Wait}
	}
	return nil
}

// trigger is the strongest reason to run, or empty.
func (d *decider) trigger(requests api.Requests) api.Trigger {
	last, wanted := d.status.Run, d.desire.Inputs
	switch {
	case last == nil:
		return api.TriggerConfiguration
	case requests != api.Requests{}:
		return api.TriggerManual
	case d.deleting() && !wanted.Same(last.Inputs):
		return api.TriggerDeletion
	case wanted.Configuration != last.Inputs.Configuration:
		return api.TriggerConfiguration
	case wanted.Variables != last.Inputs.Variables:
		return api.TriggerVariables
	case wanted.Dependencies != last.Inputs.Dependencies:
		return api.TriggerDependency
	case d.newRevision() != "":
		return api.TriggerRevision
	case last.Result() == api.ResultDiscarded:
		return d.status.CurrentRunTrigger
	case last.Result() == api.ResultFailed:
		if wanted.Credentials != last.Inputs.Credentials || d.reached(last.RetryTime) {
			return api.TriggerRetry
		}
		return ""
	case d.driftDue() && !d.deleting():
		return api.TriggerScheduled
	default:
		return ""
	}
}

func (d *decider) start(trigger api.Trigger, requests api.Requests) {
	last := d.status.Run
	next := &api.RunProgress{
		Number: 1, Attempt: 1, Stage: api.StagePlanning, Destroy: d.deleting(),
		Inputs: d.desire.Inputs, Requests: requests, Policy: d.ws.Spec.Policy,
		Commit: d.clearance.order.Commit, Ordered: d.clearance.follower,
		DetectedRevision: d.annotation(api.AnnotationDetectedRevision),
	}
	if last != nil {
		next.Number = last.Number + 1
		if trigger == api.TriggerRetry && next.Inputs.Credentials == last.Inputs.Credentials {
			next.Attempt = last.Attempt + 1
		}
	}
	if next.Destroy {
		next.Commit = d.desire.destroyCommit
	} else if limit := d.syncLimit(trigger); limit != "" {
		// A check that may not apply everything must not be the one that consumes a new commit.
		next.Policy, next.Commit = limit, d.status.LastSuccess.Commit
	}
	if requests.AcceptState != "" {
		d.status.Recovery.Interrupted = &api.Interruption{RunID: requests.AcceptState, Applying: true}
		d.status.Recovery.Hold, d.status.State = nil, nil
	}
	if trigger != api.TriggerManual && d.driftDue() {
		d.postponeDrift()
	}
	d.status.Run, d.status.PolicyViolations = next, nil
	d.status.CurrentRunID, d.status.CurrentRunTrigger = names.RunID(d.ws.UID, next.Number), trigger
	d.status.LastReconcileTime = new(metav1.NewTime(d.now))
	d.showJob()
}

// syncLimit is sync.policy when this run is only a drift check of inputs that have been applied.
func (d *decider) syncLimit(trigger api.Trigger) api.ChangePolicy {
	sync, success := d.ws.Spec.Sync, d.status.LastSuccess
	if sync == nil || sync.Policy == "" || sync.Policy.Level() >= d.ws.Spec.Policy.Level() ||
		success == nil || !success.Inputs.Same(d.desire.Inputs) || d.annotation(api.AnnotationDetectedRevision) != "" {
		return ""
	}
	if trigger == api.TriggerScheduled || (trigger == api.TriggerRetry && d.status.Run.Policy == sync.Policy) {
		return sync.Policy
	}
	return ""
}

// rest shows the last run's outcome.
func (d *decider) rest() {
	last := d.status.Run
	reason, message := last.Outcome.Reason, last.Outcome.Message
	switch last.Result() {
	case api.ResultApplied, api.ResultNoChanges:
		if d.ws.Spec.Suspend {
			reason, message = api.ReasonSuspended, suspendedMessage+" "+message
		}
		d.status.MarkReady(api.PhaseApplied, reason, message)
	case api.ResultObserved:
		d.status.MarkReady(api.PhasePlanned, reason, message)
	case api.ResultDenied:
		d.status.MarkFailed(api.PhaseValidationFailed, reason, message)
	case api.ResultFailed:
		d.status.MarkFailed(api.PhaseFailed, reason, message+"\n"+d.prospect())
	default:
		d.status.MarkWaiting(api.PhasePending, reason, message)
	}
}

// prospect says what follows a failure.
func (d *decider) prospect() string {
	last, hold := d.status.Run, d.status.Recovery.Hold
	switch {
	case hold != nil && hold.Rescued != nil:
		return fmt.Sprintf("Runs are held. Annotate %s=%s to push the rescued state to the backend, or %s=%[2]s to go on without it.",
			api.AnnotationRestoreState, hold.RunID, api.AnnotationAcceptState)
	case hold != nil:
		return fmt.Sprintf("Runs are held. Repair the backend or check that the change was meant, then annotate %s=%s. The next plan will wait for approval.",
			api.AnnotationAcceptState, hold.RunID)
	case last.RetryTime != nil:
		return fmt.Sprintf("Attempt %d of %d. The next is due at %s.", last.Attempt, d.settings.MaxAttempts, last.RetryTime.UTC().Format("15:04:05 UTC"))
	case d.deleting():
		return fmt.Sprintf("Gave up after %d attempts. Annotate %s to try again, or set deletionPolicy: Retain to keep what is left.", last.Attempt, api.AnnotationReconcileRequest)
	default:
		return fmt.Sprintf("Gave up after %d attempts. A fix starts a new run at once, and so does the annotation %s.", last.Attempt, api.AnnotationReconcileRequest)
	}
}

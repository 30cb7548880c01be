package advance

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// whileIdle starts a run when one is wanted and the gates are open, and otherwise says why not.
func (d *decider) whileIdle() {
	d.noteProjects()
	d.status.ObservedGeneration = d.ws.Generation
	d.status.MissingSources = d.missingSources()
	trigger := d.trigger()
	if trigger == "" && d.isRemoved() && !d.deleting() {
		d.showRemoval()
		return
	}
	if trigger == "" {
		d.showLastOutcome()
		d.showWaitingCommit()
		return
	}
	switch ruled := d.askGates(startPlan); {
	case ruled.open():
		d.start(trigger)
	case routine(trigger) && ruled.hold != nil && ruled.hold.display == asWaiting:
		d.showLastOutcome() // Nobody waits for this run, so the last one says more than its hold would.
	default:
		d.show(ruled, api.PhasePending)
	}
}

// mayStartRun reports that a run is wanted, and that only the start checks could still hold it.
func (f *facts) mayStartRun() bool {
	d := newDecider(f)
	d.noteFollowing()
	d.status.MissingSources = d.missingSources()
	return d.trigger() != "" && d.reachesChecks(startPlan)
}

// missingSources keeps the time at which each was first missed.
func (s situation) missingSources() (missing []api.MissingSource) {
	for _, ref := range s.desired.Lost(s.current.LastFullRun.GetRun().GetInputs()) {
		source := api.MissingSource{SourceRef: ref, Since: metav1.NewTime(s.now)}
		for _, known := range s.current.MissingSources {
			if known.SourceRef == ref {
				source = known
			}
		}
		missing = append(missing, source)
	}
	return missing
}

// routine reports a trigger that no person or change is waiting on.
func routine(trigger api.Trigger) bool {
	return trigger == api.TriggerScheduled || trigger == api.TriggerRetry
}

// checksDrift reports a run that stands in for a drift check which is due.
func checksDrift(trigger api.Trigger) bool {
	return trigger != api.TriggerManual && trigger != api.TriggerOperation
}

// whileDeleting destroys what should be destroyed, and then lets the Workspace go.
func (d *decider) whileDeleting() {
	if d.destroyRemains() {
		d.whileIdle()
	} else if ruled := d.askGates(endDeletion); ruled.open() {
		d.release = true
	} else {
		d.show(ruled, api.PhaseDeleting)
	}
}

// trigger is the strongest reason to run, or empty.
func (s situation) trigger() api.Trigger {
	last, wanted := s.current.LastFullRun.GetRun(), s.desired.Inputs
	switch {
	case s.isRemoved() && !s.deleting():
		return s.triggerWhenRemoved()
	case s.nextOperation() != nil:
		return api.TriggerOperation
	case last == nil:
		return api.TriggerConfiguration
	case s.requests().Any():
		return api.TriggerManual
	case s.deleting() && !wanted.Same(last.Inputs):
		return api.TriggerDeletion
	case s.hasOtherFiles(last) && s.wantedUnmerged().GetFiles() != nil:
		return api.TriggerPullRequest
	case s.hasOtherFiles(last):
		return api.TriggerRevision
	case wanted.Configuration != last.Inputs.Configuration:
		return api.TriggerConfiguration
	case wanted.Variables != last.Inputs.Variables:
		return api.TriggerVariables
	case wanted.Dependencies != last.Inputs.Dependencies:
		return api.TriggerDependency
	case s.newRevision() != "":
		return api.TriggerRevision
	case s.current.LastFullRun.EditedSince:
		return api.TriggerStateEdit
	case foundNothingToPlan(last) && s.awaitedStateInVain(last):
		return api.TriggerDependency
	case foundNothingToPlan(last):
		if s.driftDue() {
			return api.TriggerScheduled
		}
		return ""
	case s.current.LastFullRun.Trigger == api.TriggerRestore: // The root is back, and that run only observed.
		return api.TriggerConfiguration
	case last.Result() == api.ResultDiscarded:
		return s.current.LastFullRun.Trigger
	case last.Result() == api.ResultFailed:
		if wanted.Credentials != last.Inputs.Credentials || s.reached(last.RetryTime) {
			return api.TriggerRetry
		}
		return ""
	case s.driftDue() && !s.deleting():
		return api.TriggerScheduled
	default:
		return ""
	}
}

// foundNothingToPlan reports a run that would end the same way if it were repeated at once.
func foundNothingToPlan(run *api.RunProgress) bool {
	return run.Result() == api.ResultDiscarded &&
		(run.Outcome.Reason == api.ReasonAwaitingDependency || run.Outcome.Reason == api.ReasonExcluded)
}

func (d *decider) start(trigger api.Trigger) {
	last, requests := d.status.LastFullRun.GetRun(), d.requests()
	next := &api.RunProgress{
		Number: 1, Attempt: 1, Stage: api.StagePlanning, StartTime: new(metav1.NewMicroTime(d.gatheredAt)),
		Inputs: d.desired.Inputs, Requests: requests, Policy: d.ws.Spec.Policy,
		Commit: d.checks.order.Commit, Ordered: d.checks.follower,
		DetectedRevision: d.detectedRevision(),
	}
	if d.status.Run != nil {
		next.Number = d.status.Run.Number + 1
	}
	if last != nil && continuesAttempts(last, next, trigger) {
		next.Attempt, next.AttemptsWithoutApply = last.Attempt+1, last.AttemptsWithoutApply
	}
	next.Kind = api.RunReconcile
	if d.deleting() {
		next.Kind = api.RunDestroy
		next.Commit = d.desired.destroyCommit
	} else if trigger == api.TriggerRestore {
		next.Policy, next.Commit, next.DetectedRevision = api.PolicyObserve, d.appliedCommit(), ""
	} else if limit := d.syncLimit(trigger); limit != "" {
		// A check that may not apply everything must not be the one that consumes a new commit.
		next.Policy, next.Commit = limit, d.status.LastSuccess.Commit
	}
	if !d.deleting() {
		d.takeUnmerged(next)
	}
	if trigger == api.TriggerOperation {
		d.takeOperation(next)
	}
	if trigger == api.TriggerScheduled && d.probeWouldDo(next) {
		next.Probe = &api.Probe{BasisRunID: d.basis.Spec.ID}
	}
	if requests.AcceptState != "" {
		d.acceptState()
	}
	if checksDrift(trigger) && d.driftDue() {
		d.postponeDrift()
	}
	d.status.Run, d.status.PolicyViolations, d.status.Cost, d.status.MissingSources = next, nil, nil, nil
	d.status.CurrentRunID, d.status.CurrentRunTrigger = names.RunID(d.ws.UID, next.Number), trigger
	d.status.LastReconcileTime = new(metav1.NewTime(d.now))
	d.showJob()
}

// continuesAttempts is also true after a rejection, which must not give an apply that keeps failing fresh attempts.
func continuesAttempts(last, next *api.RunProgress, trigger api.Trigger) bool {
	if trigger == api.TriggerScheduled {
		return last.Attempt > 1 && !last.Result().Succeeded()
	}
	return trigger == api.TriggerRetry && next.Inputs.Credentials == last.Inputs.Credentials
}

// syncLimit is sync.policy when this run is only a drift check of inputs that have been applied.
func (d *decider) syncLimit(trigger api.Trigger) api.ChangePolicy {
	sync, success, detected := d.sync(), d.status.LastSuccess, d.detectedRevision()
	isLower := sync != nil && sync.Policy != "" && sync.Policy.Level() < d.ws.Spec.Policy.Level()
	hasAppliedInputs := success != nil && success.Inputs.Same(d.desired.Inputs)
	hasNewCommit := detected != "" && !d.revisionApplied(d.current, detected) && d.status.Follows == nil
	hasOtherFiles := success.GetUnmerged().GetCommand() != d.wantedUnmerged().GetCommand()
	if !isLower || !hasAppliedInputs || hasNewCommit || hasOtherFiles {
		return ""
	}
	if trigger == api.TriggerScheduled ||
		(trigger == api.TriggerRetry && d.status.LastFullRun.GetRun().Policy == sync.Policy) {
		return sync.Policy
	}
	return ""
}

package advance

import (
	"cmp"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/stateowner"
)

const runDeletedMessage = "The Run was deleted before it ended, so its result is unknown."

// duringJob follows a plan or apply Job to its end.
func (d *decider) duringJob() {
	seen, report := d.currentJob().Observe(d.now), d.report()
	switch {
	case d.run == nil:
		d.withoutRun(seen)
	case report == nil:
		d.beforeReservation(seen)
	case seen.State == execution.Running:
		d.showJob()
	case seen.State == execution.Lost:
		d.interrupted(report, seen)
	case report.Verdict != api.VerdictCancelled:
		d.reported(report)
	case d.isRejected():
		d.reject()
	case report.Message == "":
		d.discard("its inputs changed before it could start")
	default:
		d.fail(cmp.Or(d.stuckReason(report.Message), d.currentJob().FailureReason()), report.Message)
	}
}

func (d *decider) showJob() {
	verb := "the changes"
	if d.status.Run.Work() == api.RunDestroy {
		verb = "the destruction"
	} else if operation := d.status.Run.Operation; operation != nil {
		verb = "Operation " + operation.Name
	}
	if d.status.Run.Stage == api.StageApplying {
		if approval := d.status.Run.Approval; approval != nil {
			verb += ", approved" + by(approval.Approver)
		}
		d.status.MarkWaiting(api.PhaseApplying, api.ReasonApplyStarted,
			fmt.Sprintf("Run %s is applying %s.", d.status.CurrentRunID, verb))
	} else {
		d.status.MarkWaiting(api.PhasePlanning, api.ReasonPlanStarted,
			fmt.Sprintf("Run %s is planning %s (trigger: %s).", d.status.CurrentRunID, verb,
				d.status.CurrentRunTrigger))
	}
}

// withoutRun leaves a plan's Run to be written, or written again to be given up.
func (d *decider) withoutRun(seen execution.Observation) {
	switch applying := d.status.Run.Stage == api.StageApplying; {
	case seen.State == execution.Running:
		// Nothing may start beside it.
	case d.job.Setback.Lasts:
		d.fail(seen.Reason, seen.Message)
	case applying:
		d.noteInterruption(api.Interruption{})
		d.fail(api.ReasonApplyFailed, runDeletedMessage)
	case d.namespaceOrCRDDeleting:
		d.fail(api.ReasonPlanFailed, runDeletedMessage)
	}
}

// beforeReservation handles a Job whose runner has not started. Giving up on it is safe only through the Run.
func (d *decider) beforeReservation(seen execution.Observation) {
	isUnwanted := d.isRejected() || d.namespaceOrCRDDeleting || (d.deleting() && !d.runSuitsDeletion())
	switch {
	case d.run.Spec.Void && d.job.RunnerWorks():
		// It reserved an earlier copy of the Run.
	case d.run.Spec.Void && d.job.Job != nil:
		d.cancel = new(runDeletedMessage)
	case d.run.Spec.Void || isUnwanted:
		d.cancel = new("")
	case d.job.Setback.Lasts || seen.State == execution.Lost:
		d.cancel = &seen.Message
	case d.lacksApplyOrder() && d.checks.policyError != "":
		d.cancel = &d.checks.policyError
	case seen.State == execution.Unlaunched:
		// The status stays as it is, since it may say why the last launch came to nothing.
	case seen.State == execution.Starting:
		d.showJob()
	case d.mayBeFixed() || d.podsChanged():
		d.cancel = new("") // A fix must not wait for a pod that will never start.
	case seen.State == execution.GivenUp:
		d.cancel = &seen.Message
	default:
		d.status.MarkWaiting(d.status.Phase, seen.Reason, seen.Message)
	}
}

// runSuitsDeletion is false for a run that builds what is to be destroyed, or destroys what is to be kept.
func (s situation) runSuitsDeletion() bool {
	return (s.current.Run.Work() == api.RunDestroy) == s.wantsDestroy()
}

// mayBeFixed reports that a new run could start where this one's pod cannot.
func (s situation) mayBeFixed() bool {
	progress, wanted := s.current.Run, s.desired.Inputs
	specChanged := wanted.Configuration != progress.Inputs.Configuration
	planHasNewInputs := progress.Stage == api.StagePlanning && (!wanted.Same(progress.Inputs) || s.stepsChanged())
	return specChanged || planHasNewInputs || s.requests().Any()
}

// stuckReason keeps the reason that was shown for a pod which then never started.
func (d *decider) stuckReason(message string) string {
	switch {
	case d.job.Setback.Lasts:
		return api.ReasonPodRejected
	case message == d.status.Message:
		return d.status.Reason
	default:
		return ""
	}
}

func (d *decider) noteInterruption(interruption api.Interruption) {
	interruption.RunID = d.status.CurrentRunID
	if d.status.Recovery.Interrupted = &interruption; d.status.Run.Stage == api.StageApplying {
		d.status.Recovery.Raise(stateowner.CutOff(&d.status))
	}
}

// interrupted handles a runner that reserved its phase and never gave a verdict.
func (d *decider) interrupted(report *api.Report, seen execution.Observation) {
	cause, confirmed := seen.Message, seen.SeenToEnd
	d.noteInterruption(api.Interruption{Host: report.Host, Ended: confirmed})
	message := fmt.Sprintf("Run %s was cut off in pod %s: %s.", d.status.CurrentRunID, report.Pod, cause)
	if confirmed && report.Host != "" {
		message += " The next run releases a state lock that this pod holds, and no other."
	} else {
		message += " A state lock that it may have left will be named, and released only on request."
	}
	if d.status.Run.Stage == api.StageApplying {
		message += " Resources may exist that the state does not track, so the next plan will wait for approval."
	}
	d.fail(api.ReasonInterrupted, message)
}

func (d *decider) reported(report *api.Report) {
	progress, found := d.status.Run, &d.run.Status
	if found.Restored {
		d.status.Recovery.Hold = nil
	}
	progress.Commit = cmp.Or(progress.Commit, found.Commit)
	d.describeOperation()
	if !d.takeState() {
		return
	}
	// A push does not check the state that it finds, so that becomes the expected one only by being replaced.
	unchecked := progress.Operation.Type().ReplacesState() &&
		(progress.Stage == api.StagePlanning || report.Verdict != api.VerdictSucceeded)
	isHeld := report.Verdict == api.VerdictStateChanged || d.status.Recovery.Hold != nil || found.RescuedState != nil
	if found.State != nil && !unchecked && !isHeld {
		d.status.State = found.State.DeepCopy()
	}
	if found.OtherWorkspaces != nil {
		d.status.OtherWorkspaces = *found.OtherWorkspaces.DeepCopy()
	}
	d.status.Recovery.Lock = found.Lock.DeepCopy()
	d.noteFindings()
	progress.Warnings = d.runWarnings()
	d.status.Excluded = report.Verdict == api.VerdictExcluded
	d.noteFootprint(found.Footprint)
	if found.Dependencies != nil {
		d.status.Dependencies = *found.Dependencies.DeepCopy()
	}
	if d.run.Spec.WorkspaceSpec.Terraform.Terragrunt != nil {
		d.status.DefaultRef = cmp.Or(found.DefaultRef, d.status.DefaultRef)
	}

	switch {
	case found.RescuedState != nil:
		d.status.Recovery.Hold = &api.Hold{RunID: d.status.CurrentRunID, Rescued: found.RescuedState.DeepCopy()}
		d.fail(api.ReasonStateRescued, report.Message)
	case report.Verdict == api.VerdictStateChanged:
		d.status.Recovery.Hold = &api.Hold{RunID: d.status.CurrentRunID}
		d.fail(api.ReasonStateChanged, report.Message+"."+d.keptCopyAdvice())
	case report.Verdict == api.VerdictAwaiting && progress.Stage == api.StagePlanning:
		d.end(api.ResultDiscarded, api.ReasonAwaitingDependency, report.Message)
	case report.Verdict == api.VerdictExcluded && progress.Stage == api.StagePlanning:
		d.end(api.ResultDiscarded, api.ReasonExcluded, report.Message)
	case report.Verdict == api.VerdictFailed && d.lostItsRoot():
		d.endWithoutRoot()
	case report.Verdict == api.VerdictFrozen:
		d.discard(report.Message)
	case report.Verdict == api.VerdictRefused:
		if judged := d.judgePlan(); judged.Reason == api.ReasonPolicyViolation {
			d.end(judged.Result, judged.Reason, judged.Message)
		} else {
			d.discard("the policies changed after it was planned")
		}
	case report.Verdict != api.VerdictSucceeded && found.Lock != nil:
		d.fail(api.ReasonStateLocked, d.lockMessage(found.Lock))
	case report.Verdict != api.VerdictSucceeded && d.mayHaveReadTooSoon(report.Message):
		d.awaitState(report.Message)
	case report.Verdict != api.VerdictSucceeded:
		d.fail(d.currentJob().Failure())
	case progress.Stage == api.StageApplying && progress.Operation != nil:
		d.succeed(api.ResultApplied, api.ReasonApplySucceeded, fmt.Sprintf("Carried out %s: %s.%s",
			progress.Operation.Describe(), found.GetSummary(), afterFailedSteps(found)))
	case progress.Stage == api.StageApplying:
		d.succeed(api.ResultApplied, api.ReasonApplySucceeded,
			fmt.Sprintf("Applied%s: %s.%s", atCommit(progress.Commit), found.GetSummary(), afterFailedSteps(found)))
	case d.mayHaveAnotherBranchsOutputs():
		d.discard("the repository's default branch has changed")
	default:
		d.planned()
	}
}

// mayHaveAnotherBranchsOutputs reports a unit whose producers were chosen while HEAD named another branch.
func (d *decider) mayHaveAnotherBranchsOutputs() bool {
	assumed := d.ws.Status.DefaultRef
	return assumed != "" && assumed != d.status.DefaultRef && len(d.run.Spec.Producers) > 0 &&
		d.status.Run.Work() == api.RunReconcile
}

func (d *decider) runWarnings() []string {
	warnings := d.run.Status.DeepCopy().Warnings
	// A policy that arrived while the plan waited has checked it before the apply.
	policies := len(d.run.Spec.Policies) + len(cmp.Or(d.run.Spec.Apply, &api.ApplyOrder{}).Policies)
	validation := cmp.Or(d.run.Spec.WorkspaceSpec.Validation, &api.Validation{})
	if selectsSome := validation.PolicySelector != nil || len(d.run.Spec.RequiredPolicies) > 0; selectsSome &&
		policies == 0 {
		warnings = append(warnings, "The policySelector matches no ValidatingPolicy, so no policy checked the plan.")
	}
	if summary := d.run.Status.Summary; summary != nil && summary.FailedChecks > 0 {
		warnings = append(warnings, fmt.Sprintf("CheckFailed: the last plan had %s. Run magos plan to see why.",
			api.PlanSummary{FailedChecks: summary.FailedChecks}.Remarks()))
	}
	if lock := d.run.Status.ReleasedLock; lock != nil {
		warnings = append(warnings,
			fmt.Sprintf("Released state lock %s, held by %s%s.", lock.ID, lock.Who, d.afterInterruption()))
	}
	return warnings
}

func (d *decider) afterInterruption() string {
	if interrupted := d.status.Recovery.Interrupted; interrupted != nil {
		return fmt.Sprintf(", after run %s was cut off", interrupted.RunID)
	}
	return ""
}

func (d *decider) lockMessage(lock *api.StateLock) string {
	return fmt.Sprintf("The state is locked: lock %s, held by %s since %s%s. "+
		"If you are sure that its holder has ended, annotate %s=%[1]s.",
		lock.ID, lock.Who, lock.Created, d.afterInterruption(), api.AnnotationUnlock)
}

func atCommit(commit string) string {
	if commit == "" {
		return ""
	}
	return fmt.Sprintf(" commit %.12s", commit)
}

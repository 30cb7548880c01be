package advance

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/due"
)

const maxMessageBytes = 4096

func (d *decider) discard(cause string) {
	d.end(api.ResultDiscarded, api.ReasonSuperseded,
		fmt.Sprintf("Run %s was discarded because %s.", d.status.CurrentRunID, cause))
}

func (d *decider) fail(reason, message string) {
	progress := d.status.Run
	// Even a deleted Run is noted when there is no other, so that a destroy is blocked and not silently skipped.
	usable := d.run != nil || d.status.Recovery.PartialRunID == ""
	wasBuilding := progress.Stage == api.StageApplying && progress.Work() == api.RunReconcile
	if wasBuilding && d.status.LastSuccess == nil && usable {
		d.status.Recovery.PartialRunID = d.status.CurrentRunID
	}
	if d.status.Recovery.Hold == nil && progress.Operation == nil {
		progress.RetryTime = due.Retry(d.settings, progress.Attempt, d.status.CurrentRunID, d.now)
	}
	d.doubtFootprint(reason)
	if partial := d.partialApply(); partial != "" {
		message += "\n" + partial
	}
	d.end(api.ResultFailed, reason, message)
}

// partialApply says what the latest run's apply had changed when it failed, or is empty.
func (s situation) partialApply() string {
	if s.run == nil || s.run.Spec.ID != s.current.CurrentRunID {
		return ""
	}
	return s.run.Status.Partial
}

// doubtFootprint has the next pod ask what a first one does, where a fitted request may be why this run could not
// report.
func (d *decider) doubtFootprint(reason string) {
	if d.run == nil || d.run.Status.Footprint.MemoryMiB == 0 {
		d.status.Footprint.DiskMiB = 0
	}
	if reason == api.ReasonPodRejected {
		d.status.Footprint.MemoryMiB = 0
	}
}

func (d *decider) succeed(result api.Result, reason, message string) {
	if d.status.Run.Operation != nil {
		d.keepOperationsResult(result)
		d.end(result, reason, message)
		return
	}
	progress, found, before := d.status.Run, d.run.Status.DeepCopy(), d.status.LastSuccess
	outputs, unmergedDoubt := d.stamped(found.Outputs), d.status.Recovery.Doubt(api.ReasonUndoesUnmerged)
	if result == api.ResultApplied {
		d.noteAppliedCheck()
	}
	if result != api.ResultObserved {
		d.status.Recovery = api.Recovery{Doubts: d.doubtsAfter(result)}
		d.status.ObservedRevision, d.status.AppliedSource = progress.Commit,
			inputs.Location(d.run.Spec.WorkspaceSpec.Source)
	}
	if progress.Work() != api.RunDestroy {
		success := &api.Success{
			RunID: d.status.ShownRunID(), Inputs: progress.Inputs, Commit: progress.Commit,
			CheckedCommit: progress.Commit,
			Watch:         found.Watch, Tree: found.Tree, DefaultRef: found.DefaultRef,
			Unapplied: result == api.ResultObserved,
		}
		if before != nil && before.Commit == success.Commit && before.Inputs.Same(success.Inputs) {
			// What spec.pod reads is in no fingerprint, so the same inputs may still have a newer Secret.
			appliedBefore := !before.Unapplied && slices.Equal(before.Inputs.Sources, success.Inputs.Sources)
			success.CheckedCommit, success.Unapplied = before.CheckedCommit, success.Unapplied && !appliedBefore
			if before.Unmerged != nil { // A fast-forward has the same commit, and the base had another.
				success.CheckedCommit = progress.Commit
			}
			if result == api.ResultApplied && d.status.CurrentRunTrigger == api.TriggerScheduled {
				success.Repeats = before.Repeats + 1
			}
		}
		success.Unapplied = success.Unapplied || found.StateUnwritten
		d.keepUnmerged(success, before, unmergedDoubt)
		if newer := progress.NewerCommit; newer != nil && newer.Effect == api.CommitUnrelated &&
			!d.status.OnlyChecked(d.ws.Spec.Policy) { // Beside a check, a later commit may have been skipped since.
			success.CheckedCommit = newer.ID
		}
		d.status.LastSuccess, d.status.Outputs = success, outputs
	}
	d.end(result, reason, message)
	if success := d.status.LastSuccess; progress.Work() != api.RunDestroy && success.Repeats >= convergenceLimit {
		d.slowDrift(success.Repeats)
	}
}

// stamped adds to each digest the run that last changed it, so that no digest comes back. A consumer's pod reads
// the value of its own moment, so it may hold one that came and went since the digest that it was started for.
func (d *decider) stamped(outputs []api.Output) []api.Output {
	known := d.status.Outputs
	if d.status.Recovery.Interrupted != nil {
		known = nil // The run that was cut off may have published other values.
	}
	for i := range outputs {
		output := &outputs[i]
		prefix := output.Digest + "/"
		output.Digest = prefix + d.status.CurrentRunID
		for _, earlier := range known {
			// An output that was stored without its shape has not changed by getting one.
			hasSameType := earlier.Shape == output.Shape || earlier.Shape == ""
			if earlier.Name == output.Name && strings.HasPrefix(earlier.Digest, prefix) && hasSameType {
				output.Digest = earlier.Digest
			}
		}
	}
	return outputs
}

func (d *decider) end(result api.Result, reason, message string) {
	progress := d.status.Run
	if progress.Stage == api.StageApplying && (result == api.ResultApplied || result == api.ResultFailed) {
		d.noteApply()
	}
	d.noteObservation()
	if progress.Stage == api.StageApplying {
		d.status.LastApplyRunID = d.status.CurrentRunID
	} else if !result.Succeeded() {
		progress.AttemptsWithoutApply++
	}
	d.keepSecretEvidence(result)
	d.closeRun(result, reason, message)
	if result == api.ResultRejected {
		progress.Outcome.Reviewed, progress.Outcome.Reviewer = true, d.rejecter()
	} else if progress.Approval != nil {
		progress.Outcome.Reviewed, progress.Outcome.Reviewer = true, progress.Approval.Approver
	}
	d.settleRevision()
	d.forgetRequests()
	if progress.Kind != api.RunOperation {
		d.status.LastFullRun = api.NewFullRun(d.status.CurrentRunTrigger, progress)
	}
	if checksDrift(d.status.CurrentRunTrigger) && d.driftDue() {
		d.postponeDrift()
	}
	d.showLastOutcome()
}

// closeRun is the part of an end that holds for a run which has tried nothing too.
func (d *decider) closeRun(result api.Result, reason, message string) {
	if len(message) > maxMessageBytes {
		message = strings.ToValidUTF8(message[:maxMessageBytes], "") + "…"
	}
	now := metav1.NewTime(d.now)
	d.status.Run.Stage, d.status.Run.Outcome = api.StageEnded, &api.Outcome{
		Result: result, Reason: reason, Message: message, EndTime: &now,
	}
	d.status.AwaitingApproval, d.status.Frozen, d.status.LastReconcileTime = nil, nil, &now
}

// settleRevision replaces the commit that the run set out for with the one that it found, which may be newer.
// Otherwise a later force-push back to the first would look like old news.
func (d *decider) settleRevision() {
	progress := d.status.Run
	if progress.Commit == "" || progress.DetectedRevision == "" || progress.Operation != nil {
		return
	}
	if d.detectedRevision() == progress.DetectedRevision {
		d.revision = progress.Commit
	}
	progress.DetectedRevision = ""
}

// forgetRequests lets the same value ask again, once its annotation has been cleared.
func (d *decider) forgetRequests() {
	for key, answered := range d.status.Run.Requests.ByAnnotation() {
		if d.annotation(key) != *answered {
			*answered = ""
		}
	}
}

func (d *decider) showLastOutcome() {
	last := d.status.LastFullRun.GetRun()
	if hold := d.status.Recovery.Hold; hold != nil && d.endedOperation() != nil && !d.operationLeftTrouble() {
		d.status.MarkFailed(api.PhaseFailed, api.ReasonStateChanged,
			fmt.Sprintf("The state is still not the one that run %s expected.\n%s", hold.RunID, d.afterFailure(last)))
		return
	}
	if last == nil && !d.operationLeftTrouble() {
		d.status.MarkWaiting(api.PhasePending, api.ReasonSuperseded, d.status.Run.Outcome.Message)
		return
	}
	if d.operationLeftTrouble() {
		last = d.status.Run
	}
	reason, message := last.Outcome.Reason, last.Outcome.Message
	switch last.Result() {
	case api.ResultApplied, api.ResultNoChanges:
		if operation := d.endedOperation(); operation.Result() == api.ResultApplied {
			message = operation.Outcome.Message
		}
		if d.ws.Spec.Suspend {
			reason, message = api.ReasonSuspended, suspendedMessage+" "+message
		}
		d.status.MarkReady(api.PhaseApplied, reason, message)
	case api.ResultObserved:
		d.status.MarkReady(api.PhasePlanned, reason, message)
	case api.ResultDenied:
		d.status.MarkFailed(api.PhaseValidationFailed, reason, message)
	case api.ResultFailed:
		d.status.MarkFailed(api.PhaseFailed, reason, message+"\n"+d.afterFailure(last))
	default:
		if last.Contested != nil {
			d.status.MarkFailed(api.PhaseFailed, reason, message)
		} else {
			d.status.MarkWaiting(api.PhasePending, reason, message)
		}
	}
}

package advance

import (
	"fmt"
	"hash/fnv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const (
	maxMessageBytes = 4096
	maxRetryDelay   = time.Hour
)

func (d *decider) discard(cause string) {
	d.end(api.ResultDiscarded, api.ReasonSuperseded,
		fmt.Sprintf("Run %s was discarded because %s.", d.status.CurrentRunID, cause))
}

func (d *decider) fail(reason, message string) {
	progress := d.status.Run
	// Even a deleted Run is noted when there is no other, so that a destroy is blocked and not silently skipped.
	usable := d.run != nil || d.status.Recovery.PartialRunID == ""
	if progress.Stage == api.StageApplying && d.status.LastSuccess == nil && usable &&
		progress.Work() != api.RunDestroy {
		d.status.Recovery.PartialRunID = d.status.CurrentRunID
	}
	if d.status.Recovery.Hold == nil && progress.Attempt < d.settings.MaxAttempts {
		progress.RetryTime = new(metav1.NewTime(
			d.now.Add(retryDelay(d.settings.RetryBase, progress.Attempt, d.status.CurrentRunID)).Truncate(time.Second)))
	}
	d.end(api.ResultFailed, reason, message)
}

// retryDelay triples with each attempt. Its jitter of a quarter either way follows from the run ID, so that
// replicas agree on it while Workspaces that failed together retry apart.
func retryDelay(base time.Duration, attempt int32, runID string) time.Duration {
	delay := base
	for range attempt - 1 {
		delay = min(delay*3, maxRetryDelay)
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(runID))
	return delay / 1000 * time.Duration(750+hash.Sum32()%501)
}

func (d *decider) succeed(result api.Result, reason, message string) {
	progress, found, before := d.status.Run, d.run.Status.DeepCopy(), d.status.LastSuccess
	outputs := d.stamped(found.Outputs)
	if result != api.ResultObserved {
		d.status.Recovery = api.Recovery{}
		d.status.ObservedRevision = progress.Commit
	}
	if progress.Work() != api.RunDestroy {
		success := &api.Success{
			RunID: d.status.CurrentRunID, Inputs: progress.Inputs, Commit: progress.Commit,
			CheckedCommit: progress.Commit,
			Watch:         found.Watch, Unapplied: result == api.ResultObserved,
		}
		if before != nil && before.Commit == success.Commit && before.Inputs.Same(success.Inputs) {
			success.CheckedCommit, success.Unapplied = before.CheckedCommit, success.Unapplied && before.Unapplied
			if result == api.ResultApplied && d.status.CurrentRunTrigger == api.TriggerScheduled {
				success.Repeats = before.Repeats + 1
			}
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
			if earlier.Name == output.Name && strings.HasPrefix(earlier.Digest, prefix) {
				output.Digest = earlier.Digest
			}
		}
	}
	return outputs
}

func (d *decider) end(result api.Result, reason, message string) {
	progress, now := d.status.Run, metav1.NewTime(d.now)
	if len(message) > maxMessageBytes {
		message = strings.ToValidUTF8(message[:maxMessageBytes], "") + "…"
	}
	progress.Stage, progress.Outcome = api.StageEnded, &api.Outcome{
		Result: result, Reason: reason, Message: message, EndTime: &now,
	}
	d.status.AwaitingApproval, d.status.LastReconcileTime = nil, &now
	d.settleRevision()
	d.forgetRequests()
	if d.status.CurrentRunTrigger != api.TriggerManual && d.driftDue() {
		d.postponeDrift()
	}
	d.showLastOutcome()
}

// settleRevision replaces the commit that the run set out for with the one that it found, which may be newer.
// Otherwise a later force-push back to the first would look like old news.
func (d *decider) settleRevision() {
	progress := d.status.Run
	if progress.Commit == "" || progress.DetectedRevision == "" {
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
		d.status.MarkFailed(api.PhaseFailed, reason, message+"\n"+d.afterFailure())
	default:
		d.status.MarkWaiting(api.PhasePending, reason, message)
	}
}

// afterFailure says what follows a failure.
func (d *decider) afterFailure() string {
	last, hold := d.status.Run, d.status.Recovery.Hold
	switch {
	case hold != nil && hold.Rescued != nil:
		return fmt.Sprintf(
			"Runs are held. Annotate %s=%s to push the rescued state to the backend, or %s=%[2]s to go on without it.",
			api.AnnotationRestoreState, hold.RunID, api.AnnotationAcceptState)
	case hold != nil:
		return fmt.Sprintf("Runs are held. Repair the backend or check that the change was meant, "+
			"then annotate %s=%s. The next plan will wait for approval.",
			api.AnnotationAcceptState, hold.RunID)
	case last.RetryTime != nil:
		return fmt.Sprintf("Attempt %d of %d. The next is due at %s.", last.Attempt, d.settings.MaxAttempts,
			last.RetryTime.UTC().Format("15:04:05 UTC"))
	case d.deleting():
		return fmt.Sprintf("Gave up after %d attempts. Annotate %s to try again, or set deletionPolicy: "+
			"Retain to keep what is left.", last.Attempt, api.AnnotationReconcileRequest)
	default:
		return fmt.Sprintf("Gave up after %d attempts. A fix starts a new run at once, and so does the annotation %s.",
			last.Attempt, api.AnnotationReconcileRequest)
	}
}

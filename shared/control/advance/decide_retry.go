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
	maxRetryDelay = time.Hour
	clockTime     = "15:04:05 UTC"
)

// retryTime stays at the longest of the attempts' waits once they are spent. A single attempt has no wait to go by.
func (s situation) retryTime() *metav1.Time {
	base, attempt := s.settings.RetryBase, min(s.current.Run.Attempt, s.settings.MaxAttempts-1)
	if s.settings.MaxAttempts <= 1 {
		base = maxRetryDelay
	}
	return new(metav1.NewTime(s.now.Add(retryDelay(base, attempt, s.current.CurrentRunID)).Truncate(time.Second)))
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

// scheduleSpentRetry takes up a failure that format 1 gave up on. It counts from now, so an upgrade starts no run.
func (d *decider) scheduleSpentRetry() {
	last := d.status.StandingRun()
	if last.Result() != api.ResultFailed || last.RetryTime != nil || d.status.Recovery.Hold != nil {
		return
	}
	if last.RetryTime = d.retryTime(); last.Outcome.Reason == api.ReasonPlanFailed {
		last.AttemptsWithoutApply = last.Attempt
	}
	d.status.Message = ""
}

// showFailure leaves a failure that is on show as it is. Releases word its end differently, and during an upgrade
// their replicas would rewrite it in turn.
func (d *decider) showFailure(last *api.RunProgress) {
	outcome := last.Outcome
	if d.status.Reason != outcome.Reason || !strings.HasPrefix(d.status.Message, outcome.Message+"\n") {
		d.status.MarkFailed(api.PhaseFailed, outcome.Reason, outcome.Message+"\n"+d.afterFailure(last))
	}
}

func (s situation) afterFailure(last *api.RunProgress) string {
	hold := s.current.Recovery.Hold
	switch {
	case hold != nil && hold.Rescued != nil:
		return fmt.Sprintf("Runs are held. Annotate %s=%s to push the rescued state to the backend, "+
			"or %s=%[2]s to go on without it.", api.AnnotationRestoreState, hold.RunID, api.AnnotationAcceptState)
	case hold != nil:
		return fmt.Sprintf("Runs are held. Repair the backend or check that the change was meant, "+
			"then annotate %s=%s. The next plan will wait for approval.", api.AnnotationAcceptState, hold.RunID)
	case last.RetryTime == nil:
		return "It is not tried again."
	case last.Attempt < s.settings.MaxAttempts:
		return fmt.Sprintf("Attempt %d of %d. The next is due at %s.", last.Attempt, s.settings.MaxAttempts,
			last.RetryTime.UTC().Format(clockTime))
	}
	text := fmt.Sprintf("Attempt %d. It plans again at %s", last.Attempt, last.RetryTime.UTC().Format(clockTime))
	if last.Attempt-last.AttemptsWithoutApply >= s.settings.MaxAttempts {
		text += ", and that plan will wait for approval"
	}
	if s.deleting() {
		return text + ". To keep what is left instead, set deletionPolicy: Retain."
	}
	return text + ". A fix starts a run at once, and so does the annotation " + api.AnnotationReconcileRequest + "."
}

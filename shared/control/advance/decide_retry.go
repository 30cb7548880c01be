package advance

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const clockTime = "15:04:05 UTC"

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

package explain

import (
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// EarlyApply has a paragraph for each Workspace of a "magos apply", which may be nil. They may quote users' text.
func EarlyApply(apply *api.EarlyApply) (paragraphs []string) {
	if apply == nil {
		return nil
	}
	for _, step := range apply.Steps {
		head := fmt.Sprintf("%s at %s: %s.", step.Workspace, ShortCommit(apply.Head), stepState(step))
		paragraphs = append(paragraphs, strings.Join(append([]string{head}, step.Notes...), "\n"))
	}
	return paragraphs
}

var stepResults = map[api.Result]string{
	api.ResultApplied: "applied", api.ResultNoChanges: "no changes", api.ResultObserved: "only observed",
	api.ResultFailed: "failed", api.ResultDenied: "denied", api.ResultRejected: "rejected",
	api.ResultDiscarded: "given up",
}

func stepState(step api.ApplyStep) string {
	switch {
	case step.Result != "":
		return stepResults[step.Result]
	case step.Held:
		return "waits"
	case step.RunID != "":
		return "running"
	default:
		return "not started"
	}
}

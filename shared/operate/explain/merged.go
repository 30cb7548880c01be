package explain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var resultWords = map[api.Result]string{
	api.ResultApplied: "Applied", api.ResultNoChanges: "No changes", api.ResultObserved: "Observed",
	api.ResultFailed: "Failed", api.ResultDenied: "Denied", api.ResultRejected: "Rejected",
}

// MergedResult says in a few words what a Workspace did after the merge. Ended is true when nobody looks any more.
func MergedResult(merged *api.MergedRun, ended bool) string {
	if merged == nil {
		return ""
	}
	switch present := presentResult(merged, ended); {
	case len(merged.Failures) == 0 || merged.Result.IsFailure():
		return present
	case merged.Mended:
		return present + " after a failure"
	default:
		return resultWords[merged.Failures[len(merged.Failures)-1].Result] + ", and now " + strings.ToLower(present)
	}
}

func presentResult(merged *api.MergedRun, ended bool) string {
	switch {
	case merged.Removed:
		return "Listed as removed"
	case merged.RunID == "" && merged.Final:
		return "Deleted"
	case merged.RunID == "" && ended:
		return "No run followed"
	case merged.Waiting:
		return "Waits for approval"
	case merged.Frozen != "":
		return "Frozen"
	case merged.Stage == api.StageEnded:
		return cmp.Or(resultWords[merged.Result], "Discarded")
	case merged.Held != "":
		return "Held"
	default:
		return map[api.Stage]string{
			"": "No run yet", api.StagePlanning: "Planning", api.StagePlanned: "Planned", api.StageApplying: "Applying",
		}[merged.Stage]
	}
}

// MergedFailures has the error of each failure that is kept, with what its apply had changed.
func MergedFailures(merged *api.MergedRun) (texts []string) {
	for i, failure := range cmp.Or(merged, &api.MergedRun{}).Failures {
		if i == 0 {
			texts = append(texts, failure.Message)
		} else if failure.Message != texts[0] {
			texts = append(texts, "The latest try: "+failure.Message)
		}
	}
	if len(texts) > 0 && merged.Mended {
		texts[0] = "This has been mended since.\n" + texts[0]
	}
	return texts
}

// Hold is what magos why says of a Workspace that cannot start a run at once, or go on with one. Otherwise it is
// empty. It names no span of time, since it is stored.
func Hold(ws *api.Workspace) string {
	status := &ws.Status
	latest := status.StandingRun()
	showsOutcome := latest != nil && latest.Outcome != nil && latest.Outcome.Reason == status.Reason &&
		latest.Result() != api.ResultDiscarded
	isFree := !status.Run.Open() && (status.IsReady() || showsOutcome || status.Reason == api.ReasonSuperseded)
	switch {
	case ws.Spec.Suspend || status.Recovery.Hold != nil || status.AwaitingApproval != nil || status.Run.HasJob():
		return status.Message + "\n" + next(ws, time.Time{})
	case !isFree:
		return status.Message
	}
	isOfGit := func(warning string) bool { return strings.HasPrefix(warning, "GitUnreachable") }
	if at := slices.IndexFunc(status.Warnings, isOfGit); at >= 0 {
		return status.Warnings[at]
	}
	return ""
}

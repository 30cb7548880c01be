package decide

import (
	"cmp"
	"fmt"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// applies counts what a pull request's Workspaces have made of it.
type applies struct{ all, failing, rejected, outstanding int }

// appliesOf takes ended as MergeHasEnded gave it.
func appliesOf(previews []*api.Preview, ended bool) (a applies) {
	for _, preview := range previews {
		a.all++
		switch merged := cmp.Or(preview.Status.Merged, &api.MergedRun{}); {
		case merged.IsFailing():
			a.failing++
		case merged.Result == api.ResultRejected:
			a.rejected++
		case !merged.Final && (!ended || lacksRun(&preview.Status)):
			a.outstanding++
		}
	}
	return a
}

// lacksRun judges a Workspace that is not final. It is false of one that has run well and awaits no producer's outputs,
// or was not known to need a run.
func lacksRun(status *api.PreviewStatus) bool {
	merged := cmp.Or(status.Merged, &api.MergedRun{})
	if merged.RunID != "" {
		return !merged.Result.Succeeded() || len(status.Upstream) > 0
	}
	return WouldApply(status) || (status.Found == nil && merged.Held != "")
}

func (a applies) failures() string {
	return fmt.Sprintf("Failed in %d of %s.", a.failing, explain.Count(a.all, "Workspace"))
}

func (a applies) headline() headline {
	if a.failing > 0 {
		return headline{api.PhaseFailed, api.ReasonApplyFailed, "Merged. " + a.failures()}
	}
	return headline{api.PhaseReady, api.ReasonMerged, "Merged."}
}

// checkOn is the status that follows the applies. There is none if nothing was affected, or the end was not seen.
func (a applies) checkOn(commit string, ended bool) []api.Check {
	check := api.Check{Commit: commit, Subject: api.OfApplies}
	switch {
	case commit == "" || a.all == 0:
		return nil
	case a.failing > 0:
		check.State, check.Description = api.CheckFailure, a.failures()
	case a.rejected > 0:
		check.State = api.CheckFailure
		check.Description = fmt.Sprintf("Rejected in %d of %s.", a.rejected, explain.Count(a.all, "Workspace"))
	case a.outstanding == 0:
		check.State, check.Description = api.CheckSuccess, "Nothing is left to apply."
	case ended:
		return nil
	default:
		check.State, check.Description = api.CheckPending, "Not every Workspace has applied it yet."
	}
	return []api.Check{check}
}

// newsDue is the next number when the latest comment of its own no longer holds, and otherwise zero.
func (r Report) newsDue(told *api.Told) int32 {
	if r.Merged && r.isFailing != comment.TellsOfFailure(told.News) {
		return told.News + 1
	}
	return 0
}

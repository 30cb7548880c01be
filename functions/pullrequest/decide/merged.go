package decide

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
)

const (
	// quietPatience is how long a Workspace may take to run for a merge, once no other is at work. It spans two sweeps.
	quietPatience = 11 * time.Minute
	// followFor bounds the wait for a plan's approval, or for a failed run's cure.
	followFor = 7 * 24 * time.Hour
)

// MergedFacts are what one Workspace has done since the merge.
type MergedFacts struct {
	PullRequest *api.PullRequest
	// Shown is the ShownKey of all the Previews.
	Shown string
	// Workspace and Rules may be nil.
	Workspace *api.Workspace
	Rules     *api.PullRequests
	// Runs carry the Workspace's label. They and HasAllOutputs are only gathered if HasMoved.
	Runs []api.Run
	// HasAllOutputs is true when its latest run took the outputs that its producers have been left with.
	HasAllOutputs bool
}

// HasMoved reports a Workspace that is still followed, and has changed since it was last looked at.
func HasMoved(status *api.PreviewStatus, ws *api.Workspace) bool {
	isSeen := ws != nil && status.Merged != nil && status.Merged.Seen == ws.ResourceVersion
	return ws != nil && !status.Merged.IsFinal() && !isSeen
}

// ProducersAreFinal is false for a Preview that has none. final has the Workspaces whose runs have ended.
func ProducersAreFinal(status *api.PreviewStatus, final map[string]bool) bool {
	isOpen := func(output string) bool { return !final[output[:strings.LastIndex(output, ".")]] }
	return len(status.Upstream) > 0 && !slices.ContainsFunc(status.Upstream, isOpen)
}

// Sequel is what must be done for a Workspace after the merge, besides storing its Preview's status.
type Sequel struct {
	// Run is the stored Run that took the merge up, or nil.
	Run *api.Run
	// Differs is true when that Run's plan waits because its changes are not the preview's.
	Differs bool
	// Reviewers are set when their review releases that plan.
	Reviewers []string
}

// FollowMerge notes what the Workspace does about the merge.
func (s *Step) FollowMerge(f MergedFacts) Sequel {
	status, hasMoved := &s.Status, HasMoved(&s.Status, f.Workspace)
	if status.Unfinished() {
		status.RunID = ""
		notPreviewed("It was merged before its preview had ended.").mark(&status.Summary)
	}
	if status.Merged == nil {
		status.Merged = &api.MergedRun{}
	}
	isDeleted := f.Workspace == nil && s.Spec.Cause != api.CauseCreated
	switch {
	case hasMoved:
		return s.followRuns(f)
	case isDeleted && !status.Merged.Final:
		*status.Merged = api.MergedRun{Final: true, Message: "The Workspace has been deleted."}
	}
	return Sequel{}
}

func (s *Step) followRuns(f MergedFacts) Sequel {
	preview, merged, ws := &api.Preview{Spec: s.Spec, Status: s.Status}, s.Status.Merged, f.Workspace
	runs, isWhole := historyOf(ws, f.Runs)
	run, final := runAfter(f.PullRequest.Status.Merge, preview, runs, f.HasAllOutputs)
	// Neither a Run's creation nor a producer's end changes the Workspace, so until then it is looked at each time.
	merged.Seen = ""
	if awaitsOutputs := len(s.Status.Upstream) > 0 && !f.HasAllOutputs; isWhole && !awaitsOutputs {
		merged.Seen = ws.ResourceVersion
	}
	if run == nil {
		merged.Stage = ""
		if ws.Labels[api.LabelQueued] == string(runnerslots.Urgent) {
			merged.Stage = api.StagePlanning
		}
		return Sequel{}
	}
	describeRun(merged, ws, run)
	merged.Final = final
	if isStandIn := run.Name == ""; isStandIn {
		return Sequel{}
	}
	if !merged.Waiting || !f.Rules.ApprovesByReview() {
		return Sequel{Run: run}
	}
	if merged.NotReleased = obstacles(f.PullRequest, f.Shown, preview, ws, run); len(merged.NotReleased) > 0 {
		return Sequel{Run: run, Differs: slices.Contains(merged.NotReleased, changesDiffer)}
	}
	var reviewers []string
	for _, name := range f.PullRequest.Status.Merge.Reviewers {
		reviewers = append(reviewers, api.ForgePrefix+name)
	}
	if slices.Contains(ws.Status.Run.Approvers, reviewers[0]) {
		merged.NotReleased = []string{"The review has been counted, and the Project asks for more approvers."}
		return Sequel{Run: run}
	}
	merged.Release, merged.Waiting, merged.Seen = run.Spec.ID, false, ""
	return Sequel{Run: run, Reviewers: reviewers}
}

// historyOf puts a Workspace's Runs in order, up to the one that its status names. isWhole is false if that Run is
// missing: it is written after the status, and may have been deleted.
func historyOf(ws *api.Workspace, listed []api.Run) (runs []api.Run, isWhole bool) {
	latest := ws.Status.Run
	runs = slices.DeleteFunc(slices.Clone(listed),
		func(run api.Run) bool { return run.Spec.OwnerUID != ws.UID || run.Spec.Number > latest.GetNumber() })
	slices.SortFunc(runs, func(a, b api.Run) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	if latest.IsProbe() { // It has no Run, and has planned nothing new.
		return runs, true
	}
	isWhole = len(runs) > 0 && runs[len(runs)-1].Spec.ID == ws.Status.CurrentRunID
	if latest == nil {
		return runs, isWhole
	}
	if !isWhole {
		runs = append(runs, standInFor(ws))
	}
	runs[len(runs)-1].Status.Outcome = *cmp.Or(latest.Outcome, &api.Outcome{})
	return runs, isWhole
}

// runAfter picks, from a Workspace's Runs in order, the one that says what became of the merge.
func runAfter(
	merge *api.Merge, preview *api.Preview, runs []api.Run, hasAllOutputs bool,
) (picked *api.Run, final bool) {
	status := &preview.Status
	for i := range runs {
		run := &runs[i]
		trigger, result := run.Spec.Trigger, run.Status.Result
		isNewer := run.Spec.Number > status.AfterRun
		isSamePlan := status.Found != nil && status.Found.Identity.Changes != "" &&
			status.Found.Identity == identityOf(run)
		// A drift check or a retry may still plan the commit before the merge.
		isRoutine := trigger == api.TriggerScheduled || trigger == api.TriggerRetry
		followsMerge := !run.CreationTimestamp.Before(&merge.Time) && (!isRoutine || status.Merged.GetRunID() != "")
		plansMerge := preview.Spec.Cause != api.CauseUpstream && merge.Commit != "" && run.Status.Commit == merge.Commit
		counts := picked != nil || plansMerge || (isNewer && (followsMerge || isSamePlan))
		if trigger == api.TriggerOperation || !counts {
			continue
		}
		picked = run
		// One that uses changed outputs may run for its own files first, and again for each of its producers.
		isLast := len(status.Upstream) == 0 || isSamePlan || (hasAllOutputs && i == len(runs)-1)
		isSettled := result.Succeeded() || result == api.ResultDenied
		if result == api.ResultRejected || (isLast && isSettled) {
			return run, true
		}
	}
	return picked, false
}

// MergeHasEnded reports that nothing more is expected of any Workspace. It keeps the time since which none has run.
func MergeHasEnded(merge *api.Merge, previews []*api.Preview, now time.Time) bool {
	if slices.ContainsFunc(previews, hasOpenRun) {
		merge.QuietSince = nil
	} else if merge.QuietSince == nil {
		merge.QuietSince = new(stored(now))
	}
	allFinal := !slices.ContainsFunc(previews, func(p *api.Preview) bool { return !p.Status.Merged.IsFinal() })
	isQuiet := merge.QuietSince != nil && now.Sub(merge.QuietSince.Time) > quietPatience
	return allFinal || isQuiet || now.Sub(merge.Time.Time) > followFor
}

func hasOpenRun(preview *api.Preview) bool {
	merged := preview.Status.Merged
	return !merged.Final && merged.Stage != "" && !merged.Result.Succeeded()
}

// isAtWork reports a run that will move on without a person.
func isAtWork(merged *api.MergedRun) bool {
	if merged == nil || merged.Final {
		return false
	}
	isOpen := merged.Stage != "" && merged.Stage != api.StageEnded
	return isOpen && !merged.Waiting && merged.Frozen == ""
}

// describeRun goes by the Workspace for its latest run, whose Run may not have its result yet.
func describeRun(merged *api.MergedRun, ws *api.Workspace, run *api.Run) {
	merged.RunID, merged.Stage, merged.Waiting, merged.NotReleased = run.Spec.ID, api.StageEnded, false, nil
	merged.Result, merged.Message, merged.Approver = run.Status.Result, bounded(run.Status.Message), run.Status.Reviewer
	merged.Frozen = ""
	if progress := ws.Status.Run; ws.Status.CurrentRunID == run.Spec.ID && progress.Open() {
		merged.Stage, merged.Waiting = progress.Stage, ws.Status.AwaitingApproval != nil
		merged.Message, merged.Approver = "", cmp.Or(progress.Approval, &api.Approval{}).Approver
		if ws.Status.Frozen != nil {
			merged.Frozen = ws.Status.Frozen.String()
		}
	}
}

// standInFor is what a Workspace's status tells of its latest Run. It has no name.
func standInFor(ws *api.Workspace) (run api.Run) {
	status := &ws.Status
	run.CreationTimestamp, run.Status.Commit = *cmp.Or(status.LastReconcileTime, &metav1.Time{}), status.Run.Commit
	run.Spec = api.RunSpec{ID: status.CurrentRunID, Number: status.Run.Number, Trigger: status.CurrentRunTrigger}
	return run
}

package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const (
	// quietPatience is how long a Workspace may take to run for a merge, once no other is at work. It spans two sweeps.
	quietPatience = 11 * time.Minute
	// followFor bounds the wait for a plan's approval, or for a failed run's cure.
	followFor = 7 * 24 * time.Hour
	// maxErrorSize has room for all of a run's message.
	maxErrorSize = 4200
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
	// Answer is what the Workspace must be told of the plan that it waits with, or nil.
	Answer *Answer
}

// Answer says what a pull request's review does to a waiting plan. With no more than the run, it does nothing, and
// people must be told that the plan waits.
type Answer struct {
	RunID string
	// Reviewers are set when their review releases the plan.
	Reviewers []string
	// Supersedes is true when the plan must make way for the one that was reviewed.
	Supersedes bool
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
	case hasMoved && s.Spec.Cause == api.CauseLeft && f.Workspace.IsRemoved():
		*status.Merged = api.MergedRun{Final: true, Removed: true, Message: "The Workspace is listed as removed."}
	case hasMoved:
		return s.followRuns(f)
	case isDeleted && !status.Merged.Final:
		failures := status.Merged.Failures
		*status.Merged = api.MergedRun{
			Final: true, Message: "The Workspace has been deleted.", Failures: failures, Mended: len(failures) > 0,
		}
	}
	return Sequel{}
}

func (s *Step) followRuns(f MergedFacts) Sequel {
	preview, merged, ws := &api.Preview{Spec: s.Spec, Status: s.Status}, s.Status.Merged, f.Workspace
	runs, isWhole := historyOf(ws, f.Runs)
	since, final := runsAfter(f.PullRequest.Status.Merge, preview, runs, f.HasAllOutputs)
	// Neither a Run's creation nor a producer's end changes the Workspace, so until then it is looked at each time.
	merged.Seen = ""
	if isWhole && !s.awaitsOutputs(f) {
		merged.Seen = ws.ResourceVersion
	}
	var run *api.Run
	if len(since) > 0 {
		run, merged.Final = since[len(since)-1], final
		describeRun(merged, ws, run)
		noteFailures(merged, since)
	} else if merged.Stage = ""; ws.Labels[api.LabelQueued] == string(runnerslots.Urgent) {
		merged.Stage = api.StagePlanning
	}
	merged.Held = holdOf(merged, ws)

	var next Sequel
	if isStored := run != nil && run.Name != ""; isStored {
		next.Run = run
	}
	switch {
	case merged.Final || ws.Status.AwaitingApproval == nil || !f.Rules.ApprovesByReview():
	case s.supersedesWaitingPlan(f, run):
		merged.Waiting, merged.Held = false, ""
		next.Answer = &Answer{RunID: ws.Status.CurrentRunID, Supersedes: true}
	case merged.Waiting && next.Run != nil:
		next.Answer, next.Differs = s.answer(f, preview, run)
	}
	if next.Answer != nil {
		merged.Seen = "" // The answer follows this status, and may be lost.
	}
	return next
}

func (s *Step) awaitsOutputs(f MergedFacts) bool {
	return len(s.Status.Upstream) > 0 && !f.HasAllOutputs
}

// supersedesWaitingPlan reports an outdated plan that keeps a reviewed merge from its own. run is the latest that took
// the merge up, or nil. A later commit is no cause, so a stream of them cannot keep the merge's plan from its approver.
func (s *Step) supersedesWaitingPlan(f MergedFacts, run *api.Run) bool {
	merge, status := f.PullRequest.Status.Merge, &f.Workspace.Status
	outdated := status.AwaitingApproval.Outdated
	switch {
	case outdated == nil || len(merge.Reviewers) == 0 || s.Status.Merged.Release != "" || status.Run.Operation != nil:
		return false
	case run == nil || (outdated.Commit != nil && outdated.Commit.ID == merge.Commit):
		return true
	default: // It was made before its producers had applied, or before a rotation that may not concern it.
		return outdated.Inputs && (len(s.Status.Upstream) > 0 || isPlanOf(s.Status.Found, run))
	}
}

// answer decides whether the review releases the plan that waits.
func (s *Step) answer(f MergedFacts, preview *api.Preview, run *api.Run) (_ *Answer, differs bool) {
	merge, merged, status := f.PullRequest.Status.Merge, s.Status.Merged, &f.Workspace.Status
	reviewers := forgeNames(merge.Reviewers)
	merged.NotReleased = obstacles(f.PullRequest, f.Shown, preview, f.Workspace, run)
	if len(merged.NotReleased) == 0 && slices.Contains(status.Run.Approvers, reviewers[0]) {
		merged.NotReleased = []string{needsMoreApprovers}
	}
	if len(merged.NotReleased) == 0 {
		merged.Release, merged.Waiting = run.Spec.ID, false
		return &Answer{RunID: run.Spec.ID, Reviewers: reviewers}, false
	}
	differs = slices.Contains(merged.NotReleased, changesDiffer)
	isOfLaterMerge := s.Spec.Cause != api.CauseUpstream && run.Status.Commit != "" && run.Status.Commit != merge.Commit
	mayBeSuperseded := len(reviewers) > 0 && s.awaitsOutputs(f)
	if status.AwaitingApproval.IsAnnounced() || isOfLaterMerge || mayBeSuperseded {
		return nil, differs
	}
	return &Answer{RunID: run.Spec.ID}, differs
}

// holdOf is empty where the stage or the result of the merge's own run says all.
func holdOf(merged *api.MergedRun, ws *api.Workspace) string {
	reason := ws.Status.Reason
	isAtWork := merged.RunID == ws.Status.CurrentRunID &&
		(reason == api.ReasonPlanStarted || reason == api.ReasonApplyStarted)
	if merged.Final || merged.Waiting || merged.Frozen != "" || isAtWork {
		return ""
	}
	hold := explain.Hold(ws)
	if merged.Result.IsFailure() && ws.Status.Run != nil { // That is on show already.
		hold = strings.TrimPrefix(hold, cmp.Or(ws.Status.Run.Outcome, &api.Outcome{}).Message)
	}
	return bounded(strings.TrimSpace(hold))
}

// noteFailures may be given the same runs again, and goes on from what is stored when Runs have been pruned.
func noteFailures(merged *api.MergedRun, runs []*api.Run) {
	for _, run := range runs {
		count, result := len(merged.Failures), run.Status.Result
		switch {
		case count > 0 && run.Spec.Number <= merged.Failures[count-1].Number:
		case result.IsFailure():
			if merged.Mended {
				count, merged.Mended = 0, false
			}
			merged.Failures = append(merged.Failures[:min(count, 1)], api.RunFailure{
				Number: run.Spec.Number, Result: result, Message: fmt.Sprintf("%.*s", maxErrorSize, run.Status.Message),
			})
		case result.Succeeded():
			merged.Mended = count > 0
		}
	}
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

// runsAfter picks, from a Workspace's Runs in order, those since the merge. The last says what became of it.
func runsAfter(
	merge *api.Merge, preview *api.Preview, runs []api.Run, hasAllOutputs bool,
) (since []*api.Run, final bool) {
	status := &preview.Status
	hasFailed := status.Merged.IsFailing()
	for i := range runs {
		run := &runs[i]
		trigger, result := run.Spec.Trigger, run.Status.Result
		isNewer := run.Spec.Number > status.AfterRun
		isSamePlan := isPlanOf(status.Found, run)
		// A drift check or a retry may still plan the commit before the merge.
		isRoutine := trigger == api.TriggerScheduled || trigger == api.TriggerRetry
		followsMerge := !run.CreationTimestamp.Before(&merge.Time) && (!isRoutine || status.Merged.GetRunID() != "")
		plansMerge := preview.Spec.Cause != api.CauseUpstream && merge.Commit != "" && run.Status.Commit == merge.Commit
		counts := since != nil || plansMerge || (isNewer && (followsMerge || isSamePlan))
		isOfAPullRequest := run.Annotations[api.AnnotationUnmerged] != ""
		if trigger == api.TriggerOperation || isOfAPullRequest || !counts {
			continue
		}
		since, hasFailed = append(since, run), result.IsFailure() || (hasFailed && !result.Succeeded())
		// One that uses changed outputs may run for its own files first, and again for each of its producers.
		isLast := len(status.Upstream) == 0 || isSamePlan || (hasAllOutputs && i == len(runs)-1)
		// A failure is followed until it is mended, even if a retry is rejected.
		if (result == api.ResultRejected && !hasFailed) || (isLast && result.Succeeded()) {
			return since, true
		}
	}
	return since, false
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
	isOpen := merged.Stage != "" && !merged.Result.Succeeded()
	return !merged.Final && (isOpen || merged.IsFailing() || (merged.Held != "" && lacksRun(&preview.Status)))
}

// isAtWork reports a run that will move on without a person.
func isAtWork(merged *api.MergedRun) bool {
	if merged == nil || merged.Final {
		return false
	}
	isOpen := merged.Stage != "" && merged.Stage != api.StageEnded
	return isOpen && !merged.Waiting && merged.Frozen == "" && merged.Held == ""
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
	if unmerged := status.Run.Unmerged; unmerged != nil {
		run.Annotations = map[string]string{api.AnnotationUnmerged: unmerged.URL}
	}
	return run
}

package advance

import (
	"cmp"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// noteNewerCommit keeps in the status what the tracker needs to compare a commit with the plan, and what it found.
func (d *decider) noteNewerCommit() {
	progress := d.status.Run
	progress.Watch, progress.Tree = d.run.Status.Watch.DeepCopy(), d.run.Status.Tree
	if d.newer == nil || d.newer.ID != d.detectedRevision() {
		return
	}
	earlier := progress.NewerCommit
	if earlier != nil && earlier.Effect == api.CommitUnrelated &&
		earlier.ID == d.annotation(api.AnnotationDetectedRevision) {
		progress.UnrelatedCommit = earlier.ID
	}
	progress.NewerCommit = d.newer.DeepCopy()
}

// noteCheckedCommit keeps what was learnt beside a limited check, which uses the same files as the last success.
func (d *decider) noteCheckedCommit() {
	newer := d.examinedCommit()
	if newer != nil && newer.Effect == api.CommitUnrelated && d.status.OnlyChecked(d.ws.Spec.Policy) {
		d.status.LastSuccess.CheckedCommit = newer.ID
	}
}

// examinedCommit is the detected commit, if it has been compared with the latest run's plan.
func (s situation) examinedCommit() *api.NewerCommit {
	if run := s.current.StandingRun(); run != nil && run.NewerCommit != nil &&
		run.NewerCommit.ID == s.detectedRevision() {
		return run.NewerCommit
	}
	return nil
}

// outdated is what has changed since the saved plan was made, or nil. A commit counts until it is known not to.
func (s situation) outdated() *api.Outdated {
	outdated := api.Outdated{Inputs: s.variablesChanged(), Defaults: s.defaultsChanged()}
	if s.settling() {
		shown := cmp.Or(s.current.AwaitingApproval, &api.AwaitingApproval{}).Outdated
		outdated.Inputs = shown != nil && shown.Inputs
	}
	if commit := s.newRevision(); commit != "" {
		outdated.Commit = cmp.Or(s.examinedCommit().DeepCopy(), &api.NewerCommit{ID: commit})
	}
	if outdated == (api.Outdated{}) {
		return nil
	}
	return &outdated
}

// planWaits is false for a plan that goes straight on to its apply.
func (s situation) planWaits() bool { return s.needsApproval() || s.planWasShown() }

// makesWay reports a run that nobody asked for: a drift check, or one more try of an apply that keeps failing. Its
// waiting plan must not hold up a change that somebody did ask for.
func (s situation) makesWay() bool {
	run, success := s.current.Run, cmp.Or(s.current.LastSuccess, &api.Success{})
	retriesCheck := s.current.CurrentRunTrigger == api.TriggerRetry && success.Inputs.Same(run.Inputs) &&
		success.Covers(run.Commit)
	return s.current.CurrentRunTrigger == api.TriggerScheduled || retriesCheck || applyKeepsFailing(s) != nil
}

// goesIfOutdated is false by default, so that a stream of commits cannot keep a plan from its approver.
func (s situation) goesIfOutdated(waits bool) bool {
	// A plan back to the base must not outlast a merge, after which it would undo what the base has.
	mayUndo := undoesUnmerged(s) != nil
	return s.ws.Spec.DiscardStalePlan || s.current.Run.WasFrozen || mayUndo || (s.makesWay() && waits)
}

// staleness is why a saved plan must go, or empty.
func (s situation) staleness() string {
	progress, outdated := s.current.Run, cmp.Or(s.outdated(), &api.Outdated{})
	switch {
	case s.deleting() && (progress.Work() != api.RunDestroy || !s.wantsDestroy()):
		return "the Workspace is being deleted"
	case s.ws.IsRendered() && (s.ws.IsRemoved() || s.annotation(api.AnnotationClaimReleased) != "") && !s.deleting():
		return "its root was removed"
	case s.desired.Inputs.Configuration != progress.Inputs.Configuration:
		return "the spec changed"
	case s.changedSides() && s.current.Follows != nil:
		return "the Workspace now follows other files, for " + s.current.Follows.URL
	case s.changedSides():
		return "the Workspace no longer follows " + progress.Unmerged.URL
	case s.projectYetToCheck() != "":
		return "Project " + s.projectYetToCheck() + " has checks that it has not passed"
	case s.planWaits() && s.requests().Any():
		return "a fresh run was requested"
	case progress.Operation != nil && !s.operations.hasCurrent:
		return "its Operation was deleted"
	case progress.Operation == nil && s.planWaits() && s.nextOperation() != nil:
		return "Operation " + s.nextOperation().Name + " was asked for"
	case outdated.Commit != nil && outdated.Commit.Effect == api.CommitReverts:
		return fmt.Sprintf("commit %.12s takes its files back to those last applied", outdated.Commit.ID)
	case s.isInAReviewsWay():
		return "it is outdated, and the reviewed pull request " + s.review.PullRequest + " has been merged"
	case !s.goesIfOutdated(s.planWaits()):
		return ""
	case outdated.Inputs:
		return "its variables changed"
	case outdated.Commit != nil:
		return "a newer commit arrived"
	default:
		return ""
	}
}

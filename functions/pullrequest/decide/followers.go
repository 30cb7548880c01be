package decide

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// AppliesBeforeMerge reports a namespace where a Project does, or where a Workspace still follows a pull request.
func (n *Namespace) AppliesBeforeMerge() bool {
	for name := range n.Projects {
		if n.Rules(name).AppliesBeforeMerge() {
			return true
		}
	}
	return slices.ContainsFunc(n.Workspaces, func(ws api.Workspace) bool { return ws.Status.Follows != nil })
}

// IsOf reports an entry that names this pull request.
func (n *Namespace) IsOf(entry *following.Entry, pr *api.PullRequest) bool {
	return entry.Number == pr.Spec.Number && n.RepositoryOf(entry.RepoURL) == n.RepositoryOf(pr.Spec.RepoURL)
}

func (n *Namespace) followersOf(entries following.Entries, pr *api.PullRequest) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(entries)),
		func(name string) bool { return entries[name].Active() == nil || !n.IsOf(entries[name], pr) })
}

// DropHeardMerges removes the entries of merged pull requests whose Workspaces have heard of that, or have gone.
func (n *Namespace) DropHeardMerges(entries following.Entries) {
	maps.DeleteFunc(entries, func(name string, entry *following.Entry) bool {
		ws := n.Workspace(name)
		return entry.MergeCommit != "" && (ws == nil || ws.Status.Follows.GetURL() != entry.URL)
	})
}

// TendFollowers brings a pull request's entries up to date with it: with its end, and with the steps of its apply.
func (n *Namespace) TendFollowers(entries following.Entries, pr *api.PullRequest) {
	status := &pr.Status
	if status.Head == "" {
		return // The forge has yet to say what became of it.
	}
	followers := n.followersOf(entries, pr)
	for _, name := range followers {
		switch entry := entries[name]; {
		case status.Base != entry.Base, status.Closed && status.Merge == nil, n.hasLeft(name, pr):
			delete(entries, name)
		case status.Merge != nil:
			entry.MergeCommit = cmp.Or(status.Merge.Commit, status.Head)
		default:
			n.tendEntry(entry, name, status)
		}
	}
	if !status.Closed {
		status.Followers = append([]string(nil), n.followersOf(entries, pr)...)
	} else if len(followers) > 0 {
		status.Followers = followers
	}
}

// hasLeft reports a Workspace whose revision the merge would no longer move, or whose Project has given previews up.
// One that is absent has not, since it may be created again.
func (n *Namespace) hasLeft(name string, pr *api.PullRequest) bool {
	ws := n.Workspace(name)
	if ws == nil {
		return false
	}
	if pr.Status.BaseCommit == "" { // Git has not said which branch is the default.
		pr = pr.DeepCopy()
		pr.Status.BaseIsDefault = true
	}
	project := n.Projects[ws.Spec.ProjectRef.Name]
	return !n.mergeMoves(revisionOf(ws.Spec.Source), pr) || (project != nil && project.Spec.PullRequests == nil)
}

func (n *Namespace) tendEntry(entry *following.Entry, name string, status *api.PullRequestStatus) {
	if ws := n.Workspace(name); ws != nil && ws.Status.Follows.GetURL() == entry.URL {
		if applied := ws.Status.Follows.Applied; applied.GetCommand() > entry.Applied.GetCommand() {
			entry.Applied = applied.DeepCopy()
		}
	}
	isUnanswered := func(command api.Command) bool { return command.ID == entry.Asked.GetCommand() }
	switch step := stepOf(status.Apply, name); {
	case slices.ContainsFunc(status.Conversation.Commands, isUnanswered):
	case step == nil || step.Result != "" || entry.Asked.GetCommand() != status.Apply.ID:
		entry.Asked, entry.Waits = nil, false
	default:
		entry.Waits = slices.ContainsFunc(step.After,
			func(first string) bool { return !stepOf(status.Apply, first).Result.Succeeded() })
	}
}

// stepOf is nil for a Workspace that has none. The apply may be nil.
func stepOf(apply *api.EarlyApply, workspace string) *api.ApplyStep {
	if apply == nil {
		return nil
	}
	for i := range apply.Steps {
		if apply.Steps[i].Workspace == workspace {
			return &apply.Steps[i]
		}
	}
	return nil
}

// IsBehind reports a Workspace whose status does not show its entry, which may be nil, though it could.
func IsBehind(ws *api.Workspace, entry *following.Entry) bool {
	wanted, shown := entry.Active(), ws.Status.Follows
	switch {
	case ws.Status.Run.HasJob() || ws.DeletionTimestamp != nil:
		return false // It reads the record when its Job has ended.
	case wanted == nil || shown == nil:
		return wanted != shown
	default:
		return wanted.URL != shown.URL || wanted.Waits != shown.Waits ||
			wanted.Asked.GetCommand() != shown.Asked.GetCommand()
	}
}

// StepFacts are what a Workspace has done about a "magos apply".
type StepFacts struct {
	// Workspace and Entry may be nil.
	Workspace *api.Workspace
	Entry     *following.Entry
	// Run is that of its plan, while that waits for approval.
	Run *api.Run
	// Withdrawn is the Withdrawal, if the reviews have just been read.
	Withdrawn string
}

// HasOpenApply reports a "magos apply" with a step that has not ended.
func HasOpenApply(status *api.PullRequestStatus) bool {
	return status.Apply != nil && !status.Closed &&
		slices.ContainsFunc(status.Apply.Steps, func(step api.ApplyStep) bool { return step.Result == "" })
}

// WaitingRunID identifies the plan for this apply that waits for approval, or is empty.
func WaitingRunID(apply *api.EarlyApply, ws *api.Workspace) string {
	if ws == nil || ws.Status.AwaitingApproval == nil || !isRunOf(apply, ws.Status.Run) {
		return ""
	}
	return ws.Status.CurrentRunID
}

func isRunOf(apply *api.EarlyApply, run *api.RunProgress) bool {
	return run.GetUnmerged().GetCommand() == apply.ID && run.Work() == api.RunReconcile
}

// FollowStep notes how far a step has come. Those before it have been followed already. It returns what the Workspace
// must be told of the plan that it waits with, and whether that plan's changes are not the ones that were shown.
func FollowStep(status *api.PullRequestStatus, step *api.ApplyStep, f StepFacts) (_ *Answer, differs bool) {
	apply, ws := status.Apply, f.Workspace
	end := func(result api.Result, note string) {
		step.Result, step.Held, step.Notes = result, false, []string{fmt.Sprintf("%.*s", maxErrorSize, note)}
	}
	if ws == nil {
		end(api.ResultDiscarded, "The Workspace has been deleted.")
		return nil, false
	}
	run, last, wasOf := ws.Status.Run, ws.Status.LastFullRun.GetRun(), step.RunID
	if isRunOf(apply, run) {
		step.RunID = ws.Status.CurrentRunID
	}
	hasFailedFirst := slices.ContainsFunc(step.After, func(first string) bool {
		result := stepOf(apply, first).Result
		return result != "" && !result.Succeeded()
	})
	switch {
	case isRunOf(apply, last) && last.Result() != api.ResultDiscarded:
		end(last.Result(), last.Outcome.Message)
	case isRunOf(apply, run) && run.Stage == api.StageApplying:
		step.Held, step.Notes = false, nil
	case apply.Head != status.Head:
		end(api.ResultDiscarded, "The pull request has a new commit.")
	case f.Entry.Active() == nil || f.Entry.Asked.GetCommand() != apply.ID || status.Closed:
		end(api.ResultDiscarded, "It no longer follows this pull request.")
	case f.Withdrawn != "":
		end(api.ResultDiscarded, f.Withdrawn)
	case hasFailedFirst:
		end(api.ResultDiscarded, "A Workspace before it has not applied.")
	case f.Run != nil:
		return answerStep(apply, step, f, wasOf == step.RunID)
	case f.Entry.Waits:
		step.Held = slices.ContainsFunc(step.After, func(first string) bool { return stepOf(apply, first).Held })
	case WaitingRunID(apply, ws) != "" || run.HasJob() || IsBehind(ws, f.Entry) || ws.Status.Reason == api.ReasonQueued:
		step.Held, step.Notes = false, nil
	default:
		step.Notes = nil
		hold := explain.Hold(ws)
		// A Rollout and a VariableSet each need a moment after the Workspace before has ended.
		passes := ws.Status.Reason == api.ReasonAwaitingRollout || ws.Status.Reason == api.ReasonAwaitingVariables
		if step.Held = hold != "" && !passes; hold != "" {
			step.Notes = []string{bounded(hold)}
		}
	}
	return nil, false
}

// answerStep has the review release a plan that is the one which was shown. isKnown is true if it was judged before.
func answerStep(apply *api.EarlyApply, step *api.ApplyStep, f StepFacts, isKnown bool) (_ *Answer, differs bool) {
	status := &f.Workspace.Status
	obstacles := []string{"It had no preview, since it uses an output that was known only after an apply. " +
		"Have its new preview approved, and comment magos apply again."}
	if step.Identity != nil {
		obstacles = unlike(&api.PreviewFindings{Identity: *step.Identity, UsedInputs: step.UsedInputs}, f.Run)
	}
	if status.AwaitingApproval.BeyondReview {
		obstacles = append(obstacles, "No review releases it. "+bounded(status.Message))
	}
	if status.AwaitingApproval.Outdated != nil {
		obstacles = append(obstacles, "The plan is outdated.")
	}
	reviewers := forgeNames(apply.Reviewers)
	if len(obstacles) == 0 && slices.Contains(status.Run.Approvers, reviewers[0]) {
		obstacles = []string{needsMoreApprovers}
	}
	if len(obstacles) == 0 {
		step.Held, step.Notes = false, nil
		return &Answer{RunID: step.RunID, Reviewers: reviewers}, false
	}
	obstacles = append(obstacles, fmt.Sprintf("To apply this plan: magos approve %s --run %s -n %s", step.Workspace,
		step.RunID, f.Workspace.Namespace))
	// What follows the obstacles is how the plans differ, which can no longer be told once the preview is made again.
	isSame := isKnown && step.Held && len(step.Notes) >= len(obstacles) &&
		slices.Equal(step.Notes[:len(obstacles)], obstacles)
	if !isSame {
		step.Held, step.Notes, differs = true, obstacles, slices.Contains(obstacles, changesDiffer)
	}
	if status.AwaitingApproval.IsAnnounced() {
		return nil, differs
	}
	return &Answer{RunID: step.RunID}, differs
}

// isApplying reports an apply with a step that will move on without a person.
func isApplying(apply *api.EarlyApply) bool {
	return apply != nil &&
		slices.ContainsFunc(apply.Steps, func(step api.ApplyStep) bool { return step.Result == "" && !step.Held })
}

// AnswerOutcome replies when an apply has come to rest, since a forge notifies nobody of an edit.
func AnswerOutcome(status *api.PullRequestStatus) {
	apply := status.Apply
	if apply == nil || isApplying(apply) || status.Closed {
		return
	}
	var states []string
	for _, step := range apply.Steps {
		states = append(states, fmt.Sprint(step.Result, step.Held))
	}
	if outcome := shorthash.Of(states...); outcome != apply.Answered {
		apply.Answered = outcome
		_, text := verdictOn(apply)
		reply(status, apply.Command, "-"+outcome, text, explain.EarlyApply(apply)...)
	}
}

// verdictOn sums an apply up, for its reply and for its commit status.
func verdictOn(apply *api.EarlyApply) (api.CheckState, string) {
	var open, unapplied int
	for _, step := range apply.Steps {
		if step.Result == "" {
			open++
		} else if !step.Result.Succeeded() {
			unapplied++
		}
	}
	switch all := explain.Count(len(apply.Steps), "Workspace"); {
	case isApplying(apply):
		return api.CheckPending, "Applying."
	case unapplied > 0:
		return api.CheckFailure, fmt.Sprintf("Not applied in %d of %s.", unapplied, all)
	case open > 0:
		return api.CheckPending, fmt.Sprintf("Waiting in %d of %s.", open, all)
	default:
		return api.CheckSuccess, fmt.Sprintf("Applied in %s.", all)
	}
}

// earlyCheck is the status of the applies on the head. There is none before a "magos apply" for that commit, and it
// is not green while a Workspace that the comment did not name has yet to apply.
func earlyCheck(status *api.PullRequestStatus, previews []*api.Preview) []api.Check {
	apply := status.Apply
	if apply == nil || apply.Head != status.Head || status.Closed {
		return nil
	}
	check := api.Check{Commit: apply.Head, Subject: api.OfApplies, Pipeline: status.Pipeline}
	check.State, check.Description = verdictOn(apply)
	isLeft := func(preview *api.Preview) bool {
		return stepOf(apply, preview.Spec.Workspace) == nil && preview.Spec.Cause == api.CauseFiles &&
			WouldApply(&preview.Status)
	}
	if check.State == api.CheckSuccess && len(apply.Workspaces) > 0 && slices.ContainsFunc(previews, isLeft) {
		check.State, check.Description = api.CheckPending, strings.TrimSuffix(check.Description, ".")+
			", and others have changes."
	}
	return []api.Check{check}
}

// FilesInUse names the stored files that an entry or a Workspace may still run. A destroy and a read of the state go by
// an earlier Run, so each of those keeps its files too.
func (n *Namespace) FilesInUse(entries following.Entries, runs []api.Run) map[string]bool {
	var all []*api.Unmerged
	for i := range runs {
		all = append(all, &api.Unmerged{Files: runs[i].Spec.Files})
	}
	for _, entry := range entries {
		all = append(all, entry.Asked, entry.Applied)
	}
	for i := range n.Workspaces {
		status := &n.Workspaces[i].Status
		follows := cmp.Or(status.Follows, &api.Following{})
		all = append(all, follows.Applied, status.Run.GetUnmerged(), status.LastSuccess.GetUnmerged())
	}
	inUse := map[string]bool{}
	for _, unmerged := range all {
		if files := unmerged.GetFiles(); files != nil {
			inUse[files.Name] = true
		}
	}
	return inUse
}

// FollowedElsewhere has a sentence for each Workspace that follows another pull request than this one.
func (n *Namespace) FollowedElsewhere(entries following.Entries, pr *api.PullRequest) map[string]string {
	sentences := map[string]string{}
	for name, entry := range entries {
		if entry.Active() != nil && !n.IsOf(entry, pr) {
			sentences[name] = entry.String() + " Until then this one cannot apply here, and its preview may undo " +
				"what that one applied."
		}
	}
	return sentences
}

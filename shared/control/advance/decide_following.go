package advance

import (
	"fmt"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// remindAfter is how long a Workspace may follow a pull request before notifiers hear of it again.
const remindAfter = 72 * time.Hour

// noteFollowing brings the status up to date with the namespace's record of what follows a pull request.
func (d *decider) noteFollowing() {
	if d.desired == nil {
		return
	}
	entry, before := d.desired.followed, d.status.Follows
	doubt := d.status.Recovery.Doubt(api.ReasonUndoesUnmerged)
	if entry != nil && entry.MergeCommit != "" && doubt != nil && doubt.PullRequest == entry.URL {
		doubt.MergeCommit = entry.MergeCommit
	}
	follows := entry.Active().DeepCopy()
	if d.status.Follows = follows; follows == nil {
		return
	}
	// The record has only a copy of what was applied, for a Workspace that is created again.
	if before.GetURL() == follows.URL && before.Applied.GetCommand() > follows.Applied.GetCommand() {
		follows.Applied = before.Applied
	}
	follows.Reminded = d.now.Sub(follows.Since.Time) >= remindAfter ||
		(before.GetURL() == follows.URL && before.Reminded) // Replicas' clocks differ.
}

// wantedUnmerged is what a run would plan now. It is nil when the Workspace follows its base, and when it follows a
// pull request and nothing may run.
func (s situation) wantedUnmerged() *api.Unmerged {
	follows, success := s.current.Follows, s.current.LastSuccess
	switch {
	case follows == nil || follows.Waits:
		return nil
	case follows.Asked != nil:
		return follows.Asked
	case follows.Applied != nil:
		return follows.Applied
	case success == nil || success.Unmerged != nil || success.Commit == "":
		return nil
	case names.RunNumber(s.current.LastApplyRunID) > names.RunNumber(success.RunID):
		return nil // That commit would undo a part of a later one.
	default:
		return &api.Unmerged{URL: follows.URL, Commit: success.Commit}
	}
}

// hasOtherFiles reports a run that was made for another pull request, or for none, than a run would be now.
func (s situation) hasOtherFiles(run *api.RunProgress) bool {
	return !s.deleting() && run.GetUnmerged().GetCommand() != s.wantedUnmerged().GetCommand()
}

// changedSides reports a saved plan of the base while the Workspace follows a pull request, or the reverse.
func (s situation) changedSides() bool {
	run := s.current.Run
	return s.hasOtherFiles(run) || (!s.deleting() && (run.Unmerged == nil) != (s.current.Follows == nil))
}

// takeUnmerged has a new run use the files that the Workspace follows. The doubt goes into the state's record with
// this commit, so it holds whichever Workspace comes to have the state.
func (d *decider) takeUnmerged(next *api.RunProgress) {
	doubt, wanted := d.status.Recovery.Doubt(api.ReasonUndoesUnmerged), d.wantedUnmerged()
	isMerged := doubt != nil && doubt.MergeCommit != ""
	if wanted == nil {
		// A Rollout may pin a commit from before the merge.
		next.AfterMerge = isMerged && (next.Commit == "" || next.Commit == doubt.MergeCommit)
		return
	}
	next.Unmerged, next.Commit, next.DetectedRevision = wanted.DeepCopy(), wanted.Commit, ""
	if wanted.Files != nil && (doubt == nil || isMerged) {
		d.status.Recovery.Raise(api.Doubt{Reason: api.ReasonUndoesUnmerged, PullRequest: wanted.URL})
	}
}

// noteUnmergedApplied is for a run whose apply is about to begin, or whose plan was empty.
func (d *decider) noteUnmergedApplied() {
	run, follows := d.status.Run, d.status.Follows
	if run.Unmerged.GetFiles() != nil && run.Operation == nil && follows.GetURL() == run.Unmerged.URL {
		follows.Applied = run.Unmerged.DeepCopy()
	}
}

// keepUnmerged follows a success, which has settled all doubts, of a run that may have used a pull request's files.
// settled is the doubt that it had before, or nil.
func (d *decider) keepUnmerged(success, before *api.Success, settled *api.Doubt) {
	unmerged := d.status.Run.Unmerged
	if unmerged.GetFiles() == nil {
		return
	}
	success.Unmerged, success.CheckedCommit = unmerged.DeepCopy(), unmerged.BaseCommit
	if before.GetUnmerged().GetCommand() == unmerged.Command {
		success.CheckedCommit = before.CheckedCommit
	}
	doubt := api.Doubt{Reason: api.ReasonUndoesUnmerged, PullRequest: unmerged.URL}
	if settled != nil && settled.PullRequest == unmerged.URL {
		doubt.MergeCommit = settled.MergeCommit // It was merged during the run, and the record will not say so again.
	}
	d.status.Recovery.Inherit(doubt)
	d.noteUnmergedApplied()
}

// showWaitingCommit says that the base has moved on, unless the last run has something worse to say.
func (d *decider) showWaitingCommit() {
	detected := d.detectedRevision()
	if d.status.Follows != nil && d.status.IsReady() && detected != "" && !d.revisionApplied(d.current, detected) {
		d.status.MarkWaiting(api.PhasePending, api.ReasonAwaitingPullRequest,
			fmt.Sprintf("Commit %.12s waits. %s", detected, d.status.Follows))
	}
}

// followingNotices tell of the start and the end of the time with a pull request, and that it has grown long.
func (d *decider) followingNotices() (notices []api.Notice) {
	before, after := d.ws.Status.Follows, d.status.Follows
	add := func(follows *api.Following, eventType string, action api.Action, message string) *api.Notice {
		notice := workspaceNotice(d.ws, eventType, action, cut(message, maxNoticeRunes))
		notice.ID = "f-" + shorthash.Of(string(d.ws.UID), follows.URL, fmt.Sprint(follows.Since.Unix()))[:10]
		notice.PullRequest = follows.URL
		notices = append(notices, notice)
		return &notices[len(notices)-1]
	}
	isSame := before.GetURL() == after.GetURL()
	if before != nil && !isSame {
		end := "is no longer followed. A plan back to the base waits for approval."
		if entry := d.desired.followed; entry != nil && entry.URL == before.URL {
			end = "was merged."
		}
		add(before, events.TypeUnfollowed, api.ActionUnfollow, fmt.Sprintf("Pull request %d %s", before.Number, end))
	}
	if after != nil && !isSame {
		add(after, events.TypeFollowing, api.ActionFollow, after.String()).By = api.ForgePrefix + after.By
	}
	if after != nil && after.Reminded && (!isSame || !before.Reminded) {
		add(after, events.TypeStillFollowing, "", fmt.Sprintf("%s It has done so since %s, and its base waits.",
			after, after.Since.UTC().Format(time.DateOnly)))
	}
	return notices
}

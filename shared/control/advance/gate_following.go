package advance

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// pullRequestHasNoFiles holds a Workspace that may run neither its base nor anything of the pull request's.
func pullRequestHasNoFiles(s situation) *hold {
	follows := s.current.Follows
	if follows == nil || s.deleting() || s.wantedUnmerged() != nil {
		return nil
	}
	why := "It has no applied files to go on with, so nothing runs until someone comments: magos apply"
	if follows.Waits {
		why = "It applies once the Workspaces before it have."
	}
	return &hold{reason: api.ReasonAwaitingPullRequest, message: follows.String() + " " + why}
}

// unmergedFilesAreNew lets drift checks and rotations apply by themselves only what has been applied in full.
func unmergedFilesAreNew(s situation) *hold {
	unmerged, follows := s.current.Run.Unmerged, s.current.Follows
	if unmerged.GetFiles() == nil {
		return nil
	}
	hasSucceeded := s.current.LastSuccess.GetUnmerged().GetCommand() == unmerged.Command
	if hasSucceeded && follows != nil && follows.Applied.GetCommand() == unmerged.Command {
		return nil
	}
	return &hold{reason: api.ReasonUnmergedFiles, message: fmt.Sprintf("It is made from %s, which is not merged. "+
		"Only the changes that were shown there apply without an approval, and only once.", unmerged.URL)}
}

// undoesUnmerged holds any plan but those of the pull request that was applied, and of a base that has merged it.
func undoesUnmerged(s situation) *hold {
	doubt, run := s.current.Recovery.Doubt(api.ReasonUndoesUnmerged), s.current.Run
	switch {
	case doubt == nil || run.AfterMerge:
		return nil
	case run.Unmerged.GetFiles() != nil && run.Unmerged.URL == doubt.PullRequest:
		return nil
	case run.Unmerged != nil && run.Unmerged.URL == doubt.PullRequest && s.current.Follows.HasAppliedNothing():
		return nil
	case run.Work() == api.RunDestroy && doubt.MergeCommit != "":
		return nil
	}
	return &hold{reason: doubt.Reason, message: fmt.Sprintf("It may undo what %s applied before its merge.",
		doubt.PullRequest)}
}

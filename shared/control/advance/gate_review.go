package advance

import (
	"cmp"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/approvers"
)

// commitUnreviewed goes by what the plan was made from, since a run with any trigger may pick a commit up.
func commitUnreviewed(s situation) *hold {
	at := slices.IndexFunc(s.rules.projects, acceptsReviews)
	if at < 0 || !s.bringsNewCommit() {
		return nil
	}
	release := "an approval"
	if own := s.desired.project; own != nil && acceptsReviews(*own) { // Only its own Project follows its pull requests.
		release = "a review or an approval"
	}
	return &hold{reason: api.ReasonAwaitingReview, message: "Project " + s.rules.projects[at].Name +
		" has approveByReview, so what a new commit changes applies only after " + release + "."}
}

func acceptsReviews(project api.Project) bool {
	return project.Spec.PullRequests != nil && project.Spec.PullRequests.ApproveByReview
}

// formerProjectRefusesReviews keeps a move to another Project from making reviewers count as the first one's approvers.
func (s situation) formerProjectRefusesReviews() bool {
	return slices.ContainsFunc(s.rules.projects, func(project api.Project) bool {
		countsApprovers := approvers.Required(project.Spec.Approvals, s.run.Status.GetSummary(), false) > 0
		// applyBeforeMerge alone does not make reviewers a Project's approvers.
		hasNotAgreed := project.Name != s.ws.Spec.ProjectRef.Name || s.current.Run.Unmerged != nil
		return hasNotAgreed && countsApprovers && !acceptsReviews(project)
	})
}

// bringsNewCommit includes what a commit does through a claim or a set, which write and delete their Workspaces.
func (s situation) bringsNewCommit() bool {
	run, success := s.current.Run, cmp.Or(s.current.LastSuccess, &api.Success{})
	fromClaim, fromSet := s.ws.Labels[api.LabelClaimSource] != "", s.ws.Labels[api.LabelWorkspaceSet] != ""
	hasAppliedSpec := !success.Unapplied && success.Inputs.Configuration == run.Inputs.Configuration
	switch {
	case run.Work() == api.RunDestroy:
		return fromClaim || fromSet
	case fromClaim && !hasAppliedSpec:
		return true
	case success.GetUnmerged().GetCommand() != run.Unmerged.GetCommand(): // One head may be merged onto two bases.
		return !s.hasAppliedFiles() || (fromSet && !hasAppliedSpec)
	case s.ws.Spec.Source.RepoURL == "" || (run.Commit != "" && run.Commit == s.current.ObservedRevision):
		return false
	default:
		return !s.hasAppliedFiles() || (fromSet && !hasAppliedSpec)
	}
}

// hasAppliedFiles reports a plan of another commit, in which all that the Workspace reads is as it was applied.
func (s situation) hasAppliedFiles() bool {
	success, found := s.current.LastSuccess, &s.run.Status
	if success == nil || success.Commit == "" || success.Commit != s.current.ObservedRevision {
		return false // Its digests are of a commit that was only observed.
	}
	sameWatched := s.settings.PathFilter && success.Watch.SameAs(found.Watch)
	return sameWatched || (success.Tree != "" && success.Tree == found.Tree)
}

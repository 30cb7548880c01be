package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Standing keeps each person's last verdict, unless that was dismissed.
func Standing(reviews []forgeapi.Review) (last []forgeapi.Review) {
	seen := map[int64]bool{}
	for _, review := range slices.Backward(reviews) {
		if !seen[review.Author.ID] && (review.Approves || review.Objects) {
			last = append(last, review)
		}
		seen[review.Author.ID] = true
	}
	slices.Reverse(last)
	return last
}

// judgeReviews takes the standing reviews of those who may write.
func judgeReviews(
	status *api.PullRequestStatus, reviews []forgeapi.Review, mergedAt time.Time,
) (reviewers []string, unreviewed string) {
	unreviewed = "Nobody with write access has an approval that stands."
	for _, review := range reviews {
		switch name, shown := review.Author.Name, status.Shown; {
		case review.Objects:
			return nil, name + " asked for changes."
		case strings.EqualFold(name, status.Author):
			unreviewed = "The author's own approval does not count."
		case review.Commit != status.Head:
			unreviewed = name + " approved another commit than the one that was merged."
			if !status.Closed {
				unreviewed = name + " approved another commit than the head."
			}
		case shown == nil || review.Time.Before(shown.Time.Time) ||
			(review.Time.Equal(shown.Time.Time) && slices.Contains(shown.Earlier, name)):
			unreviewed = name + " approved before the comment showed these previews."
		case review.Time.After(mergedAt):
			unreviewed = name + " approved after the merge."
		default:
			reviewers = append(reviewers, name)
		}
	}
	if len(reviewers) > 0 {
		return reviewers, ""
	}
	return nil, unreviewed
}

// Withdrawal says why the writers' standing reviews no longer bear an accepted apply out, or is empty. Each of its
// reviewers must remain, since a Project may have counted them all.
func Withdrawal(apply *api.EarlyApply, reviews []forgeapi.Review) string {
	if at := slices.IndexFunc(reviews, func(review forgeapi.Review) bool { return review.Objects }); at >= 0 {
		return reviews[at].Author.Name + " asked for changes."
	}
	for _, name := range apply.Reviewers {
		if !slices.ContainsFunc(reviews, func(review forgeapi.Review) bool { return review.Author.Name == name }) {
			return "The approval of " + name + " no longer stands."
		}
	}
	return ""
}

// ShownKey changes with all that a reviewer relies on.
func ShownKey(head string, previews []*api.Preview) string {
	return keyOf(head, previews, func(found *api.PreviewFindings) string { return found.Identity.Inputs })
}

// substanceOf is ShownKey without the variables that no module declares.
func substanceOf(head string, previews []*api.Preview) string {
	return keyOf(head, previews,
		func(found *api.PreviewFindings) string { return cmp.Or(found.UsedInputs, found.Identity.Inputs) })
}

func keyOf(head string, previews []*api.Preview, inputsOf func(*api.PreviewFindings) string) string {
	parts := []string{head}
	for _, preview := range previews {
		found := cmp.Or(preview.Status.Found, &api.PreviewFindings{})
		identity := found.Identity
		identity.Inputs = inputsOf(found)
		parts = append(parts, fmt.Sprint(preview.Spec.Workspace, preview.Status.Reason, identity,
			found.Summary.Digest))
	}
	return shorthash.Of(parts...)
}

// hasInputsOf compares a real run with a preview, which went by rotation numbers only if its Workspace had them.
func hasInputsOf(found *api.PreviewFindings, run *api.Run) bool {
	isSameBy := func(evidence []api.SecretEvidence) bool {
		parts := inputs.PartsOf(&run.Spec.RunConfig, run.Spec.Inputs, evidence)
		return found.UsedInputs == inputs.Used(parts, run.Status.UnusedVariables)
	}
	return found.Identity.Inputs == identityOf(run).Inputs || isSameBy(run.Status.Secrets) || isSameBy(nil)
}

// isPlanOf reports a run whose plan is the one that was previewed. found may be nil.
func isPlanOf(found *api.PreviewFindings, run *api.Run) bool {
	return found != nil && len(unlike(found, run)) == 0
}

// unlike says in what a run's plan is not the one that was previewed.
func unlike(found *api.PreviewFindings, run *api.Run) (all []string) {
	previewed, planned := found.Identity, identityOf(run)
	if previewed.Files != planned.Files {
		all = append(all, filesDiffer)
	}
	if !hasInputsOf(found, run) {
		all = append(all, inputsDiffer)
	}
	if previewed.Changes == "" || previewed.Changes != planned.Changes {
		all = append(all, changesDiffer)
	}
	return all
}

// forgeNames are the reviewers as a Project's rules for approvers know them.
func forgeNames(reviewers []string) (names []string) {
	for _, name := range reviewers {
		names = append(names, api.ForgePrefix+name)
	}
	return names
}

// obstacles say why a review does not release the plan that waits. With none, it does.
func obstacles(
	pr *api.PullRequest, shown string, preview *api.Preview, ws *api.Workspace, run *api.Run,
) (all []string) {
	add := func(holds bool, text string) {
		if holds {
			all = append(all, text)
		}
	}
	waiting, merge := ws.Status.AwaitingApproval, pr.Status.Merge
	add(len(merge.Reviewers) == 0, cmp.Or(merge.Unreviewed, "approveByReview was off at the merge."))
	add(len(merge.Reviewers) > 0 && pr.Status.Shown.GetPreviews() != shown,
		"The previews changed after the review.")
	if found := preview.Status.Found; found == nil {
		add(true, "It had no plan before the merge.")
	} else {
		all = append(all, unlike(found, run)...)
		add(found.Summary.HasChanges && !WouldApply(&preview.Status), "Its preview said that it would not apply.")
	}
	earlier := preview.Status.Merged.GetRelease()
	add(earlier != "" && earlier != run.Spec.ID, "The review has released run "+earlier+" already.")
	add(waiting.BeyondReview,
		"A review never releases a plan that fails an Audit policy, looks like an accident or needs a former "+
			"Project's approvers.")
	add(waiting.Outdated != nil, "The plan is outdated.")
	return all
}

const (
	filesDiffer   = "Its files are not those that were previewed."
	inputsDiffer  = "Its spec, or a variable or a Secret, has changed since the preview."
	changesDiffer = "Its changes are not those that were previewed."

	needsMoreApprovers = "The review has been counted, and the Project asks for more approvers."
)

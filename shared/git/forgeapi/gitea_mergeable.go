package forgeapi

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"code.gitea.io/sdk/gitea"
)

// Obstacle goes by the base's protection, since Gitea calls any pull request without a conflict mergeable.
func (g giteaForge) Obstacle(ctx context.Context, number int64) (string, error) {
	p, _, err := g.api(ctx).GetPullRequest(g.owner, g.repo, number)
	switch {
	case err != nil:
		return "", err
	case p.Draft:
		return isDraft, nil
	case !p.Mergeable || p.Base == nil || p.Head == nil:
		return hasConflict + ", or " + isBeingChecked, nil
	}
	base, _, err := g.api(ctx).GetRepoBranch(g.owner, g.repo, p.Base.Ref)
	if err != nil || !base.Protected {
		return "", err
	}
	rule, _, err := g.api(ctx).GetBranchProtection(g.owner, g.repo, base.EffectiveBranchProtectionName)
	if err != nil {
		return "", err
	}
	if rule.BlockOnOutdatedBranch && p.MergeBase != cmp.Or(base.Commit, &gitea.PayloadCommit{}).ID {
		return isBehind, nil
	}
	if lacks, err := g.lacksReviews(ctx, number, rule); lacks || err != nil {
		return lacksApprovals, err
	}
	if !rule.EnableStatusCheck {
		return "", nil
	}
	return g.failingCheck(ctx, p.Head.Sha, rule.StatusCheckContexts)
}

func (g giteaForge) lacksReviews(ctx context.Context, number int64, rule *gitea.BranchProtection) (bool, error) {
	reviews, err := g.allReviews(ctx, number)
	var approvals int64
	for _, review := range reviews {
		switch {
		case !review.Official || review.Dismissed:
		case review.State == gitea.ReviewStateApproved && !review.Stale:
			approvals++
		case review.State == gitea.ReviewStateRequestChanges && rule.BlockOnRejectedReviews,
			review.State == gitea.ReviewStateRequestReview && rule.BlockOnOfficialReviewRequests:
			return true, err
		}
	}
	return approvals < rule.RequiredApprovals, err
}

var globToRegexp = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// failingCheck requires each pattern to match a status, and all that it matches to have passed.
func (g giteaForge) failingCheck(ctx context.Context, commit string, patterns []string) (string, error) {
	newestFirst, err := allPages("statuses", func(page int) ([]*gitea.Status, int, error) {
		listed, response, err := g.api(ctx).ListStatuses(g.owner, g.repo, commit,
			gitea.ListStatusesOption{ListOptions: gitea.ListOptions{Page: page, PageSize: giteaPageSize}})
		if err != nil {
			return nil, 0, err
		}
		return listed, response.NextPage, nil
	})
	if err != nil {
		return "", err
	}
	slices.SortFunc(newestFirst, func(a, b *gitea.Status) int { return cmp.Compare(b.ID, a.ID) })
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range slices.DeleteFunc(patterns, isOwnStatus) {
		matches, seen := regexp.MustCompile("^"+globToRegexp.Replace(regexp.QuoteMeta(pattern))+"$"), map[string]bool{}
		for _, status := range newestFirst {
			if seen[status.Context] || !matches.MatchString(status.Context) {
				continue
			}
			hasPassed := status.State == gitea.StatusSuccess || status.State == "skipped"
			if seen[status.Context] = true; !hasPassed && !isOwnStatus(status.Context) {
				return hasNotPassed(status.Context), nil
			}
		}
		if len(seen) == 0 {
			return hasNotPassed(pattern), nil
		}
	}
	return "", nil
}

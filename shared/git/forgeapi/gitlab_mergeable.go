package forgeapi

import (
	"context"
	"fmt"
	"slices"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

var gitLabObstacles = map[string]string{
	"mergeable": "", "draft_status": isDraft, "conflict": hasConflict, "need_rebase": isBehind,
	"not_approved": lacksApprovals, "discussions_not_resolved": isDiscussed, "checking": isBeingChecked,
	"unchecked": isBeingChecked, "preparing": isBeingChecked, "approvals_syncing": isBeingChecked,
}

// Obstacle looks behind a pipeline that has not passed, since GitLab names only the first thing in the way.
func (g gitLab) Obstacle(ctx context.Context, number int64) (string, error) {
	m, _, err := g.api.MergeRequests.GetMergeRequest(g.project, number, nil, gitlab.WithContext(ctx))
	if err != nil {
		return "", err
	}
	obstacle, isKnown := gitLabObstacles[m.DetailedMergeStatus]
	awaitsPipeline := m.DetailedMergeStatus == "ci_must_pass" || m.DetailedMergeStatus == "ci_still_running"
	switch {
	case isKnown:
		return obstacle, nil
	case !awaitsPipeline || m.HeadPipeline == nil:
		return fmt.Sprintf("GitLab calls it %.40q", m.DetailedMergeStatus), nil
	case m.Draft:
		return isDraft, nil
	case m.HasConflicts:
		return hasConflict, nil
	case !m.BlockingDiscussionsResolved:
		return isDiscussed, nil
	}
	approvals, _, err := g.api.MergeRequestApprovals.GetConfiguration(g.project, number, gitlab.WithContext(ctx))
	if err != nil || approvals.ApprovalsLeft > 0 {
		return lacksApprovals, err
	}
	return g.failingJob(ctx, m.HeadPipeline)
}

// failingJob is empty only if a status of the product's own explains why the pipeline has not passed.
func (g gitLab) failingJob(ctx context.Context, pipeline *gitlab.Pipeline) (string, error) {
	statuses, err := allPages("statuses", func(page int) ([]*gitlab.CommitStatus, int, error) {
		listed, response, err := g.api.Commits.GetCommitStatuses(g.project, pipeline.SHA,
			&gitlab.GetCommitStatusesOptions{
				PipelineID: &pipeline.ID, ListOptions: gitlab.ListOptions{Page: int64(page), PerPage: pageSize},
			}, gitlab.WithContext(ctx))
		if err != nil {
			return nil, 0, err
		}
		return listed, int(response.NextPage), nil
	})
	inTheWay := slices.DeleteFunc(statuses, func(status *gitlab.CommitStatus) bool {
		return status.AllowFailure || status.Status == string(gitlab.Success) || status.Status == string(gitlab.Skipped)
	})
	if len(inTheWay) == 0 {
		return "its pipeline has not passed", err
	}
	for _, status := range inTheWay {
		if !isOwnStatus(status.Name) {
			return hasNotPassed(status.Name), nil
		}
	}
	return "", nil
}

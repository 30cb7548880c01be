package forgeapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// maxEarlierResults bounds the merged results that are searched for a status which was left running.
const maxEarlierResults = 3

var gitLabStates = map[api.CheckState]gitlab.BuildStateValue{
	api.CheckPending: gitlab.Running, api.CheckSuccess: gitlab.Success, api.CheckFailure: gitlab.Failed,
	api.CheckCancelled: gitlab.Canceled,
}

// place is where GitLab keeps a status. Without a pipeline it is the newest of that commit and ref, or a new one.
type place struct {
	commit, ref string
	pipeline    int64
}

// SetStatus puts the status in the pipeline that people see, and ends it wherever else it was left running.
func (g gitLab) SetStatus(ctx context.Context, status Status) error {
	ctx, cancel := context.WithTimeout(ctx, 2*CallTimeout)
	defer cancel()
	m, _, err := g.api.MergeRequests.GetMergeRequest(g.project, status.Number, nil, gitlab.WithContext(ctx))
	if err != nil {
		return err
	}
	shown, err := g.placeOf(ctx, m, status)
	if err != nil {
		return err
	}
	isOfEarlierHead := status.Subject == api.OfPreviews && status.Commit != m.SHA
	if !isOfEarlierHead || status.State != api.CheckCancelled { // That would only make a pipeline to cancel.
		if err := g.post(ctx, status, shown); err != nil {
			return err
		}
	}
	if status.State == api.CheckPending {
		return nil
	}
	return g.endElsewhere(ctx, m, status)
}

func mergedResultRef(m *gitlab.MergeRequest) string {
	return fmt.Sprintf("refs/merge-requests/%d/merge", m.IID)
}

func (g gitLab) placeOf(ctx context.Context, m *gitlab.MergeRequest, status Status) (place, error) {
	shown := cmp.Or(m.HeadPipeline, &gitlab.Pipeline{})
	isInProject := shown.ProjectID == m.TargetProjectID
	switch {
	case status.Subject == api.OfApplies && m.State == "merged":
		return place{commit: status.Commit, ref: m.TargetBranch}, nil
	case isInProject && shown.SHA == status.Commit:
		return place{shown.SHA, shown.Ref, shown.ID}, nil
	case isInProject && shown.Ref == mergedResultRef(m):
		merged, _, err := g.api.Commits.GetCommit(g.project, shown.SHA, nil, gitlab.WithContext(ctx))
		if err != nil && !Answered(err, http.StatusNotFound) {
			return place{}, err
		}
		if err == nil && slices.Contains(merged.ParentIDs, status.Commit) {
			return place{shown.SHA, shown.Ref, shown.ID}, nil
		}
	}
	if m.SourceProjectID != m.TargetProjectID { // A fork's commit is on no branch of the project.
		return place{commit: status.Commit, ref: fmt.Sprintf("refs/merge-requests/%d/head", m.IID)}, nil
	}
	return place{commit: status.Commit, ref: m.SourceBranch}, nil
}

func (g gitLab) post(ctx context.Context, status Status, at place) error {
	options := &gitlab.SetCommitStatusOptions{
		State: gitLabStates[status.State], Name: &status.Name, Description: &status.Description, Ref: &at.ref,
	}
	if status.Link != "" {
		options.TargetURL = &status.Link
	}
	if at.pipeline != 0 {
		options.PipelineID = &at.pipeline
	}
	_, _, err := g.api.Commits.SetCommitStatus(g.project, at.commit, options, gitlab.WithContext(ctx))
	switch {
	case status.State == api.CheckPending && Answered(err, http.StatusBadRequest):
		return nil // It is running already.
	case Answered(err, http.StatusForbidden):
		return fmt.Errorf("on a protected branch, GitLab takes a status only from those who may merge into it: %w", err)
	default:
		return err
	}
}

// endElsewhere is for the pipelines that a merge request showed earlier, which a running status keeps from ending.
func (g gitLab) endElsewhere(ctx context.Context, m *gitlab.MergeRequest, status Status) error {
	if err := g.endOn(ctx, status, status.Commit); err != nil || status.Subject != api.OfPreviews {
		return err
	}
	pipelines, _, err := g.api.MergeRequests.ListMergeRequestPipelines(g.project, m.IID, gitlab.WithContext(ctx))
	earlier := slices.DeleteFunc(pipelines, func(p *gitlab.PipelineInfo) bool {
		isShown := m.HeadPipeline != nil && p.ID == m.HeadPipeline.ID && status.Commit != m.SHA
		return p.Ref != mergedResultRef(m) || p.Status != "running" || p.ProjectID != m.TargetProjectID || isShown
	})
	status.State, status.Description = api.CheckCancelled, "A later pipeline has the status."
	for _, p := range earlier[:min(len(earlier), maxEarlierResults)] {
		err = cmp.Or(err, g.endOn(ctx, status, p.SHA))
	}
	return err
}

func (g gitLab) endOn(ctx context.Context, status Status, commit string) error {
	all, _, err := g.api.Commits.GetCommitStatuses(g.project, commit,
		&gitlab.GetCommitStatusesOptions{Name: &status.Name, ListOptions: gitlab.ListOptions{PerPage: pageSize}},
		gitlab.WithContext(ctx))
	for _, other := range all {
		if err == nil && other.Status == string(gitlab.Running) {
			err = g.post(ctx, status, place{commit, other.Ref, other.PipelineID})
		}
	}
	if Answered(err, http.StatusNotFound) || Answered(err, http.StatusForbidden) {
		return nil // It has gone, or is on a branch where this account can have set nothing.
	}
	return err
}

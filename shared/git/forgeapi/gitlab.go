package forgeapi

import (
	"cmp"
	"context"
	"net/http"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
)

type gitLab struct {
	api     *gitlab.Client
	project string
}

func newGitLab(forge address.Forge, client *http.Client) (Client, error) {
	opened, err := gitlab.NewClient(forge.Password, gitlab.WithBaseURL(forge.APIURL), gitlab.WithHTTPClient(client),
		gitlab.WithoutRetries())
	return gitLab{opened, forge.Repository}, err
}

func fromGitLab(m *gitlab.BasicMergeRequest) PullRequest {
	p := PullRequest{
		Number: m.IID, UpdatedAt: timeOf(m.UpdatedAt), MergeCommit: cmp.Or(m.MergeCommitSHA, m.SquashCommitSHA, m.SHA),
		ForgeView: api.ForgeView{
			URL: m.WebURL, Title: m.Title, Author: cmp.Or(m.Author, &gitlab.BasicUser{}).Username, Base: m.TargetBranch,
			Head: m.SHA, Fork: m.SourceProjectID != m.TargetProjectID,
			Closed: m.State == "closed" || m.State == "merged", // It is locked while it is being merged.
		},
	}
	if m.State == "merged" {
		p.MergedAt = timeOf(cmp.Or(m.MergedAt, m.UpdatedAt))
	}
	return p.tidy()
}

func gitLabComment(n *gitlab.Note) Comment {
	return Comment{
		ID: n.ID, Author: User{ID: n.Author.ID, Name: n.Author.Username}, Body: n.Body, Updated: timeOf(n.UpdatedAt),
		Created: timeOf(n.CreatedAt),
	}
}

func (g gitLab) Recent(ctx context.Context) (recent []PullRequest, _ error) {
	page, _, err := g.api.MergeRequests.ListProjectMergeRequests(g.project, &gitlab.ListProjectMergeRequestsOptions{
		State: new("opened"), OrderBy: new("updated_at"), ListOptions: gitlab.ListOptions{PerPage: pageSize},
	}, gitlab.WithContext(ctx))
	for _, m := range page {
		listed := fromGitLab(m)
		listed.PipelineUnknown = true
		recent = append(recent, listed)
	}
	return recent, err
}

func (g gitLab) Get(ctx context.Context, number int64) (PullRequest, error) {
	m, _, err := g.api.MergeRequests.GetMergeRequest(g.project, number, nil, gitlab.WithContext(ctx))
	if err != nil {
		return PullRequest{}, err
	}
	found := fromGitLab(&m.BasicMergeRequest)
	found.Pipeline = cmp.Or(m.HeadPipeline, &gitlab.Pipeline{}).ID
	return found, nil
}

func (g gitLab) Comments(ctx context.Context, number int64) ([]Comment, error) {
	return allPages("comments", func(page int) (comments []Comment, next int, _ error) {
		notes, response, err := g.api.Notes.ListMergeRequestNotes(g.project, number,
			&gitlab.ListMergeRequestNotesOptions{
				ListOptions: gitlab.ListOptions{Page: int64(page), PerPage: pageSize}, Sort: new("asc"),
			}, gitlab.WithContext(ctx))
		if err != nil {
			return nil, 0, err
		}
		for _, note := range notes {
			if !note.System {
				comments = append(comments, gitLabComment(note))
			}
		}
		return comments, int(response.NextPage), nil
	})
}

// Reviews puts the requests for changes last. They have no time, and stand until their reviewers withdraw them.
func (g gitLab) Reviews(ctx context.Context, number int64) ([]Review, error) {
	reviews, err := g.approvals(ctx, number)
	if err != nil {
		return nil, err
	}
	objections, err := allPages("reviewers", func(page int) (objections []Review, next int, _ error) {
		reviewers, response, err := g.api.MergeRequests.GetMergeRequestReviewers(g.project, number,
			gitlab.WithContext(ctx), gitlab.WithOffsetPaginationParameters(int64(page)))
		if err != nil {
			return nil, 0, err
		}
		for _, reviewer := range reviewers {
			if user := cmp.Or(reviewer.User, &gitlab.BasicUser{}); reviewer.State == "requested_changes" {
				objections = append(objections, Review{Author: User{ID: user.ID, Name: user.Username}, Objects: true})
			}
		}
		return objections, int(response.NextPage), nil
	})
	return append(reviews, objections...), err
}

// approvals finds each one's commit by its time, since GitLab names none. One without a time has none.
func (g gitLab) approvals(ctx context.Context, number int64) (reviews []Review, _ error) {
	approvals, _, err := g.api.MergeRequestApprovals.GetConfiguration(g.project, number, gitlab.WithContext(ctx))
	if err != nil || len(approvals.ApprovedBy) == 0 {
		return nil, err
	}
	newestFirst, _, err := g.api.MergeRequests.GetMergeRequestDiffVersions(g.project, number, nil,
		gitlab.WithContext(ctx))
	for _, approval := range approvals.ApprovedBy {
		user := cmp.Or(approval.User, &gitlab.BasicUser{})
		review := Review{
			Author: User{ID: user.ID, Name: user.Username}, Approves: true, Time: timeOf(approval.ApprovedAt),
		}
		for _, version := range newestFirst {
			if review.Commit == "" && version.CreatedAt != nil && version.CreatedAt.Before(review.Time) {
				review.Commit = version.HeadCommitSHA
			}
		}
		reviews = append(reviews, review)
	}
	return reviews, err
}

func (g gitLab) MayWrite(ctx context.Context, user User) (bool, error) {
	member, _, err := g.api.ProjectMembers.GetInheritedProjectMember(g.project, user.ID, gitlab.WithContext(ctx))
	if Answered(err, http.StatusNotFound) {
		return false, nil
	}
	return err == nil && member.AccessLevel >= gitlab.DeveloperPermissions, err
}

func (g gitLab) IsSelf(ctx context.Context, user User) (bool, error) {
	self, _, err := g.api.Users.CurrentUser(gitlab.WithContext(ctx))
	return err == nil && self.ID == user.ID, err
}

func (g gitLab) PutComment(ctx context.Context, number, id int64, body string) (Comment, error) {
	var stored *gitlab.Note
	var err error
	if id == 0 {
		stored, _, err = g.api.Notes.CreateMergeRequestNote(g.project, number,
			&gitlab.CreateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	} else {
		stored, _, err = g.api.Notes.UpdateMergeRequestNote(g.project, number, id,
			&gitlab.UpdateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	}
	if err != nil {
		return Comment{}, err
	}
	return gitLabComment(stored), nil
}

package forgeapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"code.gitea.io/sdk/gitea"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
)

// giteaPageSize is the most that Gitea gives by default.
const giteaPageSize = 50

// giteaForge also serves Forgejo.
type giteaForge struct {
	url, token  string
	http        *http.Client
	owner, repo string
}

func newGitea(forge address.Forge, client *http.Client) Client {
	g := giteaForge{url: strings.TrimSuffix(forge.APIURL, "/api/v1"), token: forge.Password, http: client}
	g.owner, g.repo, _ = strings.Cut(forge.Repository, "/")
	return g
}

// api makes a client for each call, since Gitea's holds its context.
func (g giteaForge) api(ctx context.Context) *gitea.Client {
	client, _ := gitea.NewClient(g.url, gitea.SetHTTPClient(g.http), gitea.SetToken(g.token), gitea.SetContext(ctx),
		gitea.SetGiteaVersion("")) // Without a version to ask for, it cannot fail.
	return client
}

func giteaUser(user *gitea.User) User {
	user = cmp.Or(user, &gitea.User{})
	return User{ID: user.ID, Name: user.UserName}
}

func fromGitea(p *gitea.PullRequest) PullRequest {
	base, head := cmp.Or(p.Base, &gitea.PRBranchInfo{}), cmp.Or(p.Head, &gitea.PRBranchInfo{})
	return PullRequest{
		Number: p.Index, UpdatedAt: timeOf(p.Updated), MergedAt: timeOf(p.Merged),
		MergeCommit: *cmp.Or(p.MergedCommitID, new(string)),
		ForgeView: api.ForgeView{
			URL: p.HTMLURL, Title: p.Title, Author: giteaUser(p.Poster).Name, Base: base.Ref, Head: head.Sha,
			Closed: p.State != gitea.StateOpen,
			// A reader can open one without a fork by pushing to refs/for, and it then has no branch.
			Fork: head.RepoID != base.RepoID || head.Name == "" || strings.HasPrefix(head.Ref, "refs/pull/"),
		},
	}.tidy()
}

func giteaComment(c *gitea.Comment) Comment {
	return Comment{ID: c.ID, Author: giteaUser(c.Poster), Body: c.Body, Created: c.Created, Updated: c.Updated}
}

func (g giteaForge) Recent(ctx context.Context) (recent []PullRequest, _ error) {
	page, _, err := g.api(ctx).ListRepoPullRequests(g.owner, g.repo, gitea.ListPullRequestsOptions{
		State: gitea.StateOpen, Sort: "recentupdate", ListOptions: gitea.ListOptions{Page: 1, PageSize: giteaPageSize},
	})
	for _, p := range page {
		recent = append(recent, fromGitea(p))
	}
	return recent, err
}

func (g giteaForge) Get(ctx context.Context, number int64) (PullRequest, error) {
	p, _, err := g.api(ctx).GetPullRequest(g.owner, g.repo, number)
	if err != nil {
		return PullRequest{}, err
	}
	return fromGitea(p), nil
}

func (g giteaForge) Comments(ctx context.Context, number int64) ([]Comment, error) {
	return allPages("comments", func(page int) (comments []Comment, next int, _ error) {
		listed, response, err := g.api(ctx).ListIssueComments(g.owner, g.repo, number,
			gitea.ListIssueCommentOptions{ListOptions: gitea.ListOptions{Page: page, PageSize: giteaPageSize}})
		if err != nil {
			return nil, 0, err
		}
		for _, c := range listed {
			comments = append(comments, giteaComment(c))
		}
		return comments, response.NextPage, nil
	})
}

func (g giteaForge) allReviews(ctx context.Context, number int64) ([]*gitea.PullReview, error) {
	seen := 0
	return allPages("reviews", func(page int) (_ []*gitea.PullReview, next int, _ error) {
		listed, response, err := g.api(ctx).ListPullReviews(g.owner, g.repo, number,
			gitea.ListPullReviewsOptions{ListOptions: gitea.ListOptions{Page: page, PageSize: giteaPageSize}})
		if err != nil {
			return nil, 0, err
		}
		// This list has a count, and no link to its next page.
		total, _ := strconv.Atoi(response.Header.Get("X-Total-Count"))
		if seen += len(listed); len(listed) > 0 && seen < total {
			next = page + 1
		}
		return listed, next, nil
	})
}

func (g giteaForge) Reviews(ctx context.Context, number int64) (reviews []Review, _ error) {
	listed, err := g.allReviews(ctx, number)
	for _, r := range listed {
		approves, objects := r.State == gitea.ReviewStateApproved, r.State == gitea.ReviewStateRequestChanges
		if approves || objects {
			reviews = append(reviews, Review{
				Author: giteaUser(r.Reviewer), Approves: approves && !r.Dismissed && !r.Stale,
				Objects: objects && !r.Dismissed, Commit: r.CommitID, Time: r.Submitted,
			})
		}
	}
	return reviews, err
}

func (g giteaForge) MayWrite(ctx context.Context, user User) (bool, error) {
	access, _, err := g.api(ctx).CollaboratorPermission(g.owner, g.repo, user.Name)
	switch {
	case Answered(err, http.StatusNotFound):
		return false, nil
	case Answered(err, http.StatusForbidden):
		return false, fmt.Errorf("only a repository's administrator may ask Gitea who can write: %w", err)
	case access == nil:
		return false, err
	}
	return slices.Contains([]gitea.AccessMode{gitea.AccessModeWrite, gitea.AccessModeAdmin, gitea.AccessModeOwner},
		access.Permission), nil
}

func (g giteaForge) IsSelf(ctx context.Context, user User) (bool, error) {
	self, _, err := g.api(ctx).GetMyUserInfo()
	return err == nil && self.ID == user.ID, err
}

func (g giteaForge) PutComment(ctx context.Context, number, id int64, body string) (Comment, error) {
	var stored *gitea.Comment
	var err error
	if client := g.api(ctx); id == 0 {
		stored, _, err = client.CreateIssueComment(g.owner, g.repo, number, gitea.CreateIssueCommentOption{Body: body})
	} else {
		stored, _, err = client.EditIssueComment(g.owner, g.repo, id, gitea.EditIssueCommentOption{Body: body})
	}
	if err != nil {
		return Comment{}, err
	}
	return giteaComment(stored), nil
}

func (g giteaForge) SetStatus(ctx context.Context, status Status) error {
	_, _, err := g.api(ctx).CreateStatus(g.owner, g.repo, status.Commit, gitea.CreateStatusOption{
		State: gitea.StatusState(stateOrError(status.State)), Context: status.Name, Description: status.Description,
		TargetURL: status.Link,
	})
	return err
}

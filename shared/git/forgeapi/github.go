package forgeapi

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
)

type gitHub struct {
	api              *github.Client
	owner, repo, app string
	// These are for the one question that only GraphQL answers.
	http            *http.Client
	graphURL, token string
}

func newGitHub(forge address.Forge, token string, client *http.Client) (Client, error) {
	g, base := gitHub{app: forge.App.ID, http: client, token: token}, forge.APIURL+"/"
	g.graphURL = strings.TrimSuffix(forge.APIURL, "/v3") + "/graphql"
	g.owner, g.repo, _ = strings.Cut(forge.Repository, "/")
	var err error
	g.api, err = github.NewClient(github.WithHTTPClient(client), github.WithAuthToken(token),
		github.WithURLs(&base, &base), github.WithDisableRateLimitCheck())
	return g, err
}

func fromGitHub(p *github.PullRequest) PullRequest {
	return PullRequest{
		Number: int64(p.GetNumber()), UpdatedAt: p.GetUpdatedAt().Time, MergedAt: p.GetMergedAt().Time,
		MergeCommit: p.GetMergeCommitSHA(),
		ForgeView: api.ForgeView{
			URL: p.GetHTMLURL(), Title: p.GetTitle(), Author: p.GetUser().GetLogin(), Base: p.GetBase().GetRef(),
			Head: p.GetHead().GetSHA(), Closed: p.GetState() != "open",
			Fork: p.GetHead().GetRepo() == nil || p.GetHead().GetRepo().GetID() != p.GetBase().GetRepo().GetID(),
		},
	}.tidy()
}

func gitHubUser(user *github.User) User { return User{ID: user.GetID(), Name: user.GetLogin()} }

func gitHubComment(c *github.IssueComment) Comment {
	comment := Comment{
		ID: c.GetID(), Author: gitHubUser(c.GetUser()), Body: c.GetBody(), Updated: c.GetUpdatedAt().Time,
		Created: c.GetCreatedAt().Time,
	}
	if app := c.PerformedViaGithubApp; app != nil {
		comment.Author.App = [2]string{strconv.FormatInt(app.GetID(), 10), app.GetClientID()}
	}
	return comment
}

func (g gitHub) Recent(ctx context.Context) (recent []PullRequest, _ error) {
	page, _, err := g.api.PullRequests.List(ctx, g.owner, g.repo, &github.PullRequestListOptions{
		State: "open", Sort: "updated", Direction: "desc", ListOptions: github.ListOptions{PerPage: pageSize},
	})
	for _, p := range page {
		recent = append(recent, fromGitHub(p))
	}
	return recent, err
}

func (g gitHub) Get(ctx context.Context, number int64) (PullRequest, error) {
	p, _, err := g.api.PullRequests.Get(ctx, g.owner, g.repo, int(number))
	return fromGitHub(p), err
}

func (g gitHub) Comments(ctx context.Context, number int64) ([]Comment, error) {
	return allPages("comments", func(page int) (comments []Comment, next int, _ error) {
		listed, response, err := g.api.Issues.ListComments(ctx, g.owner, g.repo, int(number),
			&github.IssueListCommentsOptions{ListOptions: github.ListOptions{Page: page, PerPage: pageSize}})
		if err != nil {
			return nil, 0, err
		}
		for _, c := range listed {
			comments = append(comments, gitHubComment(c))
		}
		return comments, response.NextPage, nil
	})
}

func (g gitHub) Reviews(ctx context.Context, number int64) ([]Review, error) {
	return allPages("reviews", func(page int) (reviews []Review, next int, _ error) {
		listed, response, err := g.api.PullRequests.ListReviews(ctx, g.owner, g.repo, int(number),
			&github.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		for _, r := range listed {
			if state := r.GetState(); state != "COMMENTED" && state != "PENDING" {
				reviews = append(reviews, Review{
					Author: gitHubUser(r.GetUser()), Approves: state == "APPROVED",
					Objects: state == "CHANGES_REQUESTED", Commit: r.GetCommitID(), Time: r.GetSubmittedAt().Time,
				})
			}
		}
		return reviews, response.NextPage, nil
	})
}

func (g gitHub) MayWrite(ctx context.Context, user User) (bool, error) {
	level, _, err := g.api.Repositories.GetPermissionLevel(ctx, g.owner, g.repo, user.Name)
	if Answered(err, http.StatusNotFound) {
		return false, nil
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", err
}

func (g gitHub) IsSelf(ctx context.Context, user User) (bool, error) {
	if g.app != "" {
		return slices.Contains(user.App[:], g.app), nil
	}
	self, _, err := g.api.Users.Get(ctx, "")
	return err == nil && self.GetID() == user.ID, err
}

func (g gitHub) PutComment(ctx context.Context, number, id int64, body string) (Comment, error) {
	var stored *github.IssueComment
	var err error
	if request := (github.IssueCommentRequest{Body: body}); id == 0 {
		stored, _, err = g.api.Issues.CreateComment(ctx, g.owner, g.repo, int(number), request)
	} else {
		stored, _, err = g.api.Issues.UpdateComment(ctx, g.owner, g.repo, id, request)
	}
	if err != nil {
		return Comment{}, err
	}
	return gitHubComment(stored), nil
}

func (g gitHub) SetStatus(ctx context.Context, status Status) error {
	request := github.RepoStatus{State: new(stateOrError(status.State)), Context: &status.Name}
	if request.Description = &status.Description; status.Link != "" {
		request.TargetURL = &status.Link
	}
	_, _, err := g.api.Repositories.CreateStatus(ctx, g.owner, g.repo, status.Commit, request)
	return err
}

// stateOrError is for the forges that have no state for work that was given up.
func stateOrError(state api.CheckState) string {
	if state == api.CheckCancelled {
		return "error"
	}
	return string(state)
}

package forges

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"code.gitea.io/sdk/gitea"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

const owner, repoName = "acme", "infra"

// Gitea is the real thing.
type Gitea struct {
	server *gitserver.Gitea
	t      testing.TB
	clone  *gitserver.Repo
	token  string
	// branches are those of the pull requests.
	branches map[int64]string
}

// NewGitea starts a server with the accounts and an empty repository.
func NewGitea(t testing.TB) *Gitea {
	g := &Gitea{server: gitserver.NewGitea(t), t: t, clone: gitserver.NewRepo(t), branches: map[int64]string{}}
	_, _, err := g.as(owner).CreateRepo(gitea.CreateRepoOption{Name: repoName, Private: true, DefaultBranch: "main"})
	require.NoError(t, err)
	for user, access := range map[string]gitea.AccessMode{
		Bot: gitea.AccessModeAdmin, Author: gitea.AccessModeWrite, Reviewer: gitea.AccessModeWrite,
		Reader: gitea.AccessModeRead,
	} {
		g.server.AddUser(user)
		_, err := g.as(owner).AddCollaborator(owner, repoName, user, gitea.AddCollaboratorOption{Permission: &access})
		require.NoError(t, err)
	}
	token, _, err := g.as(Bot).CreateAccessToken(gitea.CreateAccessTokenOption{Name: "magos",
		Scopes: []gitea.AccessTokenScope{
			"write:repository", "write:issue", "read:user",
		}})
	require.NoError(t, err)
	g.token = token.Token
	return g
}

func (g *Gitea) as(user string) *gitea.Client {
	client, err := gitea.NewClient(g.server.URL, gitea.SetBasicAuth(user, g.server.Password), gitea.SetGiteaVersion(""))
	require.NoError(g.t, err)
	return client
}

func (g *Gitea) origin(user string) string {
	return strings.Replace(g.server.URL, "//", "//"+url.UserPassword(user, g.server.Password).String()+"@", 1) +
		"/" + user + "/" + repoName + ".git"
}

// RepoURL implements Forge.
func (g *Gitea) RepoURL() string { return g.server.URL + "/acme/infra.git" }

// Secret implements Forge.
func (g *Gitea) Secret() map[string]string {
	return map[string]string{"url": g.server.URL, "type": "gitea", "token": g.token}
}

// SendHooksTo implements Forge.
func (g *Gitea) SendHooksTo(url string) { g.SendSignedHooksTo(url, HookSecret) }

// SendSignedHooksTo is SendHooksTo with another secret.
func (g *Gitea) SendSignedHooksTo(url, secret string) {
	g.server.Post("/repos/acme/infra/hooks", fields{
		"type": "gitea", "active": true, "events": []string{"push", "pull_request"},
		"config": fields{"url": url, "content_type": "json", "secret": secret},
	})
}

// Push implements Forge.
func (g *Gitea) Push(branch string, files map[string]string) string {
	commit, user := commitOn(g.clone, branch, files), owner
	if branch == "forked" {
		user = Reader
	}
	g.clone.Git("push", "--quiet", g.origin(user), branch)
	return commit
}

// Checkout returns the folder of a clone from which the author can push.
func (g *Gitea) Checkout() string {
	dir := g.t.TempDir()
	login := base64.StdEncoding.EncodeToString([]byte(Author + ":" + g.server.Password))
	output, err := exec.Command("git", "clone", "-c", "http.extraHeader=Authorization: Basic "+login,
		"-c", "user.name="+Author, "-c", "user.email=author@example.com", g.RepoURL(), dir).CombinedOutput()
	require.NoError(g.t, err, "%s", output)
	return dir
}

// Fetch learns of a branch that was pushed from a Checkout.
func (g *Gitea) Fetch(branch string) {
	g.clone.Git("fetch", "--quiet", g.origin(owner), branch+":"+branch)
}

func (g *Gitea) open(user, head, base string) (number int64) {
	// Gitea learns of a new branch a moment after the push.
	require.EventuallyWithT(g.t, func(t *assert.CollectT) {
		opened, _, err := g.as(user).CreatePullRequest(owner, repoName,
			gitea.CreatePullRequestOption{Head: head, Base: base, Title: head})
		require.NoError(t, err)
		number = opened.Index
	}, time.Minute, 200*time.Millisecond)
	g.branches[number] = strings.TrimPrefix(head, Reader+":")
	return number
}

// Open implements Forge.
func (g *Gitea) Open(branch string) int64 { return g.OpenOnto(branch, "main") }

// OpenOnto implements Forge.
func (g *Gitea) OpenOnto(branch, base string) int64 { return g.open(Author, branch, base) }

// Retarget implements Forge.
func (g *Gitea) Retarget(number int64, base string) {
	_, _, err := g.as(owner).EditPullRequest(owner, repoName, number, gitea.EditPullRequestOption{Base: base})
	require.NoError(g.t, err)
}

// Fork implements Forge.
func (g *Gitea) Fork(files map[string]string) (number int64, branch, commit string) {
	_, _, err := g.as(Reader).CreateFork(owner, repoName, gitea.CreateForkOption{})
	require.NoError(g.t, err)
	commit = g.Push("forked", files)
	return g.open(Reader, Reader+":forked", "main"), "forked", commit
}

// Say implements Forge.
func (g *Gitea) Say(number int64, user, text string) {
	_, _, err := g.as(user).CreateIssueComment(owner, repoName, number, gitea.CreateIssueCommentOption{Body: text})
	require.NoError(g.t, err)
}

// Approve implements Forge. Gitea refuses the author's approval.
func (g *Gitea) Approve(number int64, user string) {
	_, _, err := g.as(user).CreatePullReview(owner, repoName, number, gitea.CreatePullReviewOptions{
		State: gitea.ReviewStateApproved, CommitID: g.clone.Git("rev-parse", g.branches[number]),
	})
	require.Equal(g.t, user == Author, err != nil, "%v", err)
}

// RequestChanges implements Forge.
func (g *Gitea) RequestChanges(number int64, user string) {
	_, _, err := g.as(user).CreatePullReview(owner, repoName, number, gitea.CreatePullReviewOptions{
		State: gitea.ReviewStateRequestChanges, Body: "Not yet.",
		CommitID: g.clone.Git("rev-parse", g.branches[number]),
	})
	require.NoError(g.t, err)
}

// Dismiss implements Forge.
func (g *Gitea) Dismiss(number int64, user string) {
	reviews, _, err := g.as(owner).ListPullReviews(owner, repoName, number, gitea.ListPullReviewsOptions{})
	require.NoError(g.t, err)
	for _, review := range reviews {
		if review.Reviewer.UserName == user {
			_, err := g.as(owner).DismissPullReview(owner, repoName, number, review.ID,
				gitea.DismissPullReviewOptions{Message: "no"})
			require.NoError(g.t, err)
		}
	}
}

// Merge implements Forge, by a squash.
func (g *Gitea) Merge(number int64) (commit string) { return g.merge(number, gitea.MergeStyleSquash) }

// Rebase merges by putting each commit onto the base.
func (g *Gitea) Rebase(number int64) (commit string) { return g.merge(number, gitea.MergeStyleRebase) }

// merge tries again, since Gitea refuses while it is checking for conflicts.
func (g *Gitea) merge(number int64, style gitea.MergeStyle) (commit string) {
	require.Eventually(g.t, func() bool {
		merged, _, _ := g.as(Reviewer).MergePullRequest(owner, repoName, number,
			gitea.MergePullRequestOption{Style: style})
		return merged
	}, 2*time.Minute, 300*time.Millisecond, "the merge")
	g.clone.Git("pull", "--quiet", "--ff-only", g.origin(owner), "main")
	return g.clone.Git("rev-parse", "HEAD")
}

// Close implements Forge.
func (g *Gitea) Close(number int64) {
	_, _, err := g.as(owner).EditPullRequest(owner, repoName, number,
		gitea.EditPullRequestOption{State: new(gitea.StateClosed)})
	require.NoError(g.t, err)
}

// Delete implements Forge.
func (g *Gitea) Delete(number int64) {
	_, err := g.as(owner).DeleteIssue(owner, repoName, number)
	require.NoError(g.t, err)
}

// Comments implements Forge.
func (g *Gitea) Comments(number int64) (own []Comment) {
	comments, _, err := g.as(owner).ListIssueComments(owner, repoName, number, gitea.ListIssueCommentOptions{})
	require.NoError(g.t, err)
	for _, c := range comments {
		if c.Poster.UserName == Bot {
			own = append(own, Comment{c.ID, c.Body})
		}
	}
	return own
}

// Status implements Forge.
func (g *Gitea) Status(commit string) string {
	previews, applies := g.statuses(commit)
	return cmp.Or(previews, applies)
}

// ApplyStatus implements Forge.
func (g *Gitea) ApplyStatus(commit string) string {
	_, applies := g.statuses(commit)
	return applies
}

func (g *Gitea) statuses(commit string) (previews, applies string) {
	combined, _, err := g.as(owner).GetCombinedStatus(owner, repoName, commit)
	require.NoError(g.t, err)
	for _, status := range combined.Statuses {
		if strings.HasSuffix(status.Context, "/apply") {
			applies = string(status.State)
		} else if status.Context != CI {
			require.Empty(g.t, previews)
			previews = string(status.State)
		}
	}
	return previews, applies
}

// Render is the HTML that Gitea shows for a comment.
func (g *Gitea) Render(markdown string) string {
	return g.server.Post("/markdown", fields{"Text": markdown, "Mode": "comment", "Context": "/acme/infra"})
}

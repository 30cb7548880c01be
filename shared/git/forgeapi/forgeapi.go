// Package forgeapi reads pull requests and reports on them, through the clients of GitHub, GitLab and Gitea.
package forgeapi

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/githubapp"
)

// Limits.
const (
	// CallTimeout bounds one request.
	CallTimeout = 20 * time.Second
	// MaxCommentBytes is below the smallest of the forges' limits, which is GitHub's.
	MaxCommentBytes = 65_000

	pageSize = 100
	// maxPages bounds the comments and the reviews of one pull request.
	maxPages = 50
)

// PullRequest is one as the forge has it now.
type PullRequest struct {
	api.ForgeView
	Number    int64
	UpdatedAt time.Time
	// MergedAt is zero unless it has been merged.
	MergedAt    time.Time
	MergeCommit string
	// Pipeline is the one that GitLab shows for it. PipelineUnknown is true in a list, which does not say.
	Pipeline        int64
	PipelineUnknown bool
}

// User is an account on the forge. For a GitHub App, App holds its ID and its client ID.
type User struct {
	ID   int64
	Name string
	App  [2]string
}

// Comment is one of a pull request's conversation.
type Comment struct {
	ID     int64
	Author User
	Body   string
	// Updated is later than Created once it has been edited.
	Created, Updated time.Time
}

// Review is a verdict. One that neither approves nor objects has been dismissed.
type Review struct {
	Author            User
	Approves, Objects bool
	// Commit is the head that it was given for.
	Commit string
	Time   time.Time
}

// Status is a commit status.
type Status struct {
	api.Check
	Name, Link string
	// Number is its pull request's.
	Number int64
}

// Client works on one repository. It repeats no request, and its errors show nothing of an answer's body.
type Client interface {
	// Recent lists a page of the open pull requests, those last updated first.
	Recent(ctx context.Context) ([]PullRequest, error)
	Get(ctx context.Context, number int64) (PullRequest, error)
	// Comments and Reviews come oldest first.
	Comments(ctx context.Context, number int64) ([]Comment, error)
	Reviews(ctx context.Context, number int64) ([]Review, error)
	// Obstacle says why the forge would not merge a pull request, apart from the product's own statuses, or is empty.
	Obstacle(ctx context.Context, number int64) (string, error)
	MayWrite(ctx context.Context, user User) (bool, error)
	// IsSelf reports the account that the client acts as.
	IsSelf(ctx context.Context, user User) (bool, error)
	// PutComment creates a comment when id is zero.
	PutComment(ctx context.Context, number, id int64, body string) (Comment, error)
	SetStatus(ctx context.Context, status Status) error
}

// Open returns the client of a forge's type.
func Open(ctx context.Context, forge address.Forge) (Client, error) {
	credentials, err := githubapp.ExchangeForPullRequests(ctx, forge.Credentials)
	if err != nil {
		return nil, err
	}
	client, err := newHTTPClient(forge)
	if err != nil {
		return nil, err
	}
	switch forge.Type {
	case "github":
		return newGitHub(forge, credentials.Password, client)
	case "gitlab":
		return newGitLab(forge, client)
	default:
		return newGitea(forge, client), nil
	}
}

// allPages follows next, which is zero on the last page.
func allPages[T any](what string, get func(page int) (items []T, next int, _ error)) (all []T, _ error) {
	for page, count := 1, 0; page != 0; count++ {
		if count == maxPages {
			return nil, fmt.Errorf("the pull request has more than %d pages of %s: open a new one", maxPages, what)
		}
		items, next, err := get(page)
		if err != nil {
			return nil, err
		}
		all, page = append(all, items...), next
	}
	return all, nil
}

func timeOf(moment *time.Time) time.Time { return *cmp.Or(moment, &time.Time{}) }

// tidy bounds what will be stored of a pull request.
func (p PullRequest) tidy() PullRequest {
	p.Title, p.Updated = fmt.Sprintf("%.200s", p.Title), p.UpdatedAt.UTC().Format(time.RFC3339Nano)
	if !strings.HasPrefix(p.URL, "https://") && !strings.HasPrefix(p.URL, "http://") {
		p.URL = ""
	}
	return p
}

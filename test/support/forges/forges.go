// Package forges gives tests a private repository with pull requests: on a real Gitea, or on strict local servers that
// follow the documented behaviour of GitHub and GitLab.
package forges

import (
	"maps"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

// The accounts. All but Reader may write.
const (
	Author   = "author"
	Reviewer = "reviewer"
	Reader   = "reader"
	// Bot is the product's.
	Bot = "bot"
	// CI names the check that SetCI sets.
	CI = "ci"
	// HookSecret signs the webhooks.
	HookSecret = "the hook's secret"
)

// Comment is one of the Bot's.
type Comment struct {
	ID   int64
	Body string
}

// Forge is what people do, and see, on a forge. Each pull request is Author's, and onto main by default.
type Forge interface {
	RepoURL() string
	// Secret is the data of the forge Secret.
	Secret() map[string]string
	// SendHooksTo has every later change announced.
	SendHooksTo(url string)
	// Push commits files on a branch, which begins at main. An empty text removes a file.
	Push(branch string, files map[string]string) (commit string)
	// Rewrite is a force-push: the branch begins at main again.
	Rewrite(branch string, files map[string]string) (commit string)
	Open(branch string) int64
	OpenOnto(branch, base string) int64
	Retarget(number int64, base string)
	// Fork opens a pull request of Reader's from another repository. Push to the branch that it returns.
	Fork(files map[string]string) (number int64, branch, commit string)
	Say(number int64, user, text string)
	// SayAndEdit leaves a comment that has been edited to say this.
	SayAndEdit(number int64, user, text string)
	Approve(number int64, user string)
	RequestChanges(number int64, user string)
	Dismiss(number int64, user string)
	Merge(number int64) (commit string)
	Close(number int64)
	// Delete leaves no trace of a pull request.
	Delete(number int64)
	Comments(number int64) []Comment
	// Status is that of the commit's previews or, if it has none, of its applies: pending, success, failure or error.
	// It is empty when there is none.
	Status(commit string) string
	// ApplyStatus is that of the applies, on a commit that has been previewed.
	ApplyStatus(commit string) string
	// Require keeps pull requests from main until these checks have passed.
	Require(checks ...string)
	// SetCI gives the check CI of a pull request's head the state success or failure.
	SetCI(number int64, commit, state string)
}

// commitOn leaves the clone on main.
func commitOn(repo *gitserver.Repo, branch string, files map[string]string) string {
	switch {
	case branch == "main":
	case repo.Git("branch", "--list", branch) == "":
		repo.Git("switch", "--quiet", "--create", branch)
	default:
		repo.Git("switch", "--quiet", branch)
	}
	files = maps.Clone(files)
	for name, text := range files {
		if text == "" {
			repo.Git("rm", "--quiet", "-r", name)
			delete(files, name)
		}
	}
	commit := repo.Commit(files)
	repo.Git("switch", "--quiet", "main")
	return commit
}

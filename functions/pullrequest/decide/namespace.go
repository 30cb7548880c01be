package decide

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// BranchPrefix begins the ref of a branch.
const BranchPrefix = "refs/heads/"

// Namespace is all in one namespace that a pull request could affect.
type Namespace struct {
	Name     string
	Projects map[string]*api.Project
	// Workspaces are in the order of their names.
	Workspaces []api.Workspace
	Sources    []*workspacesync.Source
	// Secrets are those for repositories and forges.
	Secrets []corev1.Secret
	// repositories remembers RepositoryOf.
	repositories sync.Map
}

// Workspace returns nil for one that does not exist.
func (n *Namespace) Workspace(name string) *api.Workspace {
	at, found := slices.BinarySearchFunc(n.Workspaces, name, func(ws api.Workspace, name string) int {
		return cmp.Compare(ws.Name, name)
	})
	if !found {
		return nil
	}
	return &n.Workspaces[at]
}

// Rules are nil for a Project that has no previews.
func (n *Namespace) Rules(project string) *api.PullRequests {
	if found := n.Projects[project]; found != nil && found.DeletionTimestamp == nil {
		return found.Spec.PullRequests
	}
	return nil
}

// ApprovesByReview reports whether a review could release the plan of any of these.
func (n *Namespace) ApprovesByReview(previews []*api.Preview) bool {
	return slices.ContainsFunc(previews,
		func(preview *api.Preview) bool { return n.Rules(preview.Spec.Project).ApprovesByReview() })
}

// UsesReviews is ApprovesByReview, or the same for a "magos apply".
func (n *Namespace) UsesReviews(previews []*api.Preview) bool {
	return slices.ContainsFunc(previews,
		func(preview *api.Preview) bool { return n.Rules(preview.Spec.Project).UsesReviews() })
}

// RepositoryOf is the same for all addresses that lead to one repository of one forge.
func (n *Namespace) RepositoryOf(repoURL string) string {
	if key, known := n.repositories.Load(repoURL); known {
		return key.(string)
	}
	key := address.Label(repoURL)
	if forge, _ := address.ForgeOf(n.Secrets, repoURL); forge != nil { // Whoever calls the forge reports a fault.
		key = shorthash.Of(forge.APIURL, strings.ToLower(forge.Repository))
	}
	n.repositories.Store(repoURL, key)
	return key
}

// HasForge includes a forge Secret that cannot be used, whose fault must be shown.
func (n *Namespace) HasForge(repoURL string) bool {
	forge, err := address.ForgeOf(n.Secrets, repoURL)
	return forge != nil || err != nil
}

// Revision is a branch, a tag or a commit of a repository.
type Revision struct{ RepoURL, Name string }

func revisionOf(source api.Source) Revision { return Revision{source.RepoURL, source.TargetRevision} }

// Followed lists what the Workspaces and the sources with previews follow.
func (n *Namespace) Followed() (all []Revision) {
	for _, ws := range n.Workspaces {
		if ws.Spec.Source.RepoURL != "" && n.Rules(ws.Spec.ProjectRef.Name) != nil {
			all = append(all, revisionOf(ws.Spec.Source))
		}
	}
	for _, source := range n.Sources {
		if n.Rules(source.Project()) != nil {
			all = append(all, Revision{source.RepoURL, source.Revision})
		}
	}
	return all
}

// DefaultBase is the full name of the pull request's base if HEAD names it, and otherwise empty.
func DefaultBase(pr *api.PullRequest) string {
	if !pr.Status.BaseIsDefault {
		return ""
	}
	return BranchPrefix + pr.Status.Base
}

// mergeMoves reports whether a merge of the pull request would move that revision.
func (n *Namespace) mergeMoves(revision Revision, pr *api.PullRequest) bool {
	namesBase := address.SameRevision(revision.Name, BranchPrefix+pr.Status.Base, DefaultBase(pr))
	return namesBase && revision.RepoURL != "" && n.RepositoryOf(revision.RepoURL) == n.RepositoryOf(pr.Spec.RepoURL)
}

// FollowsBase reports whether anything with previews follows the pull request's base.
func (n *Namespace) FollowsBase(pr *api.PullRequest) bool {
	return slices.ContainsFunc(n.Followed(), func(revision Revision) bool { return n.mergeMoves(revision, pr) })
}

// NeedsNoPreviews reports an unmerged pull request that has been closed, or whose base nothing follows any more.
// One that holds a Workspace is kept, since that may be created again.
func (n *Namespace) NeedsNoPreviews(pr *api.PullRequest) bool {
	isAbandoned := pr.Status.BaseCommit != "" && len(pr.Status.Followers) == 0 && !n.FollowsBase(pr)
	return pr.Status.Head != "" && (pr.Status.Closed || isAbandoned)
}

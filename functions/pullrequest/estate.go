package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const branchPrefix = "refs/heads/"

// estate is all in one namespace that a pull request could affect.
type estate struct {
	namespace  string
	reader     *kube.Memo
	projects   map[string]*api.Project
	workspaces []api.Workspace
	sources    []*workspacesync.Source
	secrets    []corev1.Secret
	// repositories remembers repositoryOf.
	repositories sync.Map
}

func readEstate(ctx context.Context, client kube.Client, namespace string) (e *estate, err error) {
	e = &estate{
		namespace: namespace, reader: kube.NewMemo(client), projects: map[string]*api.Project{},
	}
	query := kube.Query{Namespace: namespace}
	var projects api.ProjectList
	if err := client.List(ctx, query, &projects); err != nil {
		return nil, err
	}
	for i, project := range projects.Items {
		e.projects[project.Name] = &projects.Items[i]
	}
	if e.sources, err = workspacesync.List(ctx, client, query); err != nil {
		return nil, err
	}
	if e.secrets, err = address.ListSecrets(ctx, e.reader, namespace); err != nil {
		return nil, err
	}
	return e, kube.EachWorkspacePage(ctx, client, query, func(page []api.Workspace) error {
		e.workspaces = append(e.workspaces, page...)
		return nil
	})
}

// workspaceNamed returns nil for one that does not exist. The API server lists them by name.
func (e *estate) workspaceNamed(name string) *api.Workspace {
	at, found := slices.BinarySearchFunc(e.workspaces, name, func(ws api.Workspace, name string) int {
		return cmp.Compare(ws.Name, name)
	})
	if !found {
		return nil
	}
	return &e.workspaces[at]
}

// rules are nil for a Project that has no previews.
func (e *estate) rules(project string) *api.PullRequests {
	if found := e.projects[project]; found != nil && found.DeletionTimestamp == nil {
		return found.Spec.PullRequests
	}
	return nil
}

// repositoryOf is the same for all addresses that lead to one repository of one forge.
func (e *estate) repositoryOf(repoURL string) string {
	if key, known := e.repositories.Load(repoURL); known {
		return key.(string)
	}
	key := address.Label(repoURL)
	if forge, _ := address.ForgeOf(e.secrets, repoURL); forge != nil { // Whoever calls the forge reports a fault.
		key = shorthash.Of(forge.APIURL, strings.ToLower(forge.Repository))
	}
	e.repositories.Store(repoURL, key)
	return key
}

// follower is a repository and a revision that something with previews follows.
type follower struct{ repoURL, revision string }

func (e *estate) followers() (all []follower) {
	for _, ws := range e.workspaces {
		if source := ws.Spec.Source; source.RepoURL != "" && e.rules(ws.Spec.ProjectRef.Name) != nil {
			all = append(all, follower{source.RepoURL, source.TargetRevision})
		}
	}
	for _, source := range e.sources {
		if e.rules(source.Project()) != nil {
			all = append(all, follower{source.RepoURL, source.Revision})
		}
	}
	return all
}

// follows reports whether a merge of the pull request would move that revision.
func (e *estate) follows(f follower, pr *api.PullRequest) bool {
	movesRevision := slices.Contains(address.RefNames(f.revision), branchPrefix+pr.Status.Base) ||
		(f.revision == "HEAD" && pr.Status.BaseIsDefault)
	return f.repoURL != "" && movesRevision && e.repositoryOf(f.repoURL) == e.repositoryOf(pr.Spec.RepoURL)
}

func (e *estate) isFollowed(pr *api.PullRequest) bool {
	return slices.ContainsFunc(e.followers(), func(f follower) bool { return e.follows(f, pr) })
}

func (h handler) remoteOf(e *estate, repoURL string) (remote.Remote, error) {
	return remote.New(h.env.Client, e.namespace, repoURL, address.ChooseSecret(e.secrets, repoURL),
		h.env.Settings.LocalRepositories)
}

func (h handler) refsOf(ctx context.Context, e *estate, repoURL string) (address.Refs, string, error) {
	origin, err := h.remoteOf(e, repoURL)
	if err != nil {
		return nil, "", err
	}
	return h.outside.Refs(ctx, origin)
}

var errNoForge = errors.New("no forge Secret covers the repository")

func (h handler) forgeOf(ctx context.Context, e *estate, repoURL string) (forgeapi.Client, error) {
	forge, err := address.ForgeOf(e.secrets, repoURL)
	if forge == nil {
		return nil, cmp.Or(err, errNoForge)
	}
	return h.outside.Forge(ctx, *forge)
}

package pullrequest

import (
	"cmp"
	"context"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// namespaceSnapshot is a namespace as it was read once, and the forges and repositories that its Secrets open.
type namespaceSnapshot struct {
	*decide.Namespace
	// reader asks each further question once.
	reader  *kube.Memo
	env     host.Env
	outside Outside
	// ledger says what follows a pull request. It is nil where nothing applies before its merge.
	ledger *following.Ledger
}

// readNamespace returns nil for one that is not managed.
func (h handler) readNamespace(ctx context.Context, name string) (*namespaceSnapshot, error) {
	if managed, err := h.env.Manages(ctx, name); !managed {
		return nil, err
	}
	var projects api.ProjectList
	if err := h.env.Client.List(ctx, kube.Query{Namespace: name}, &projects); err != nil {
		return nil, err
	}
	return h.readNamespaceOf(ctx, name, projects.Items)
}

func (h handler) readNamespaceOf(
	ctx context.Context, name string, projects []api.Project,
) (_ *namespaceSnapshot, err error) {
	client, query := h.env.Client, kube.Query{Namespace: name}
	ns := &namespaceSnapshot{
		Namespace: &decide.Namespace{Name: name, Projects: map[string]*api.Project{}},
		reader:    kube.NewMemo(client), env: h.env, outside: h.outside,
	}
	for i, project := range projects {
		ns.Projects[project.Name] = &projects[i]
	}
	if ns.Sources, err = workspacesync.List(ctx, client, query); err != nil {
		return nil, err
	}
	if ns.Secrets, err = address.ListSecrets(ctx, ns.reader, name); err != nil {
		return nil, err
	}
	if err := kube.EachWorkspacePage(ctx, client, query, func(page []api.Workspace) error {
		ns.Workspaces = append(ns.Workspaces, page...)
		return nil
	}); err != nil {
		return nil, err
	}
	if ns.AppliesBeforeMerge() {
		if ns.ledger, err = following.Read(ctx, client, name); err != nil {
			return nil, err
		}
	}
	return ns, nil
}

func (ns *namespaceSnapshot) hasSecret(ctx context.Context, name string) (bool, error) {
	found, err := kube.FindMetadata(ctx, ns.reader, api.KindSecret, ns.Name, name)
	return found != nil, err
}

func (ns *namespaceSnapshot) remoteOf(repoURL string) (remote.Remote, error) {
	return remote.New(ns.env.Client, ns.Name, repoURL, address.ChooseSecret(ns.Secrets, repoURL),
		ns.env.Settings.LocalRepositories)
}

func (ns *namespaceSnapshot) refsOf(ctx context.Context, repoURL string) (address.Refs, string, error) {
	repository, err := ns.remoteOf(repoURL)
	if err != nil {
		return nil, "", err
	}
	return ns.outside.Refs(ctx, repository)
}

func (ns *namespaceSnapshot) forgeOf(ctx context.Context, repoURL string) (forgeapi.Client, error) {
	forge, err := address.ForgeOf(ns.Secrets, repoURL)
	if forge == nil {
		return nil, cmp.Or(err, decide.ErrNoForge)
	}
	return ns.outside.Forge(ctx, *forge)
}

package reftracker

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
)

// group is the Workspaces that one look-up serves.
type group struct {
	// remotes are the spellings of the repository that they use. Any that works will do.
	remotes    []remote.Remote
	workspaces []*api.Workspace
}

func (g *group) host() string { return g.remotes[0].URL.HostPort() }

// access is equal for remotes that git would answer alike, so no Workspace learns through another's credentials.
type access struct {
	repository, scheme, hostPort, user, password string
	credentials                                  address.Credentials
	// pinnedIn is the namespace whose pinned host key is checked.
	pinnedIn string
}

func accessOf(remote remote.Remote) access {
	a := access{
		repository: remote.URL.Key(), scheme: remote.URL.Scheme, hostPort: remote.URL.HostPort(),
		credentials: remote.Credentials,
	}
	a.user, a.password = remote.URL.UserInfo()
	a.credentials.URL.Path = ""
	if remote.URL.IsSSH() && remote.Credentials.KnownHosts == "" {
		a.pinnedIn = remote.HostKeys.Namespace
	}
	return a
}

// groupByAccess reads each namespace's repository Secrets once.
func (t *Tracker) groupByAccess(ctx context.Context, workspaces []*api.Workspace) ([]*group, error) {
	type source struct{ namespace, repoURL string }
	var (
		groups   []*group
		secrets  = map[string][]corev1.Secret{}
		bySource = map[source]*group{}
		byAccess = map[access]*group{}
	)
	for _, ws := range workspaces {
		from := source{ws.Namespace, ws.Spec.Source.RepoURL}
		if g, ok := bySource[from]; ok {
			g.workspaces = append(g.workspaces, ws)
			continue
		}
		if _, listed := secrets[ws.Namespace]; !listed {
			var err error
			if secrets[ws.Namespace], err = address.ListSecrets(ctx, t.env.Client, ws.Namespace); err != nil {
				return nil, err
			}
		}
		secret := address.ChooseSecret(secrets[ws.Namespace], from.repoURL)
		origin, err := remote.New(t.env.Client, ws.Namespace, from.repoURL, secret, t.env.Settings.LocalRepositories)
		if err != nil {
			continue // An address that cannot be read fails the Workspace's own run, which says why.
		}
		g := byAccess[accessOf(origin)]
		if g == nil {
			g = &group{}
			groups, byAccess[accessOf(origin)] = append(groups, g), g
		}
		if !slices.ContainsFunc(g.remotes, func(r remote.Remote) bool { return r.URL == origin.URL }) {
			g.remotes = append(g.remotes, origin)
		}
		g.workspaces, bySource[from] = append(g.workspaces, ws), g
	}
	return groups, nil
}

// Package remote reads git repositories: it lists their refs and fetches commits.
package remote

import (
	"context"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const secretAdvice = "add a Secret labelled " + api.LabelSecretType + "=" + api.SecretTypeRepository + " with this " +
	address.KeyRepoURL

// Remote is a repository and the means to read it.
type Remote struct {
	URL         address.URL
	Credentials address.Credentials
	HostKeys    HostKeys
	// AllowLocal lets the repository be on this machine's disk. It comes from Settings.LocalRepositories.
	AllowLocal bool
	// KeepsStoredForm has a checkout leave out Git LFS and the conversions of .gitattributes.
	KeepsStoredForm bool

	// gitProtocol is the version that a relayed git asks an SSH server for.
	gitProtocol string
}

// New returns the remote that a namespace reads with its repository or forge Secret, which may be nil.
func New(client kube.Client, namespace, repoURL string, secret *corev1.Secret, allowLocal bool) (Remote, error) {
	u, err := address.ParseURL(repoURL)
	if err != nil {
		return Remote{}, err
	}
	remote := Remote{URL: u, HostKeys: HostKeys{Client: client, Namespace: namespace}, AllowLocal: allowLocal}
	remote.Credentials, err = address.CredentialsFor(secret, u)
	remote.URL = remote.Credentials.Reach(u)
	return remote, err
}

// ListRefs asks the server for its refs.
func (r Remote) ListRefs(ctx context.Context) (address.Refs, error) {
	session, err := r.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Refs(), nil
}

// Resolve returns the full ID of the commit that a revision means now. Only an abbreviated ID needs a fetch.
func (r Remote) Resolve(ctx context.Context, revision string) (string, error) {
	session, err := r.Open(ctx)
	if err != nil {
		return "", err
	}
	defer session.Close()
	commit, err := session.refs.Resolve(revision)
	if !isAbbreviation(revision, err) {
		return commit, r.describe(ctx, err)
	}
	snapshot, err := session.snapshot(ctx, revision, noFiles, maxSnapshotBytes)
	if err != nil {
		return "", err
	}
	return snapshot.Commit, nil
}

// Snapshot fetches one revision, without its submodules. A large file is fetched when it is first read.
func (r Remote) Snapshot(ctx context.Context, revision string) (*Snapshot, error) {
	return r.snapshot(ctx, revision, smallFiles, maxSnapshotBytes)
}

func (r Remote) snapshot(ctx context.Context, revision string, filter packp.Filter, limit int64) (*Snapshot, error) {
	session, err := r.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	snapshot, err := session.snapshot(ctx, revision, filter, limit)
	if err == nil {
		snapshot.DefaultRef = defaultRefOf(session.advertised)
	}
	return snapshot, err
}

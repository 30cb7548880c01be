package workspacesync

import (
	"context"
	"io/fs"

	"github.com/magos-serverless/magos/shared/git/remote"
)

// Git reads a source's repository. A simulation puts its own in Syncer.Git.
type Git interface {
	Resolve(ctx context.Context, remote remote.Remote, revision string) (commit string, _ error)
	Snapshot(ctx context.Context, remote remote.Remote, revision string) (Snapshot, error)
}

// Snapshot is one commit.
type Snapshot struct {
	Commit string
	Files  fs.FS
	// DefaultRef is the ref that the repository's HEAD named.
	DefaultRef string
}

type realGit struct{}

func (realGit) Resolve(ctx context.Context, remote remote.Remote, revision string) (string, error) {
	return remote.Resolve(ctx, revision)
}

func (realGit) Snapshot(ctx context.Context, remote remote.Remote, revision string) (Snapshot, error) {
	files, err := remote.Snapshot(ctx, revision)
	if err != nil {
		return Snapshot{}, err
	}
	return Snapshot{files.Commit, files, files.DefaultRef}, nil
}

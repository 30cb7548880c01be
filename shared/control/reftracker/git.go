package reftracker

import (
	"context"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
)

// Git looks a repository's refs up. A simulation puts its own in Tracker.Git.
type Git interface {
	Open(ctx context.Context, remote remote.Remote) (Repository, error)
}

// Repository is one look-up.
type Repository interface {
	Refs() address.Refs
	// Trees fetches commits in one request.
	Trees(ctx context.Context, commits []string) (map[string]Tree, error)
	Close()
}

// Tree is a commit's folders.
type Tree interface {
	Digest(paths []string) (string, error)
	Describe() (subject, author string)
}

type realGit struct{}

func (realGit) Open(ctx context.Context, remote remote.Remote) (Repository, error) {
	session, err := remote.Open(ctx)
	if err != nil {
		return nil, err
	}
	return realRepository{session}, nil
}

type realRepository struct{ *remote.Session }

func (r realRepository) Trees(ctx context.Context, commits []string) (map[string]Tree, error) {
	snapshots, err := r.Outlines(ctx, commits)
	trees := make(map[string]Tree, len(snapshots))
	for commit, snapshot := range snapshots {
		trees[commit] = snapshot
	}
	return trees, err
}

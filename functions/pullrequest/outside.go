package pullrequest

import (
	"context"
	"io/fs"
	"time"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/git/remote"
)

// fetchTimeout keeps a silent git server from using up a request's time.
const fetchTimeout = 2 * time.Minute

// Outside is the forges and their repositories. A simulation has its own.
type Outside interface {
	Forge(ctx context.Context, forge address.Forge) (forgeapi.Client, error)
	// Refs also says which ref HEAD names.
	Refs(ctx context.Context, origin remote.Remote) (refs address.Refs, defaultRef string, _ error)
	// Merge returns the base, and the head merged onto it.
	Merge(ctx context.Context, origin remote.Remote, base, head string) (before, after Tree, _ error)
	Fetch(ctx context.Context, origin remote.Remote, revision string) (Tree, error)
}

// Tree is a commit's content.
type Tree interface {
	fs.FS
	Digest(paths []string) (string, error)
	Bundle(ctx context.Context) ([]byte, error)
}

type realOutside struct{}

func (realOutside) Forge(ctx context.Context, forge address.Forge) (forgeapi.Client, error) {
	return forgeapi.Open(ctx, forge)
}

func (realOutside) Refs(ctx context.Context, origin remote.Remote) (address.Refs, string, error) {
	session, err := origin.Open(ctx)
	if err != nil {
		return nil, "", err
	}
	defer session.Close()
	return session.Refs(), session.DefaultRef(), nil
}

func (realOutside) Merge(ctx context.Context, origin remote.Remote, base, head string) (_, _ Tree, _ error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	session, err := origin.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer session.Close()
	return session.Merge(ctx, base, head)
}

func (realOutside) Fetch(ctx context.Context, origin remote.Remote, revision string) (Tree, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	return origin.Snapshot(ctx, revision)
}

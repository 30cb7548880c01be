package remote

import (
	"context"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Merge returns a base commit, and a commit with the files that `git merge` of head would leave in a clone of it.
func (s *Session) Merge(ctx context.Context, base, head string) (before, merged *Snapshot, err error) {
	defer func() { err = s.remote.describe(ctx, err) }()
	ours, theirs := plumbing.NewHash(base), plumbing.NewHash(head)
	objects, history, bases, err := s.fetchToMergeBases(ctx, ours, theirs)
	if err != nil {
		return nil, nil, err
	}
	trees := newTreeLoader(objects)
	var sides []*Snapshot
	for _, id := range append([]plumbing.Hash{ours, theirs}, bases...) {
		side, err := trees.withoutLinks(id)
		if err != nil {
			return nil, nil, err
		}
		sides = append(sides, side)
	}
	var tree plumbing.Hash
	switch bases[0] {
	case ours:
		tree = sides[1].root.id
	case theirs:
		tree = sides[0].root.id
	default:
		if tree, err = mergeWithGit(ctx, history, sides); err != nil {
			return nil, nil, err
		}
	}
	author := object.Signature{Name: sides[1].author, When: time.Unix(0, 0).UTC()}
	id, err := objects.putCommit(&object.Commit{
		Author: author, Committer: author, Message: sides[1].subject, TreeHash: tree,
		ParentHashes: []plumbing.Hash{ours, theirs},
	})
	if err == nil {
		merged, err = trees.snapshot(ctx, id)
	}
	return sides[0], merged, err
}

func (s *store) putCommit(commit *object.Commit) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := commit.Encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	content, _ := encoded.Reader() // Memory cannot fail.
	return s.put(plumbing.CommitObject, encoded.Size(), content)
}

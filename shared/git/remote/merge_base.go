package remote

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// mergeDepths are the lengths of history that are fetched in turn, until two branches are seen to meet.
var mergeDepths = []int{4, 32, 256, 2048}

// fetchToMergeBase fetches both commits, and their histories down to where they parted.
func (s *Session) fetchToMergeBase(ctx context.Context, a, b plumbing.Hash) (*store, plumbing.Hash, error) {
	for _, depth := range mergeDepths {
		objects, err := s.fetch(ctx, objectRequest{[]plumbing.Hash{a, b}, depth, smallFiles}, maxSnapshotBytes)
		if err != nil {
			return nil, plumbing.ZeroHash, err
		}
		history := history{}
		for _, id := range objects.commits() {
			history[id] = &object.Commit{}
			if err := objects.decode(plumbing.CommitObject, id, history[id].Decode); err != nil {
				return nil, plumbing.ZeroHash, damaged(err)
			}
		}
		if base, known := history.mergeBase(a, b); known && base.IsZero() {
			return nil, base, fmt.Errorf("%w: the branches have no commit in common", ErrConflict)
		} else if known {
			return objects, base, nil
		}
	}
	return nil, plumbing.ZeroHash, fmt.Errorf("%w: the branches parted more than %d commits ago, so rebase the branch",
		ErrTooLarge, slices.Max(mergeDepths))
}

// history holds the commits that have been fetched.
type history map[plumbing.Hash]*object.Commit

// ancestry includes the tips, and the parents that have not been fetched.
func (h history) ancestry(tips ...plumbing.Hash) map[plumbing.Hash]bool {
	found := map[plumbing.Hash]bool{}
	for queue := slices.Clone(tips); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !found[id] {
			if found[id] = true; h[id] != nil {
				queue = append(queue, h[id].ParentHashes...)
			}
		}
	}
	return found
}

// mergeBase is known once every commit that only one side has is at hand. Of several, it takes the newest.
func (h history) mergeBase(a, b plumbing.Hash) (_ plumbing.Hash, known bool) {
	ofA, ofB := h.ancestry(a), h.ancestry(b)
	var shared []*object.Commit
	var parents []plumbing.Hash
	either := h.ancestry(a, b)
	for id := range either {
		if ofA[id] && ofB[id] && h[id] != nil {
			shared, parents = append(shared, h[id]), append(parents, h[id].ParentHashes...)
		}
	}
	older := h.ancestry(parents...)
	for id := range either {
		if h[id] == nil && !older[id] {
			return plumbing.ZeroHash, false
		}
	}
	shared = slices.DeleteFunc(shared, func(commit *object.Commit) bool { return older[commit.Hash] })
	if len(shared) == 0 {
		return plumbing.ZeroHash, true
	}
	return slices.MaxFunc(shared, func(x, y *object.Commit) int {
		return cmp.Or(x.Committer.When.Compare(y.Committer.When), bytes.Compare(x.Hash[:], y.Hash[:]))
	}).Hash, true
}

package remote

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// maxMergeBases bounds the work for branches that have been merged into each other again and again.
const maxMergeBases = 64

// mergeDepths are the lengths of history that are fetched in turn, until two branches are seen to meet.
var mergeDepths = []int{4, 32, 256, 2048}

// fetchToMergeBases fetches both commits, and as much of their histories as git needs to find where they parted.
func (s *Session) fetchToMergeBases(ctx context.Context, a, b plumbing.Hash) (*store, history, []plumbing.Hash, error) {
	for _, depth := range mergeDepths {
		objects, err := s.fetch(ctx, objectRequest{[]plumbing.Hash{a, b}, depth, smallFiles}, maxSnapshotBytes)
		if err != nil {
			return nil, nil, nil, err
		}
		fetched := history{}
		for _, id := range objects.commits() {
			var commit object.Commit
			if err := objects.decode(plumbing.CommitObject, id, commit.Decode); err != nil {
				return nil, nil, nil, damaged(err)
			}
			fetched[id] = commit.ParentHashes
		}
		switch bases, known := fetched.allBases(a, b); {
		case len(bases) > maxMergeBases:
			return nil, nil, nil, fmt.Errorf("%w: the branches have more than %d merge bases, so rebase the branch",
				ErrTooLarge, maxMergeBases)
		case known && len(bases) == 0:
			return nil, nil, nil, fmt.Errorf("%w: the branches have no commit in common", ErrConflict)
		case known:
			return objects, fetched, bases, nil
		}
	}
	return nil, nil, nil, fmt.Errorf("%w: the branches parted more than %d commits ago, so rebase the branch",
		ErrTooLarge, slices.Max(mergeDepths))
}

// history has the parents of each commit that has been fetched.
type history map[plumbing.Hash][]plumbing.Hash

// isCut reports a commit that lacks a parent. Git sees none of its parents.
func (h history) isCut(id plumbing.Hash) bool {
	isMissing := func(id plumbing.Hash) bool {
		_, fetched := h[id]
		return !fetched
	}
	return isMissing(id) || slices.ContainsFunc(h[id], isMissing)
}

// cuts is the file in which git looks for such commits.
func (h history) cuts() (lines []byte) {
	for id := range h {
		if h.isCut(id) {
			lines = fmt.Appendln(lines, id)
		}
	}
	return lines
}

func (h history) ancestry(tip plumbing.Hash) map[plumbing.Hash]bool {
	found := map[plumbing.Hash]bool{}
	for queue := []plumbing.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !found[id] {
			if found[id] = true; !h.isCut(id) {
				queue = append(queue, h[id]...)
			}
		}
	}
	return found
}

// bases are the newest commits that both have. They are known once the history that only one has is whole.
func (h history) bases(a, b plumbing.Hash) (bases []plumbing.Hash, known bool) {
	ofA, ofB := h.ancestry(a), h.ancestry(b)
	older := map[plumbing.Hash]bool{}
	for id := range h {
		switch {
		case ofA[id] != ofB[id] && h.isCut(id):
			return nil, false
		case ofA[id] && ofB[id]:
			bases = append(bases, id)
			for _, parent := range h[id] {
				older[parent] = older[parent] || !h.isCut(id)
			}
		}
	}
	return slices.DeleteFunc(bases, func(id plumbing.Hash) bool { return older[id] }), true
}

// allBases adds the bases of the bases, since git merges them first where there are several.
func (h history) allBases(a, b plumbing.Hash) (all []plumbing.Hash, known bool) {
	for tips := []plumbing.Hash{a, b}; len(tips) > 1 && len(all) <= maxMergeBases; {
		var next []plumbing.Hash
		for i, one := range tips {
			for _, other := range tips[:i] {
				bases, known := h.bases(one, other)
				if !known {
					return nil, false
				}
				next = append(next, bases...)
			}
		}
		plumbing.HashesSort(next)
		tips = slices.Compact(next)
		all = append(all, tips...)
	}
	return all, true
}

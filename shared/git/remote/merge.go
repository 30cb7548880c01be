package remote

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

const maxNamedConflicts = 10

// Merge returns a base commit, and the commit that merging head onto it would make. It follows no renames, so a file
// that one side moved and the other edited is a conflict.
func (s *Session) Merge(ctx context.Context, base, head string) (before, merged *Snapshot, err error) {
	defer func() { err = s.remote.describe(ctx, err) }()
	ours, theirs := plumbing.NewHash(base), plumbing.NewHash(head)
	objects, common, err := s.fetchToMergeBase(ctx, ours, theirs)
	if err != nil {
		return nil, nil, err
	}
	trees := newTreeLoader(objects)
	var sides [3]*Snapshot
	for i, id := range []plumbing.Hash{common, ours, theirs} {
		if sides[i], err = trees.snapshot(ctx, id); err != nil {
			return nil, nil, err
		}
	}
	m := &merger{objects: objects, read: sides[1].contentOf}
	tree, _, err := m.folders(sides[0].root, sides[1].root, sides[2].root, "")
	if err != nil {
		return nil, nil, err
	}
	if count := len(m.conflicts); count > maxNamedConflicts {
		m.conflicts = append(m.conflicts[:maxNamedConflicts], fmt.Sprint(count-maxNamedConflicts, " more"))
	}
	if len(m.conflicts) > 0 {
		return nil, nil, fmt.Errorf("%w in %s", ErrConflict, strings.Join(m.conflicts, ", "))
	}
	author := object.Signature{Name: sides[2].author, When: time.Unix(0, 0).UTC()}
	id, err := m.store((&object.Commit{
		Author: author, Committer: author, Message: sides[2].subject, TreeHash: tree,
		ParentHashes: []plumbing.Hash{ours, theirs},
	}).Encode)
	if err == nil {
		merged, err = trees.snapshot(ctx, id)
	}
	return sides[1], merged, err
}

// merger writes the merged trees and files beside those that were fetched.
type merger struct {
	objects   *store
	read      func(*entry) (*io.SectionReader, error)
	conflicts []string
}

func (m *merger) store(encode func(plumbing.EncodedObject) error) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	reader, _ := encoded.Reader() // Memory cannot fail.
	content, _ := io.ReadAll(reader)
	return m.objects.put(encoded.Type(), content)
}

func (e *entry) equals(other *entry) bool {
	return e == other || (e != nil && other != nil && e.id == other.id && e.mode == other.mode)
}

// children is empty for an entry that is absent or no folder.
func (e *entry) children() *folder {
	if e == nil || e.folder == nil {
		return &folder{}
	}
	return e.folder
}

// entries returns nil for a name that the merge removes.
func (m *merger) entries(common, ours, theirs *entry, name string) (*entry, error) {
	switch {
	case ours.equals(theirs) || common.equals(theirs):
		return ours, nil
	case common.equals(ours):
		return theirs, nil
	case (ours == nil || ours.folder != nil) && (theirs == nil || theirs.folder != nil) &&
		(common == nil || common.folder != nil || (ours != nil && theirs != nil)):
		id, count, err := m.folders(common, ours, theirs, name)
		if count == 0 {
			return nil, err
		}
		return &entry{mode: filemode.Dir, id: id}, err
	case common.isFile() && ours.isFile() && theirs.isFile():
		return m.files(common, ours, theirs, name)
	default:
		m.conflicts = append(m.conflicts, name)
		return nil, nil
	}
}

func (m *merger) folders(common, ours, theirs *entry, location string) (_ plumbing.Hash, count int, _ error) {
	var names []string
	for _, e := range slices.Concat(ours.children().entries, theirs.children().entries) {
		names = append(names, e.name)
	}
	slices.Sort(names)
	tree := &object.Tree{}
	for _, name := range slices.Compact(names) {
		merged, err := m.entries(common.children().find(name), ours.children().find(name),
			theirs.children().find(name), path.Join(location, name))
		if err != nil {
			return plumbing.ZeroHash, 0, err
		}
		if merged != nil {
			tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: merged.mode, Hash: merged.id})
		}
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	id, err := m.store(tree.Encode)
	return id, len(tree.Entries), err
}

func (m *merger) files(common, ours, theirs *entry, name string) (_ *entry, err error) {
	var texts [3][]byte
	for i, side := range []*entry{common, ours, theirs} {
		content, err := m.read(side)
		if err == nil {
			texts[i], err = io.ReadAll(io.LimitReader(content, maxMergedBytes+1))
		}
		if err != nil {
			return nil, err
		}
	}
	text, clean := mergeLines(string(texts[0]), string(texts[1]), string(texts[2]))
	if !clean || max(len(texts[0]), len(texts[1]), len(texts[2])) > maxMergedBytes { // Those were read in part.
		m.conflicts = append(m.conflicts, name)
		return nil, nil
	}
	merged := &entry{mode: ours.mode}
	if ours.mode == common.mode {
		merged.mode = theirs.mode
	}
	merged.id, err = m.objects.put(plumbing.BlobObject, []byte(text))
	return merged, err
}

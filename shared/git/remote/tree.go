package remote

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/magos-serverless/magos/shared/git/address"
)

// Limits of one commit. Trees may repeat one another, so a tiny pack can describe endless files.
const (
	maxEntries    = 500_000
	maxTreeDepth  = 100
	maxLinkLength = 4096
)

// entry is a file, a symbolic link, a submodule or a folder.
type entry struct {
	name string
	mode filemode.FileMode
	id   plumbing.Hash
	// blob is a file's content, target a link's, and folder a folder's.
	blob   plumbing.EncodedObject
	target string
	folder *folder
}

// folder is a git tree. Equal trees share one.
type folder struct {
	entries []*entry // Sorted by name.
	// count, size and hasLinks cover everything below.
	count    int
	size     int64
	hasLinks bool
}

func (f *folder) find(name string) *entry {
	if i, ok := slices.BinarySearchFunc(f.entries, name, func(e *entry, name string) int {
		return strings.Compare(e.name, name)
	}); ok {
		return f.entries[i]
	}
	return nil
}

// treeLoader turns fetched objects into folders, and refuses what could not be written to a disk safely.
type treeLoader struct {
	objects *memory.Storage
	loaded  map[plumbing.Hash]*folder
}

func newTreeLoader(objects *memory.Storage) treeLoader {
	return treeLoader{objects: objects, loaded: map[plumbing.Hash]*folder{}}
}

func (l treeLoader) snapshot(id plumbing.Hash) (*Snapshot, error) {
	commit, err := object.GetCommit(l.objects, id)
	if err != nil {
		return nil, fmt.Errorf("%w: %s is not a commit", address.ErrRevisionNotFound, id)
	}
	root, err := l.load(commit.TreeHash, 0)
	if err != nil {
		return nil, err
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(commit.Message), "\n")
	return &Snapshot{
		subject: strings.TrimSpace(subject), author: commit.Author.Name, objects: l.objects,
		Commit: id.String(), root: &entry{name: ".", mode: filemode.Dir, id: commit.TreeHash, folder: root},
	}, nil
}

func (l treeLoader) load(id plumbing.Hash, depth int) (*folder, error) {
	if f, ok := l.loaded[id]; ok {
		return f, nil
	}
	if depth > maxTreeDepth {
		return nil, fmt.Errorf("%w: folders are nested more than %d deep", ErrTooLarge, maxTreeDepth)
	}
	tree, err := object.GetTree(l.objects, id)
	if err != nil {
		return nil, fmt.Errorf("%w: read tree %s: %w", ErrUnsafeTree, id, err)
	}
	f := &folder{}
	for _, listed := range tree.Entries {
		e := &entry{name: listed.Name, mode: listed.Mode, id: listed.Hash}
		if err := l.add(f, e, depth); err != nil {
			return nil, err
		}
		if f.count > maxEntries {
			return nil, fmt.Errorf("%w: the commit has more than %d files", ErrTooLarge, maxEntries)
		}
	}
	slices.SortFunc(f.entries, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(f.entries); i++ {
		if f.entries[i].name == f.entries[i-1].name {
			return nil, fmt.Errorf("%w: a folder holds %q twice", ErrUnsafeTree, f.entries[i].name)
		}
	}
	l.loaded[id] = f
	return f, nil
}

func (l treeLoader) add(f *folder, e *entry, depth int) (err error) {
	if e.name == "" || e.name == "." || e.name == ".." || strings.EqualFold(e.name, ".git") ||
		strings.Contains(e.name, "/") {
		return fmt.Errorf("%w: it holds a file named %q, which git itself would not check out", ErrUnsafeTree, e.name)
	}
	f.entries = append(f.entries, e)
	f.count++
	switch e.mode {
	case filemode.Submodule:
		return nil
	case filemode.Dir:
		if e.folder, err = l.load(e.id, depth+1); err != nil {
			return err
		}
		f.count += e.folder.count
		f.size += e.folder.size
		f.hasLinks = f.hasLinks || e.folder.hasLinks
		return nil
	}
	if e.blob, err = l.objects.EncodedObject(plumbing.BlobObject, e.id); err != nil {
		return fmt.Errorf("read %q: %w", e.name, err)
	}
	f.size += e.blob.Size()
	if e.mode != filemode.Symlink {
		return nil
	}
	if e.blob.Size() > maxLinkLength {
		return fmt.Errorf("%w: the link %q is longer than %d bytes", ErrUnsafeTree, e.name, maxLinkLength)
	}
	target, err := e.content()
	e.target, f.hasLinks = string(target), true
	return err
}

func (e *entry) content() ([]byte, error) {
	reader, err := e.blob.Reader()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

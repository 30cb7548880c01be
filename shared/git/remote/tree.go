package remote

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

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
	// target is a link's content, and folder a folder's.
	target string
	folder *folder
}

// folder is a git tree. Equal trees share one.
type folder struct {
	entries []*entry // Sorted by name.
	// These cover everything below.
	count                   int
	hasLinks, hasSubmodules bool
	// names is what namesSum has found.
	names   []byte
	summing sync.Once
}

func (f *folder) find(name string) *entry {
	if i, ok := slices.BinarySearchFunc(f.entries, name, func(e *entry, name string) int {
		return strings.Compare(e.name, name)
	}); ok {
		return f.entries[i]
	}
	return nil
}

// walk visits an entry and, where visit says so, what is in it.
func (e *entry) walk(location string, visit func(e *entry, location string) (enter bool)) {
	if visit(e, location) && e.folder != nil {
		for _, inner := range e.folder.entries {
			inner.walk(path.Join(location, inner.name), visit)
		}
	}
}

func (e *entry) isFile() bool {
	return e != nil && e.mode != filemode.Dir && e.mode != filemode.Submodule && e.mode != filemode.Symlink
}

// treeLoader turns fetched objects into folders, and refuses what could not be written to a disk safely.
type treeLoader struct {
	objects *store
	loaded  map[plumbing.Hash]*folder
	// links are those whose targets have yet to be read.
	links []*entry
}

func newTreeLoader(objects *store) *treeLoader {
	return &treeLoader{objects: objects, loaded: map[plumbing.Hash]*folder{}}
}

func (l *treeLoader) snapshot(ctx context.Context, id plumbing.Hash) (*Snapshot, error) {
	snapshot, err := l.withoutLinks(id)
	if err != nil {
		return nil, err
	}
	return snapshot, l.readLinks(ctx)
}

// withoutLinks lets several commits share one request for their links.
func (l *treeLoader) withoutLinks(id plumbing.Hash) (*Snapshot, error) {
	var commit object.Commit
	if err := l.objects.decode(plumbing.CommitObject, id, commit.Decode); err != nil {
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

func (l *treeLoader) load(id plumbing.Hash, depth int) (*folder, error) {
	if f, ok := l.loaded[id]; ok {
		return f, nil
	}
	if depth > maxTreeDepth {
		return nil, fmt.Errorf("%w: folders are nested more than %d deep", ErrTooLarge, maxTreeDepth)
	}
	var tree object.Tree
	if err := l.objects.decode(plumbing.TreeObject, id, tree.Decode); err != nil {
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

func (l *treeLoader) add(f *folder, e *entry, depth int) (err error) {
	if e.name == "" || e.name == "." || e.name == ".." || strings.EqualFold(e.name, ".git") ||
		strings.Contains(e.name, "/") {
		return fmt.Errorf("%w: it holds a file named %q, which git itself would not check out", ErrUnsafeTree, e.name)
	}
	f.entries = append(f.entries, e)
	f.count++
	switch e.mode {
	case filemode.Submodule:
		f.hasSubmodules = true
	case filemode.Symlink:
		f.hasLinks, l.links = true, append(l.links, e)
	case filemode.Dir:
		if e.folder, err = l.load(e.id, depth+1); err != nil {
			return err
		}
		f.count += e.folder.count
		f.hasLinks, f.hasSubmodules = f.hasLinks || e.folder.hasLinks, f.hasSubmodules || e.folder.hasSubmodules
	}
	return nil
}

func (l *treeLoader) readLinks(ctx context.Context) error {
	if err := l.objects.load(ctx, l.links); err != nil {
		return err
	}
	targets := map[plumbing.Hash]string{}
	for _, link := range l.links {
		if l.objects.file(link.id).Size() > maxLinkLength {
			return fmt.Errorf("%w: the link %q is longer than %d bytes", ErrUnsafeTree, link.name, maxLinkLength)
		}
		if targets[link.id] == "" {
			target, err := l.objects.read(plumbing.BlobObject, link.id)
			if err != nil {
				return err
			}
			targets[link.id] = string(target)
		}
		link.target = targets[link.id]
	}
	l.links = nil
	return nil
}

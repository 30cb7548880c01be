package remote

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

const (
	maxNamedConflicts = 10
	// maxSingleFiles is how many large files git may ask for one by one, before it is given all that differ.
	maxSingleFiles = 12

	// mergeMemory bounds git, so that no repository can take the memory of the program that reads them all.
	mergeMemory = 256 << 20

	statusConflict, statusUsage = 1, 129
)

// mergeTurns bounds how many merges run at once.
var mergeTurns = make(chan struct{}, 2)

var objectID = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

// mergeWithGit returns the tree that git makes of the first two sides, and stores it beside them. The other sides are
// the commits that git may compare them with.
func mergeWithGit(ctx context.Context, history history, sides []*Snapshot) (none plumbing.Hash, _ error) {
	w, err := openWorkshop(sides[0].objects)
	if err != nil {
		return none, err
	}
	defer w.close()
	w.memory = mergeMemory
	parts := differencesOf(sides)
	if err := os.WriteFile(w.path("git/shallow"), history.cuts(), 0o600); err != nil {
		return none, err
	}
	if err := w.placeAttributes(ctx, parts.attributes); err != nil {
		return none, err
	}
	ids := slices.AppendSeq(slices.Collect(maps.Keys(history)), maps.Keys(parts.atHand))
	for round := 0; ; round++ {
		result, err := w.tryMerge(ctx, ids, sides[0].Commit, sides[1].Commit)
		if err != nil {
			return none, err
		}
		if ids = parts.missedIn(result.complaint); len(ids) == 0 {
			return w.takeMerge(result)
		} else if round >= maxSingleFiles {
			ids = slices.Collect(maps.Keys(parts.heldBack))
		}
		var files []*entry
		for _, id := range ids {
			files = append(files, parts.heldBack[id])
			delete(parts.heldBack, id)
		}
		if err := w.objects.load(ctx, files); err != nil {
			return none, err
		}
	}
}

// tryMerge first gives git more objects.
func (w *workshop) tryMerge(ctx context.Context, more []plumbing.Hash, ours, theirs string) (gitResult, error) {
	select {
	case mergeTurns <- struct{}{}:
		defer func() { <-mergeTurns }()
	case <-ctx.Done():
		return gitResult{}, ctx.Err()
	}
	if err := w.give(ctx, more); err != nil {
		return gitResult{}, err
	}
	return w.try(ctx, nil, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
}

// differences are the objects that the sides do not all share, which are the only ones that a merge reads.
type differences struct {
	sides  []*Snapshot
	atHand map[plumbing.Hash]bool
	// heldBack are the large files, which wait until git asks for them.
	heldBack map[plumbing.Hash]*entry
	// attributes are the first side's, since a merge follows those of the branch that is checked out.
	attributes []located
}

func differencesOf(sides []*Snapshot) *differences {
	d := &differences{sides: sides, atHand: map[plumbing.Hash]bool{}, heldBack: map[plumbing.Hash]*entry{}}
	roots := make([]*entry, len(sides))
	for i, side := range sides {
		roots[i] = side.root
	}
	d.add(roots, ".")
	return d
}

// add takes each side's entry of one path, or nil where it has none.
func (d *differences) add(entries []*entry, location string) {
	names := map[string]bool{}
	for _, e := range entries {
		switch {
		case e == nil || e.mode == filemode.Submodule:
		case e.folder != nil || d.sides[0].isSmallerThan(e, largeFileBytes):
			d.atHand[e.id] = true
		default:
			d.heldBack[e.id] = e
		}
		for _, inner := range e.children().entries {
			names[inner.name] = true
		}
	}
	if file := entries[0].children().find(attributesFile); file.isFile() {
		d.attributes = append(d.attributes, located{file, path.Join(location, attributesFile)})
	}
	inner := make([]*entry, len(entries))
	for name := range names {
		for i, e := range entries {
			inner[i] = e.children().find(name)
		}
		if slices.ContainsFunc(inner, func(e *entry) bool { return !e.equals(inner[0]) }) {
			d.add(inner, path.Join(location, name))
		}
	}
}

// missedIn finds the files that git has said it cannot read.
func (d *differences) missedIn(complaint string) (ids []plumbing.Hash) {
	for _, named := range objectID.FindAllString(complaint, -1) {
		if id := plumbing.NewHash(named); d.heldBack[id] != nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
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

// takeMerge reads git's answer: the tree, and then the files that conflict.
func (w *workshop) takeMerge(result gitResult) (none plumbing.Hash, _ error) {
	fields := strings.FieldsFunc(result.output, func(char rune) bool { return char == 0 })
	hasTree := len(fields) > 0 && plumbing.IsHash(fields[0])
	switch {
	case result.status == statusUsage || strings.Contains(result.complaint, "unknown rev --write-tree"):
		return none, fmt.Errorf("%w: the one on PATH is older", ErrNoGit)
	case result.status == statusConflict && hasTree:
		return none, conflictIn(fields[1:])
	case result.status != 0:
		return none, result.failure("merge-tree")
	case !hasTree:
		return none, fmt.Errorf("%w: the one on PATH names no tree after a merge", ErrNoGit)
	}
	// What git was given is in packs, so the loose objects are those that it made.
	made, _ := fs.Glob(os.DirFS(w.dir), "git/objects/??/*") // The pattern is valid.
	for _, name := range made {
		if err := w.takeObject(w.path(name)); err != nil {
			return none, fmt.Errorf("read what git has merged: %w", err)
		}
	}
	return plumbing.NewHash(fields[0]), nil
}

func (w *workshop) takeObject(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	content, err := objfile.NewReader(file)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	kind, size, err := content.Header()
	if err == nil {
		_, err = w.objects.put(kind, size, content)
	}
	return err
}

func conflictIn(files []string) error {
	if len(files) == 0 {
		return fmt.Errorf("%w in where a renamed folder's new files belong", ErrConflict)
	}
	if count := len(files); count > maxNamedConflicts {
		files = append(files[:maxNamedConflicts], fmt.Sprint(count-maxNamedConflicts, " more"))
	}
	return fmt.Errorf("%w in %s", ErrConflict, strings.Join(files, ", "))
}

package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Checkout is a commit that has been written to disk.
type Checkout struct {
	// Commit is the commit's full ID.
	Commit string
	// DefaultRef is the ref that the repository's HEAD names.
	DefaultRef string
	// Submodules has the path of each, with the error of one that could not be had.
	Submodules map[string]error
	// outline has the commit's trees and links, without the content of its files.
	outline *Snapshot
}

// Digest equals the Digest of the commit's Snapshot, whatever has happened to the files since.
func (c *Checkout) Digest(paths []string) (string, error) { return c.outline.Digest(paths) }

// Describe is the same as the Snapshot's.
func (c *Checkout) Describe() (subject, author string) { return c.outline.Describe() }

// Checkout writes a revision and its submodules into dir, which must be empty or absent. It makes no .git folder.
// Symbolic links are made as they were committed and never written through; write into the result through an os.Root.
func (r Remote) Checkout(ctx context.Context, revision, dir string) (*Checkout, error) {
	snapshot, err := r.snapshot(ctx, revision, maxCheckoutBytes)
	if err != nil {
		return nil, err
	}
	return r.Write(ctx, snapshot, dir)
}

// Write is Checkout for a commit that is at hand. It leaves the Snapshot without its files' content.
func (r Remote) Write(ctx context.Context, snapshot *Snapshot, dir string) (*Checkout, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	writer := &checkoutWriter{outcomes: map[string]error{}}
	if err := cmp.Or(writer.commit(ctx, r, snapshot, root, place{}), ctx.Err()); err != nil {
		return nil, err
	}
	forgetContent(snapshot.root.folder)
	snapshot.objects = nil
	return &Checkout{
		Commit: snapshot.Commit, DefaultRef: snapshot.defaultRef, Submodules: writer.outcomes, outline: snapshot,
	}, nil
}

// forgetContent frees the memory for the engine.
func forgetContent(f *folder) {
	for _, e := range f.entries {
		e.blob = nil
		if e.folder != nil {
			forgetContent(e.folder)
		}
	}
}

// checkoutWriter counts what a commit and all its submodules put on disk.
type checkoutWriter struct {
	size       int64
	submodules int
	outcomes   map[string]error
}

// place is where a commit is written: at the checkout's root, or as a submodule.
type place struct {
	path  string
	depth int
}

// gitlink is a submodule's place and commit.
type gitlink struct{ path, commit string }

func (w *checkoutWriter) commit(ctx context.Context, r Remote, snapshot *Snapshot, root *os.Root, at place) error {
	if w.size+snapshot.root.folder.size > maxCheckoutBytes {
		return r.describe(ctx, tooLarge(maxCheckoutBytes))
	}
	w.size += snapshot.root.folder.size
	links, err := writeFolder(root, snapshot.root.folder, "")
	if err != nil {
		return fmt.Errorf("write the checkout: %w", err)
	}
	w.writeSubmodules(ctx, r, snapshot, root, links, at)
	return nil
}

// writeFolder only ever creates: a name that exists already, as a link or otherwise, is an error.
func writeFolder(root *os.Root, f *folder, location string) (links []gitlink, err error) {
	for _, e := range f.entries {
		var below []gitlink
		switch e.mode {
		case filemode.Dir:
			below, err = writeSubfolder(root, e, path.Join(location, e.name))
		case filemode.Submodule:
			below, err = []gitlink{{path.Join(location, e.name), e.id.String()}}, root.Mkdir(e.name, 0o755)
		case filemode.Symlink:
			err = root.Symlink(e.target, e.name)
		default:
			err = writeFile(root, e)
		}
		if err != nil {
			return nil, err
		}
		links = append(links, below...)
	}
	return links, nil
}

func writeSubfolder(parent *os.Root, e *entry, location string) ([]gitlink, error) {
	if err := parent.Mkdir(e.name, 0o755); err != nil {
		return nil, err
	}
	root, err := parent.OpenRoot(e.name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return writeFolder(root, e.folder, location)
}

func writeFile(root *os.Root, e *entry) error {
	content, err := e.blob.Reader()
	if err != nil {
		return err
	}
	file, err := root.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileInfo{entry: e}.Mode())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

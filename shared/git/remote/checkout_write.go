package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

func (c *Checkout) write(ctx context.Context, chosen choice) error {
	var files []located
	c.root.walk(".", func(e *entry, location string) bool {
		if chosen[location] && !c.written[location] && e.isFile() {
			files = append(files, located{e, location})
		}
		return chosen[location] || location == "."
	})
	if err := c.objects.load(ctx, entriesOf(files)); err != nil {
		return c.remote.describe(ctx, err)
	}
	size := c.budget.size
	for _, file := range files {
		size += c.objects.file(file.id).Size()
	}
	if size > maxCheckoutBytes {
		return c.remote.describe(ctx, tooLarge(maxCheckoutBytes))
	}
	c.budget.size = size
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	if err := c.writeFolder(root, c.root.folder, ".", chosen, make([]byte, 32<<10)); err != nil {
		return fmt.Errorf("write the checkout: %w", err)
	}
	return c.convert(ctx, files)
}

// writeFolder closes root. It only ever creates: a name that it did not write itself, and that exists as a link or
// otherwise, is an error.
func (c *Checkout) writeFolder(root *os.Root, f *folder, above string, chosen choice, buffer []byte) (err error) {
	defer func() { _ = root.Close() }()
	for _, e := range f.entries {
		location := path.Join(above, e.name)
		if !chosen[location] {
			continue
		}
		if !c.written[location] {
			if err := c.create(root, e, buffer); err != nil {
				return err
			}
			c.written[location] = true
		}
		if e.folder == nil {
			continue
		}
		inner, err := root.OpenRoot(e.name)
		if err == nil {
			err = c.writeFolder(inner, e.folder, location, chosen, buffer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Checkout) create(root *os.Root, e *entry, buffer []byte) error {
	switch e.mode {
	case filemode.Dir, filemode.Submodule:
		return root.Mkdir(e.name, 0o755)
	case filemode.Symlink:
		return root.Symlink(e.target, e.name)
	}
	file, err := root.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileInfo{entry: e}.Mode())
	if err != nil {
		return err
	}
	// The wrapper hides the file's ReadFrom, which would take a buffer of its own for each file.
	_, err = io.CopyBuffer(struct{ io.Writer }{file}, c.objects.file(e.id), buffer)
	return errors.Join(err, file.Close())
}

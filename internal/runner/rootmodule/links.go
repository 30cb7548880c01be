package rootmodule

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
)

// RemoveEscapingLinks deletes the links that lead out of the working copy, and says of each why it is gone.
func RemoveEscapingLinks(treePath string) (map[string]error, error) {
	m, err := Open(treePath, ".", "", nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = m.Close() }()
	removed := map[string]error{}
	return removed, m.walkLinks(".", func(link string) error {
		if !m.escapes(link) {
			return nil
		}
		removed[link] = escapingLink(link)
		return m.tree.Remove(link)
	})
}

func escapingLink(link string) error {
	return fmt.Errorf("the symbolic link %q leads outside the source, or in a circle: remove it", link)
}

func (m *Module) escapes(link string) bool {
	_, err := m.tree.Stat(link)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

// firstLink returns the shortest prefix of a path that is a symbolic link, or "".
func (m *Module) firstLink(inside string) string {
	if inside == "." {
		return ""
	}
	if link := m.firstLink(path.Dir(inside)); link != "" {
		return link
	}
	if info, err := m.tree.Lstat(inside); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return inside
	}
	return ""
}

func (m *Module) walkLinks(from string, visit func(link string) error) error {
	return fs.WalkDir(m.tree.FS(), from, func(inside string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			return visit(inside)
		}
		return nil
	})
}

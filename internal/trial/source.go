package trial

import (
	"io/fs"
	"os"
	"path"
	"slices"
)

// caches are in no commit, whatever a checkout ignores.
var caches = []string{".git", ".terraform", ".terragrunt-cache"}

// checkout lists only what a commit of it would hold.
type checkout struct {
	fs.ReadLinkFS
	isIgnored func(name string) bool
}

// SourceIn is a checkout as checks get it.
func SourceIn(root *os.Root, isIgnored func(name string) bool) fs.FS {
	return checkout{root.FS().(fs.ReadLinkFS), isIgnored}
}

func (c checkout) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(c.ReadLinkFS, dir)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		isSpecial := entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0
		return isSpecial || slices.Contains(caches, entry.Name()) || c.isIgnored(path.Join(dir, entry.Name()))
	}), err
}

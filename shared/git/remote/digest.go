package remote

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Digest identifies what the paths, from the repository's root, hold in this commit. It covers whether each exists,
// the commit of any submodule in or above it, and whatever the symbolic links in it lead to.
// Workspaces store it, so a change of the method runs each of them once.
func (s *Snapshot) Digest(paths []string) (string, error) {
	cleaned := make([]string, len(paths))
	for i, name := range paths {
		cleaned[i] = path.Clean("./" + name)
		if _, _, _, err := s.locate(path.Dir(cleaned[i]), true); cleaned[i] == ".." || errors.Is(err, errOutside) {
			return "", fmt.Errorf("the path %q %w", name, errOutside)
		}
	}
	slices.Sort(cleaned)
	sum := sha256.New()
	d := digester{snapshot: s, out: sum, searched: map[string]bool{}}
	for _, name := range slices.Compact(cleaned) {
		d.add(name)
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

type digester struct {
	snapshot *Snapshot
	out      io.Writer
	searched map[string]bool
}

func (d digester) add(name string) {
	e, location, _, err := d.snapshot.locate(name, true)
	if err != nil {
		_, _ = fmt.Fprintf(d.out, "%q absent\n", name)
		return
	}
	_, _ = fmt.Fprintf(d.out, "%q %q %s %s\n", name, location, e.mode, e.id)
	d.addLinks(e.folder, location)
}

// addLinks adds the targets of a folder's links, which its tree ID does not cover.
func (d digester) addLinks(f *folder, location string) {
	if f == nil || !f.hasLinks || d.searched[location] {
		return
	}
	d.searched[location] = true
	for _, e := range f.entries {
		if e.mode == filemode.Symlink {
			d.add(path.Join(location, e.name))
		} else if e.folder != nil {
			d.addLinks(e.folder, path.Join(location, e.name))
		}
	}
}

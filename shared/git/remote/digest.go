package remote

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Digest identifies what the paths, from the repository's root, hold in this commit. It covers whether each exists,
// the commit of any submodule in or above it, whatever the symbolic links in it lead to, and the attributes that may
// change it in a checkout. Of a folder that is written with a slash at its end, it covers only the names beneath.
// Workspaces store it, so a change of the method runs each of them once.
func (s *Snapshot) Digest(paths []string) (string, error) {
	cleaned := make([]string, len(paths))
	for i, name := range paths {
		cleaned[i] = path.Clean("./" + name)
		if _, _, _, err := s.locate(path.Dir(cleaned[i]), true); cleaned[i] == ".." || errors.Is(err, errOutside) {
			return "", fmt.Errorf("the path %q %w", name, errOutside)
		}
		if strings.HasSuffix(name, "/") {
			cleaned[i] += "/"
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
	if strings.HasSuffix(name, "/") && e.folder != nil {
		_, _ = fmt.Fprintf(d.out, "%q %q %x\n", name, location, e.folder.namesSum())
		return
	}
	_, _ = fmt.Fprintf(d.out, "%q %q %s %s\n", name, location, e.mode, e.id)
	for above := location; above != "."; {
		above = path.Dir(above)
		if attributes, _, _, err := d.snapshot.locate(path.Join(above, ".gitattributes"), false); err == nil {
			_, _ = fmt.Fprintf(d.out, "%q attributes %s\n", above, attributes.id)
		}
	}
	d.addLinks(e.folder, location)
}

// namesSum covers all that can be learnt beneath a folder without opening a file.
func (f *folder) namesSum() []byte {
	f.summing.Do(func() {
		sum := sha256.New()
		for _, e := range f.entries {
			_, _ = fmt.Fprintf(sum, "%q %s %q", e.name, e.mode, e.target)
			if e.folder != nil {
				sum.Write(e.folder.namesSum())
			} else if e.mode == filemode.Submodule {
				sum.Write(e.id[:])
			}
		}
		f.names = sum.Sum(nil)
	})
	return f.names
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

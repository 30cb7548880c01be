package tfconfig

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// LacksRoot reports a repository that has no folder for a root. A stack generates its units, so for one of those it
// goes by the stack's folder. What a submodule holds is not known from a commit alone.
func LacksRoot(repository fs.FS, dir string) bool {
	dir, _, _ = strings.Cut(path.Clean("./"+dir), StackDir+"/")
	if dir = path.Clean(dir); !fs.ValidPath(dir) {
		return false
	}
	_, err := fs.Stat(repository, dir)
	return errors.Is(err, fs.ErrNotExist) && !errors.As(err, new(interface{ InSubmodule() }))
}

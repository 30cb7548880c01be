package rootmodule

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// maxSearchedBytes is larger than any script, template or list of settings.
const maxSearchedBytes = 1 << 20

var (
	errMayClimb = errors.New("a file may name a path outside")
	// Configuration can cut an absolute path short, and shells and Python have their own words for a parent.
	makesAbsolute = regexp.MustCompile(takesOwnPlace.String() + `|\bdirname\b`)
	namesParent   = regexp.MustCompile(`\.parents?\b|\b(__file__|__dir__|__dirname|getcwd|PWD|pwd)\b`)
)

// Readable returns the paths to check out, or nil for everything. That is when the module, or a script, a template or
// data beside it, may name another path, look for one or run a program.
func (s *Survey) Readable(treePath string) []string {
	paths := outermost(s.paths)
	if s.mayReadElsewhere() || slices.Contains(paths, ".") || bytes.Contains(s.text, []byte(treePath)) ||
		slices.ContainsFunc(paths, func(inside string) bool { return s.module.searchFiles(inside) != nil }) {
		return nil
	}
	return paths
}

// searchFiles leaves the ".." in configuration to the survey, which knows a module's source from other paths.
func (m *Module) searchFiles(from string) error {
	return fs.WalkDir(m.tree.FS(), from, func(inside string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := m.searchableText(inside)
		climbsInData := !tfconfig.IsConfigFile(entry.Name()) && (tfconfig.ClimbsOut(text) || namesParent.Match(text))
		if climbsInData || makesAbsolute.Match(text) || bytes.Contains(text, []byte("local-exec")) ||
			tfconfig.MayProbeElsewhere(entry.Name(), text) {
			return errMayClimb
		}
		return err
	})
}

// mayProbeElsewhere is for a file that a plan has opened. One that is gone was the plan's own.
func (m *Module) mayProbeElsewhere(inside string) bool {
	text, _ := m.searchableText(inside)
	return tfconfig.MayProbeElsewhere(path.Base(inside), text)
}

// searchableText is empty for a file that cannot be configuration, a script, a template or a list of settings.
func (m *Module) searchableText(inside string) ([]byte, error) {
	info, err := m.tree.Lstat(inside)
	if err != nil || !info.Mode().IsRegular() || strings.EqualFold(path.Ext(inside), ".md") ||
		(info.Size() > maxSearchedBytes && !tfconfig.IsConfigFile(info.Name())) {
		return nil, err
	}
	text, err := m.tree.ReadFile(inside)
	if bytes.ContainsRune(text, 0) {
		return nil, err
	}
	return text, err
}

// DownloadedModulesMayClimb reports that a module which init installed may read outside its own folder.
func (m *Module) DownloadedModulesMayClimb() bool {
	installed, err := m.installedModules()
	if err != nil {
		return true
	}
	for _, module := range installed.Modules {
		if !strings.HasPrefix(module["Dir"], DataDir+"/") {
			continue
		}
		declared, err := tfconfig.Read(m.tree.FS(), path.Join(m.dir, module["Dir"]), m.engine)
		if err != nil || declared.Opaque || m.searchFiles(path.Join(m.dir, module["Dir"])) != nil {
			return true
		}
	}
	return false
}

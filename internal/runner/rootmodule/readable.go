package rootmodule

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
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

// Readable is Watched, unless a script, a template or data among those paths may name another. Then it is nil.
// It doubts more readily: a file that is missing can plan deletions, and a commit that is missed only comes late.
func (s *Survey) Readable(treePath string) []string {
	paths := s.Watched()
	if bytes.Contains(s.text, []byte(treePath)) {
		return nil
	}
	for _, inside := range paths {
		if inside != ".gitmodules" && s.module.searchFiles(inside) != nil {
			return nil
		}
	}
	return paths
}

// searchFiles leaves the ".." in configuration to the survey, which knows a module's source from other paths.
func (m *Module) searchFiles(from string) error {
	return fs.WalkDir(m.tree.FS(), from, func(inside string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || !entry.Type().IsRegular() || strings.EqualFold(path.Ext(inside), ".md") {
			return err
		}
		if info, err := entry.Info(); err != nil || info.Size() > maxSearchedBytes {
			return err
		}
		text, err := m.tree.ReadFile(inside)
		if err != nil || bytes.ContainsRune(text, 0) {
			return err
		}
		if makesAbsolute.Match(text) ||
			(!tfconfig.IsConfigFile(entry.Name()) && (tfconfig.ClimbsOut(text) || namesParent.Match(text))) {
			return errMayClimb
		}
		return nil
	})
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

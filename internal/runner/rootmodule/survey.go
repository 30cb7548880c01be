package rootmodule

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const maxWatchedPaths = 256

// Survey is what a root module uses of its working copy.
type Survey struct {
	module *Module
	// paths are the folders and files in use, as named and as their links resolve.
	paths  []string
	opaque bool
}

// Survey follows the root module's local modules and symbolic links, before anything has been added to it.
// It refuses a folder with no configuration, whose plan would destroy everything, and whatever leaves the working copy.
func (m *Module) Survey() (*Survey, error) {
	root, err := m.Declarations()
	if err != nil {
		return nil, err
	}
	if root.empty {
		return nil, fmt.Errorf(
			"the folder %q holds no configuration for this engine, and an empty one would destroy everything: "+
				"check source.path and terraform.engine", m.dir)
	}
	survey := &Survey{module: m}
	return survey, survey.addModule(m.dir, map[string]bool{})
}

func (s *Survey) addModule(dir string, seen map[string]bool) error {
	if err := s.add(dir); err != nil {
		return err
	}
	dir, err := s.module.resolve(dir)
	if errors.Is(err, fs.ErrNotExist) || seen[dir] {
		return nil // The engine reports a missing module.
	}
	if err != nil {
		return err
	}
	seen[dir] = true
	declared, err := s.module.declarationsIn(dir)
	if err != nil {
		return err
	}
	s.opaque = s.opaque || declared.opaque
	for _, source := range declared.localModules {
		called := path.Join(dir, source)
		if !filepath.IsLocal(called) {
			return fmt.Errorf("the module %q, called from %q, is outside the source", source, dir)
		}
		if err := s.addModule(called, seen); err != nil {
			return err
		}
	}
	return nil
}

// add records a path, each link on the way to it, and the targets of the links under it.
func (s *Survey) add(inside string) error {
	if slices.ContainsFunc(s.paths, func(known string) bool { return within(inside, known) }) {
		return nil
	}
	if link := s.module.firstLink(inside); link != "" {
		rest, _ := filepath.Rel(link, inside) // The link is a prefix of the path.
		return s.addLink(link, rest)
	}
	s.paths = append(s.paths, inside)
	return s.module.walkLinks(inside, func(link string) error { return s.addLink(link, ".") })
}

func (s *Survey) addLink(link, rest string) error {
	target, err := s.module.tree.Readlink(link)
	if err != nil {
		return err
	}
	next := path.Join(path.Dir(link), target, rest)
	if s.module.escapes(link) || !filepath.IsLocal(next) {
		return fmt.Errorf("the symbolic link %q leads outside the source, or in a circle: remove it", link)
	}
	s.paths = append(s.paths, link)
	return s.add(next)
}

// Watched returns the paths that a plan depends on, or nil when every commit must be assumed to matter.
func (s *Survey) Watched(config *api.RunConfig) []string {
	spec := &config.WorkspaceSpec
	further := append([]string{".gitmodules"}, spec.Source.WatchPaths...)
	varFiles, err := s.module.autoVarFiles()
	if err != nil {
		return nil
	}
	if spec.Terraform.TfvarsPath != "" {
		further = append(further, spec.Terraform.TfvarsPath)
		varFiles = append(varFiles, path.Join(".", spec.Terraform.TfvarsPath))
	}
	for _, given := range further {
		inside, err := localPath(given)
		if err != nil || s.add(inside) != nil {
			return nil
		}
	}
	// A path can also reach the configuration as the value of a variable, or in a file that the Workspace adds.
	inputs, _ := json.Marshal([]any{spec.Values, spec.Files, config.Variables})
	for _, name := range varFiles {
		text, _ := s.module.tree.ReadFile(name) // A missing var file fails the run later.
		inputs = append(append(inputs, '\n'), text...)
	}
	if s.opaque || upwards.Match(inputs) || slices.Contains(s.paths, ".") {
		return nil
	}
	paths := slices.Compact(slices.Sorted(slices.Values(s.paths)))
	outermost := slices.DeleteFunc(slices.Clone(paths), func(inside string) bool {
		return slices.ContainsFunc(paths, func(other string) bool { return other != inside && within(inside, other) })
	})
	if len(outermost) > maxWatchedPaths {
		return nil
	}
	return outermost
}

// RemoveEscapingLinks deletes the links that lead out of the working copy. Survey has refused those that the module
// plainly uses; one elsewhere in a large repository must not stop every Workspace.
func (m *Module) RemoveEscapingLinks() error {
	return m.walkLinks(".", func(link string) error {
		if m.escapes(link) {
			return m.tree.Remove(link)
		}
		return nil
	})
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

package rootmodule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// Survey is what a root module says that it uses of its working copy.
type Survey struct {
	module *Module
	// paths are the folders and files in use, as named and as their links resolve.
	paths  []string
	opaque bool
	// modules are the folders of configuration among them, and text is all in which a path may be written.
	modules []string
	text    []byte
	// named are the paths that were asked for by name. Unlike a module's folder, each counts with all that is in it.
	named []string
	// copied is the folder to which Terragrunt has copied the originals. It has laid the unit's folder over the
	// module's.
	copied, unit string
	originals    []string
}

// Survey follows the root module's local modules and symbolic links, before anything has been added to it.
// It refuses a folder with no configuration, whose plan would destroy everything, and whatever leaves the working copy.
func (m *Module) Survey() (*Survey, error) {
	root, err := m.Declarations()
	if err != nil {
		return nil, err
	}
	if root.Empty {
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
	declared, err := tfconfig.Read(s.module.tree.FS(), dir, s.module.engine)
	if err != nil {
		return err
	}
	s.opaque, s.modules = s.opaque || declared.Opaque, append(s.modules, dir)
	s.text = append(s.text, declared.Text...)
	for _, source := range declared.LocalModules {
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
	if slices.Contains(s.paths, inside) {
		return nil
	}
	if link := s.module.firstLink(inside); link != "" {
		rest, _ := filepath.Rel(link, inside) // The link is a prefix of the path.
		return s.addLink(link, rest)
	}
	hasBeenSearched := withinAny(inside, s.paths)
	if s.paths = append(s.paths, inside); hasBeenSearched {
		return nil
	}
	return s.module.walkLinks(inside, func(link string) error {
		if s.module.escapes(link) {
			return nil // Uses tells whether it is missed.
		}
		return s.addLink(link, ".")
	})
}

func (s *Survey) addLink(link, rest string) error {
	target, err := s.module.tree.Readlink(link)
	if err != nil {
		return err
	}
	next := path.Join(path.Dir(link), target, rest)
	if s.module.escapes(link) || !filepath.IsLocal(next) {
		return escapingLink(link)
	}
	s.paths = append(s.paths, link)
	return s.add(next)
}

// escapedSpace would, in JSON, join a letter to a path at the start of a line.
var escapedSpace = regexp.MustCompile(`\\[nrt]`)

// AddInputs takes in the files that a Workspace names, and the paths that its values may hold.
func (s *Survey) AddInputs(config *api.RunConfig) {
	spec := &config.WorkspaceSpec
	if given, err := localPath(spec.Source.Path); err == nil && spec.Source.RepoURL != "" {
		s.opaque = s.add(given) != nil || s.opaque // It may lead to the module through links.
	}
	varFiles, err := s.module.autoVarFiles()
	named := slices.DeleteFunc(append(slices.Clone(spec.Terraform.VarFiles), spec.Terraform.TfvarsPath),
		func(name string) bool { return name == "" })
	s.AddPaths(slices.Concat(named, spec.Source.WatchPaths, cmp.Or(spec.Backend, &api.Backend{}).ConfigFiles))
	inputs, _ := json.Marshal(
		[]any{spec.Values, spec.Files, spec.Backend, config.Variables, config.Providers, config.Backend})
	inputs = escapedSpace.ReplaceAll(inputs, []byte(" "))
	for _, file := range spec.Files {
		inputs = append(append(inputs, '\n'), file.BinaryContent...)
	}
	for _, name := range append(varFiles, named...) {
		_, text, _ := s.module.ReadSource(name) // A missing var file fails the run later.
		inputs = append(append(inputs, '\n'), text...)
	}
	s.AddText(inputs, err != nil || tfconfig.ClimbsOut(inputs))
}

// AddPaths takes in files and folders, from the repository's root.
func (s *Survey) AddPaths(paths []string) {
	for _, given := range paths {
		inside, err := localPath(given)
		s.opaque = err != nil || s.add(inside) != nil || s.opaque
		s.named = append(s.named, inside)
	}
}

// AddText takes in text that may name paths, and whether some of those cannot be followed.
func (s *Survey) AddText(text []byte, opaque bool) {
	s.text, s.opaque = append(s.text, text...), s.opaque || opaque
}

// Trace is for a module that was surveyed in a copy. It puts the same paths in each original in place of the copy's.
func (s *Survey) Trace(copied string, originals []string, unit string) {
	s.copied, s.originals = copied, originals
	s.unit, _ = s.module.resolve(unit) // Terragrunt is at work in it.
	paths := append(s.Traced(s.paths), unit)
	s.paths, s.modules = nil, append(s.Traced(s.modules), s.unit)
	for _, inside := range paths {
		s.opaque = s.add(inside) != nil || s.opaque
	}
}

// Traced puts the originals in place of the paths that lie in the copy.
func (s *Survey) Traced(paths []string) (traced []string) {
	for _, inside := range paths {
		if s.copied == "" || !within(inside, s.copied) {
			traced = append(traced, inside)
			continue
		}
		for _, original := range s.originals {
			traced = append(traced, path.Join(original, strings.TrimPrefix(inside, s.copied)))
		}
		if inModule, err := filepath.Rel(s.module.dir, inside); err == nil && filepath.IsLocal(inModule) {
			traced = append(traced, path.Join(s.unit, inModule))
		}
	}
	return traced
}

// BesidesCopying leaves out what Terragrunt may have accessed only to copy it, and traces the rest.
func (s *Survey) BesidesCopying(accessed []string) []string {
	return s.Traced(slices.DeleteFunc(slices.Clone(accessed), func(inside string) bool {
		return withinAny(inside, s.originals) && !within(inside, s.copied)
	}))
}

// Together, these can lead to a folder above without a "..".
var (
	takesOwnPlace = regexp.MustCompile(`\babspath\s*\(|\bpath\.cwd\b`)
	cutsText      = regexp.MustCompile(`\b(trim|trimsuffix|replace|regex|regexall|split|substr)\s*\(`)
)

// mayReadElsewhere reports that the module may read paths that the survey lacks.
func (s *Survey) mayReadElsewhere() bool {
	return s.opaque || takesOwnPlace.Match(s.text) && cutsText.Match(s.text)
}

var readsFolders = regexp.MustCompile(`\bfileset\s*\(|\bsource_dir\b`)

// Uses reports whether the module may miss a part of the source, such as a submodule. In doubt it does, since a
// folder that is empty by mistake can plan deletions.
func (s *Survey) Uses(part string) bool {
	name, dir := path.Base(part), path.Dir(part)
	loaded := tfconfig.IsConfigFile(name) || autoVarFile.MatchString(name) || name == ".terraform.lock.hcl"
	if slices.ContainsFunc(slices.Concat(s.paths, s.modules), func(used string) bool { return within(used, part) }) ||
		(loaded && slices.Contains(s.modules, dir)) {
		return true
	}
	mentions := func(inside string) bool {
		return regexp.MustCompile(`["/]` + regexp.QuoteMeta(path.Base(inside)) + `["/\\]`).Match(s.text)
	}
	underUsed := withinAny(part, s.paths)
	if !underUsed && !s.mayReadElsewhere() {
		return false
	}
	for ; dir != "." && !underUsed; dir = path.Dir(dir) {
		underUsed = mentions(dir)
	}
	return mentions(part) || (underUsed && readsFolders.Match(s.text))
}

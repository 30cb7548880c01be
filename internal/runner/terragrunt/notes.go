package terragrunt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// noteCommand begins the relay's arguments when a configuration reports a value.
const noteCommand = "note"

// Reads are the parts of the repository that a unit's configuration uses, as paths from its root.
type Reads struct {
	Paths []string
	// Packages are the local folders that Terragrunt may have copied as the module's package.
	Packages []string
	// Text is that of the configuration, and Opaque is true when it may read files that Paths lacks.
	Text   []byte
	Opaque bool
	// HookedCommands are those commands up to a plan for which a hook runs.
	HookedCommands []string
}

// commandsToInit are those whose hooks may run before Terragrunt calls for init.
var commandsToInit = []string{"terragrunt-read-config", "init-from-module", "init"}

// ReportedAllReadsBefore is false if a program or a template may have read files unreported before the first call.
func (u *Unit) ReportedAllReadsBefore(first Call) bool {
	return !u.reads.Opaque && !slices.ContainsFunc(u.reads.HookedCommands, func(command string) bool {
		return !first.IsInit() || slices.Contains(commandsToInit, command)
	})
}

// Reads is complete once Terragrunt has called for a plan.
func (u *Unit) Reads() Reads { return u.reads }

// ReadsFile adds a file that the runner reads on the unit's behalf.
func (u *Unit) ReadsFile(file string) { u.watch(file) }

func (u *Unit) watch(file string) {
	if inside, err := filepath.Rel(u.Tree, file); err == nil && filepath.IsLocal(inside) {
		u.reads.Paths = append(u.reads.Paths, inside)
	}
}

// watchIfFile is for a word that need not be a path.
func (u *Unit) watchIfFile(file string) {
	if info, err := os.Stat(file); err == nil && !info.IsDir() {
		u.watch(file)
	}
}

func from(dir, given string) string {
	if filepath.IsAbs(given) {
		return filepath.Clean(given)
	}
	return filepath.Join(dir, given)
}

// answerNote takes a value in JSON, which was written in fileDir and is being evaluated for dir.
func (u *Unit) answerNote(kind noteKind, dir, fileDir, encoded string) (_ []byte, err error) {
	var one string
	var several []string
	switch {
	case encoded == "null":
	case json.Unmarshal([]byte(encoded), &one) == nil:
		if one, err = u.takeNote(kind, dir, fileDir, one); err != nil {
			return nil, err
		}
		return json.Marshal(one)
	case json.Unmarshal([]byte(encoded), &several) == nil:
		for i := range several {
			if several[i], err = u.takeNote(kind, dir, fileDir, several[i]); err != nil {
				return nil, err
			}
		}
		return json.Marshal(several)
	}
	return []byte(encoded), nil
}

func (u *Unit) takeNote(kind noteKind, dir, fileDir, value string) (string, error) {
	switch file := from(dir, value); kind {
	case noteConfig:
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			return value, u.enter(file)
		}
		u.watch(file)
		return value, u.rewriteFile(file)
	case noteFiles, noteContent, noteTemplate:
		// Some functions start from the unit's folder, and others from the file's.
		for _, file := range []string{file, from(fileDir, value)} {
			u.watch(file)
			u.reads.Opaque = u.reads.Opaque || (kind == noteTemplate && readsFiles(file))
		}
		if kind == noteContent {
			return u.asWritten(dir, fileDir, value)
		}
	case noteWords:
		for _, word := range strings.FieldsFunc(value,
			func(c rune) bool { return strings.ContainsRune(" =;'\"\n", c) }) {
			u.watchIfFile(from(dir, word))
		}
	case noteHookedCommand:
		if value == "plan" || slices.Contains(commandsToInit, value) {
			u.reads.HookedCommands = append(u.reads.HookedCommands, value)
		}
	case noteSearch:
		u.noteSearch(dir, value)
	case noteModule, noteUnitTemplate:
		u.noteSource(kind, dir, value)
		u.noteModule(kind, dir, fileDir, value)
	case noteDependency, noteOrder:
		return u.dependOn(file, kind == noteOrder)
	case noteVersion:
		return ">= 0.0.0", u.checkVersion(value)
	}
	return value, nil
}

var fileFunction = regexp.MustCompile(`\b(file\w*|templatefile)\s*\(`)

func readsFiles(template string) bool {
	text, _ := os.ReadFile(template) // Terragrunt reports a missing one.
	return fileFunction.Match(text)
}

// noteSearch also watches the places where a nearer file of that name could appear.
func (u *Unit) noteSearch(dir, name string) {
	for dir = filepath.Dir(dir); within(dir, u.Tree); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			u.watchIfFile(filepath.Join(dir, name))
			return
		}
		u.watch(filepath.Join(dir, name))
	}
}

func (u *Unit) noteSource(kind noteKind, dir, source string) {
	source, _, _ = strings.Cut(strings.TrimPrefix(source, "file://"), "?")
	root, _, _ := strings.Cut(source, "//")
	switch _, err := os.Stat(from(dir, root)); {
	case err != nil || !within(from(dir, root), u.Tree):
	case kind == noteUnitTemplate:
		u.templates = append(u.templates, from(dir, source))
	case dir == u.dir:
		inside, _ := filepath.Rel(u.Tree, from(dir, root)) // It is within the tree.
		u.reads.Packages = append(u.reads.Packages, inside)
	}
}

func (u *Unit) noteModule(kind noteKind, dir, fileDir, source string) {
	switch {
	case kind != noteModule || dir != u.dir:
	case fileDir == dir || fileDir == u.realDir:
		u.ownModule = source
	default:
		u.includedModule = source
	}
}

// ModuleSource is the unit's terraform.source. A folder of the repository is given as ./ and its path from the root.
func (u *Unit) ModuleSource() string {
	source := strings.TrimPrefix(cmp.Or(u.ownModule, u.includedModule), "file://")
	folder := from(u.dir, source)
	if _, err := os.Stat(folder); source == "" || err != nil || !within(folder, u.Tree) {
		return source
	}
	inside, _ := filepath.Rel(u.Tree, folder) // It is within the tree.
	return "./" + inside
}

// checkVersion stands in for Terragrunt's own check, which a build without a version number always fails.
func (u *Unit) checkVersion(written string) error {
	constraint, err := version.NewConstraint(written)
	running, _ := version.NewVersion(strings.TrimSpace(u.Version)) // It has been located by this version.
	if err == nil && !constraint.Check(running) {
		err = fmt.Errorf("terraform.terragrunt.version %s does not meet %q", u.Version, written)
	}
	if err != nil {
		return fmt.Errorf("terragrunt_version_constraint: %w", err)
	}
	return nil
}

func within(file, dir string) bool { return file == dir || strings.HasPrefix(file, dir+"/") }

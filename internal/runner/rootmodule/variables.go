package rootmodule

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Every input is put in a file that the engine loads by itself, and each variable is left in one file only.
// So init, plan and apply all see the same values, and no engine has a difference to complain of.
const (
	// ValuesFile holds a Workspace's values.
	ValuesFile = "magos-values.auto.tfvars.json"
	// EphemeralValuesFile holds those of them that must not be saved with the plan.
	EphemeralValuesFile = "magos-ephemeral.auto.tfvars.json"
)

var autoVarFile = regexp.MustCompile(`(^terraform|\.auto)\.tfvars(\.json)?$`)

// ArrangeVarFiles makes the file at tfvarsPath win over the module's own var files, and removes the overridden
// variables from them all. Engines rank TF_VAR_ below every file, so only that lets a Variable Set win.
func (m *Module) ArrangeVarFiles(tfvarsPath string, overridden []string) error {
	own, err := m.autoVarFiles()
	if err != nil {
		return err
	}
	if tfvarsPath != "" {
		defined, err := m.adoptVarFile(tfvarsPath, overridden)
		if err != nil {
			return fmt.Errorf("terraform.tfvarsPath: %w", err)
		}
		overridden = append(defined, overridden...)
	}
	for _, inside := range own {
		text, err := m.tree.ReadFile(inside)
		if err != nil {
			return fmt.Errorf("read a var file: %w", err)
		}
		if rest, _ := withoutVariables(inside, text, overridden); !bytes.Equal(rest, text) {
			if err := m.Write(path.Base(inside), rest); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Module) adoptVarFile(given string, overridden []string) (defined []string, err error) {
	inside, err := localPath(given)
	if err != nil {
		return nil, err
	}
	text, err := m.tree.ReadFile(inside)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %q: give its path from the repository's root", given)
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not a file inside the source: %w", given, errors.Unwrap(err))
	}
	// The copy keeps the file's name in its own, for the engine's messages.
	stem, isJSON := strings.CutSuffix(path.Base(inside), ".json")
	name := "magos-file-" + strings.TrimSuffix(stem, ".tfvars") + ".auto.tfvars"
	if isJSON {
		name += ".json"
	}
	rest, defined := withoutVariables(name, text, overridden)
	return defined, m.Write(name, rest)
}

func (m *Module) autoVarFiles() ([]string, error) {
	entries, err := fs.ReadDir(m.tree.FS(), m.dir)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && autoVarFile.MatchString(entry.Name()) {
			files = append(files, path.Join(m.dir, entry.Name()))
		}
	}
	return files, err
}

// withoutVariables returns a var file less the named variables, and the names of all that it defined.
// A file that does not parse is returned as it is, for the engine to explain.
func withoutVariables(name string, text []byte, unwanted []string) (rest []byte, defined []string) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	file, problems := parse(name, text)
	if problems.HasErrors() {
		return text, nil
	}
	attributes, problems := file.Body.JustAttributes()
	if problems.HasErrors() {
		return text, nil
	}
	defined = slices.Collect(maps.Keys(attributes))
	isUnwanted := func(name string) bool { return slices.Contains(unwanted, name) }

	if strings.HasSuffix(name, ".json") {
		var values map[string]json.RawMessage
		if json.Unmarshal(text, &values) != nil {
			return text, defined
		}
		maps.DeleteFunc(values, func(name string, _ json.RawMessage) bool { return isUnwanted(name) })
		return indented(values), defined
	}
	lastFirst := slices.SortedFunc(maps.Values(attributes), func(a, b *hcl.Attribute) int {
		return b.Range.Start.Byte - a.Range.Start.Byte
	})
	rest = slices.Clone(text)
	for _, attribute := range lastFirst {
		if at := attribute.Range; isUnwanted(attribute.Name) {
			// Blank lines keep the line numbers of what follows.
			rest = slices.Replace(rest, at.Start.Byte, at.End.Byte,
				bytes.Repeat([]byte("\n"), at.End.Line-at.Start.Line)...)
		}
	}
	return rest, defined
}

// WriteValues writes typed values to ValuesFile or EphemeralValuesFile. JSON keeps their types and leaves ${…} alone.
func (m *Module) WriteValues(file string, values map[string]json.RawMessage) error {
	if len(values) == 0 {
		return nil
	}
	return m.Write(file, indented(values))
}

// indented gives each value its own line, because Terraform's errors quote the whole line that they point at.
func indented(value any) []byte {
	text, _ := json.MarshalIndent(value, "", "  ") // All of it came from valid JSON.
	return append(text, '\n')
}

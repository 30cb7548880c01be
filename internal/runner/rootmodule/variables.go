package rootmodule

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// Every input is put in a file that the engine loads by itself, and each variable is left in one file only.
// So init, plan and apply all see the same values, and no engine has a difference to complain of.
const (
	// ValuesFile holds a Workspace's values.
	ValuesFile = "magos-values.auto.tfvars.json"
	// EphemeralValuesFile holds those of them that must not be saved with the plan.
	EphemeralValuesFile = "magos-ephemeral.auto.tfvars.json"

	copyPrefix = "magos-file-"
)

var autoVarFile = regexp.MustCompile(`(^terraform|\.auto)\.tfvars(\.json)?$`)

// VarSource is a var file, or one variable as -var gives it.
type VarSource struct {
	// Name is the file's or the variable's.
	Name   string
	Text   []byte
	IsFile bool
}

// ArrangeVariables ranks the sources, weakest first, above the module's own var files and below the overridden
// variables. Engines rank TF_VAR_ below every file, so only removing those from the files lets a Variable Set win.
// It returns the single variables that won, for the caller to pass as TF_VAR_.
func (m *Module) ArrangeVariables(sources []VarSource, overridden []string) (single map[string]string, _ error) {
	own, err := m.autoVarFiles()
	if err != nil {
		return nil, err
	}
	// A Terragrunt unit's variables are arranged for its init, and again for its plan.
	own = slices.DeleteFunc(own, func(inside string) bool {
		name := path.Base(inside)
		return (strings.HasPrefix(name, copyPrefix) || name == ValuesFile || name == EphemeralValuesFile) &&
			m.tree.Remove(inside) == nil
	})
	single, overridden = map[string]string{}, slices.Clone(overridden)
	for rank, source := range slices.Backward(sources) {
		if !source.IsFile {
			if !slices.Contains(overridden, source.Name) {
				single[source.Name], overridden = string(source.Text), append(overridden, source.Name)
			}
			continue
		}
		// The copy keeps the file's name in its own, for the engine's messages.
		stem, isJSON := strings.CutSuffix(path.Base(source.Name), ".json")
		name := fmt.Sprintf("%s%d-%s.auto.tfvars", copyPrefix, rank+1, strings.TrimSuffix(stem, ".tfvars"))
		if isJSON {
			name += ".json"
		}
		rest, defined := withoutVariables(name, source.Text, overridden)
		if err := m.Write(name, rest); err != nil {
			return nil, err
		}
		overridden = append(overridden, defined...)
	}
	for _, inside := range own {
		text, err := m.tree.ReadFile(inside)
		if err != nil {
			return nil, fmt.Errorf("read a var file: %w", err)
		}
		if rest, _ := withoutVariables(inside, text, overridden); !bytes.Equal(rest, text) {
			if err := m.Write(path.Base(inside), rest); err != nil {
				return nil, err
			}
		}
	}
	return single, nil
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
	file, problems := tfconfig.Parse(name, text)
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

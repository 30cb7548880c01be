package rootmodule

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// A var file's name begins with its rank. The Workspace's values come after all of its sources.
const valuesRank = 9999

var (
	autoVarFile      = regexp.MustCompile(`(^terraform|\.auto)\.tfvars(\.json)?$`)
	ephemeralVarFile = regexp.MustCompile(`^` + varFilesDir + `/\d+\.ephemeral\.`)
)

// VarSource is a var file, or one variable as -var gives it.
type VarSource struct {
	// Name is the file's or the variable's.
	Name   string
	Text   []byte
	IsFile bool
}

// Values are variables on their way to a var file.
type Values struct {
	// JSON keeps their types and leaves ${…} alone.
	JSON map[string]json.RawMessage
	// native keeps their text, which is what the log knows to mask when an error quotes it.
	native []byte
	// types are the blocks of an override file, for the variables whose JSON would lose a type.
	types []byte
}

// AddText gives a variable the value that -var or TF_VAR_ would.
func (v *Values) AddText(name, text string, declared cty.Type) (err error) {
	switch {
	case declared == cty.NilType || declared.IsPrimitiveType():
		v.JSON[name], err = json.Marshal(text)
	case IsHCL(text):
		v.native = fmt.Appendf(v.native, "%s = (\n%s\n)\n", name, text)
	default:
		v.JSON[name], err = FromText(text, declared)
	}
	return err
}

// SetVarSources ranks the sources, weakest first, above the module's own var files. It replaces all earlier ones,
// since a Terragrunt unit has some for its init and more for its plan.
func (m *Module) SetVarSources(sources []VarSource, declared tfconfig.Declarations) error {
	if err := os.RemoveAll(m.privatePath(varFilesDir)); err != nil {
		return err
	}
	for rank, source := range sources {
		var err error
		if variable, isDeclared := declared.Variables[source.Name]; source.IsFile {
			// The copy keeps the file's name in its own, for the engine's messages.
			_, err = m.writePrivate(fmt.Sprintf("%s/%04d-%s", varFilesDir, rank+1, path.Base(source.Name)),
				withoutByteOrderMark(source.Text))
		} else if isDeclared {
			single := Values{JSON: map[string]json.RawMessage{}}
			if err = single.AddText(source.Name, string(source.Text), variable.Type); err == nil {
				err = m.writeValues(rank+1, variable.Ephemeral, single)
			}
		}
		if err != nil {
			return fmt.Errorf("pass on %s: %w", source.Name, err)
		}
	}
	return nil
}

func withoutByteOrderMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

// SetValues ranks values above every source. Ephemeral ones are kept apart, so that they are not saved with the plan.
func (m *Module) SetValues(values Values, ephemeral bool) error {
	if len(values.types) > 0 {
		if err := m.Write(typesFile(ephemeral), values.types); err != nil {
			return err
		}
	}
	return m.writeValues(valuesRank, ephemeral, values)
}

func (m *Module) writeValues(rank int, ephemeral bool, values Values) (err error) {
	name := fmt.Sprintf("%s/%04d-values.tfvars", varFilesDir, rank)
	if ephemeral {
		name = fmt.Sprintf("%s/%04d.ephemeral.tfvars", varFilesDir, rank)
	}
	if len(values.native) > 0 {
		_, err = m.writePrivate(name, values.native)
	}
	if err == nil && len(values.JSON) > 0 {
		_, err = m.writePrivate(name+".json", indented(values.JSON))
	}
	return err
}

// VarFiles are the arguments of -var-file, weakest first.
func (m *Module) VarFiles() (files []string, _ error) {
	entries, err := os.ReadDir(m.privatePath(varFilesDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	dir, err := filepath.Rel(m.Path(), m.privatePath(varFilesDir))
	for _, entry := range entries {
		files = append(files, filepath.Join(dir, entry.Name()))
	}
	return files, err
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

// SetInFiles tells the variables that a var file may set. The engines rank TF_VAR_ below every such file.
func (m *Module) SetInFiles() (func(variable string) bool, error) {
	own, err := m.autoVarFiles()
	given, givenErr := m.VarFiles()
	if err := errors.Join(err, givenErr); err != nil {
		return nil, err
	}
	for _, inside := range own {
		given = append(given, path.Base(inside))
	}
	assigned, known := m.assignments(given)
	return func(variable string) bool { return !known || assigned[variable] != nil }, nil
}

// Strings are the short strings that VarFiles leave in force, for an engine that takes no such files.
func (m *Module) Strings() (map[string]string, error) {
	const longest = 16 << 10
	files, err := m.VarFiles()
	assigned, _ := m.assignments(files) // The plan has read them.
	found := map[string]string{}
	for name, attribute := range assigned {
		value, problems := attribute.Expr.Value(nil)
		if !problems.HasErrors() && value.Type() == cty.String && !value.IsNull() && len(value.AsString()) <= longest {
			found[name] = value.AsString()
		}
	}
	return found, err
}

// assignments leaves it to the engine to explain a file that cannot be read.
func (m *Module) assignments(files []string) (_ hcl.Attributes, known bool) {
	assigned := hcl.Attributes{}
	for _, name := range files {
		text, err := os.ReadFile(m.Path(name))
		file, problems := tfconfig.Parse(name, withoutByteOrderMark(text))
		if err != nil || problems.HasErrors() {
			return assigned, false
		}
		attributes, _ := file.Body.JustAttributes() // The engine refuses a block.
		maps.Copy(assigned, attributes)
	}
	return assigned, true
}

// indented gives each value its own line, because Terraform's errors quote the whole line that they point at.
func indented(value any) []byte {
	text, _ := json.MarshalIndent(value, "", "  ") // All of it came from valid JSON.
	return append(text, '\n')
}

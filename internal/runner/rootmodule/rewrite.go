package rootmodule

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// ModuleDirs has the absolute folder of each module that init has installed, by the names of the calls that lead to
// it, with dots between them. The root module's name is empty.
func (m *Module) ModuleDirs() (map[string]string, error) {
	installed, err := m.installedModules()
	dirs := map[string]string{"": m.Path()}
	for _, module := range installed.Modules {
		if dirs[module["Key"]] = module["Dir"]; !filepath.IsAbs(module["Dir"]) {
			dirs[module["Key"]] = m.Path(module["Dir"])
		}
	}
	return dirs, err
}

// eachFile visits the files that the engine would load from one of ModuleDirs.
func (m *Module) eachFile(dir string, visit func(file string, text []byte) error) error {
	files, err := tfconfig.Files(os.DirFS(dir), ".", m.engine)
	for _, name := range files {
		text, readErr := os.ReadFile(filepath.Join(dir, name))
		if err = errors.Join(err, readErr); readErr == nil {
			err = errors.Join(err, visit(filepath.Join(dir, name), text))
		}
	}
	return err
}

// TextOf is all the configuration in one of ModuleDirs.
func (m *Module) TextOf(dir string) (all []byte, _ error) {
	err := m.eachFile(dir, func(_ string, text []byte) error {
		all = append(append(all, text...), '\n')
		return nil
	})
	return all, err
}

// Rewriting replaces references in expressions, and leaves all other text alone.
type Rewriting struct {
	// Hint matches every file that has such a reference.
	Hint *regexp.Regexp
	// Replace is given the names in a reference, and returns how many of the first to replace, and with what.
	Replace func(steps []string) (count int, with string)
}

// Rewrite changes the files in one of ModuleDirs. A symbolic link is replaced, since other modules may share its file.
func (m *Module) Rewrite(dir string, r Rewriting) error {
	return m.eachFile(dir, func(file string, text []byte) error {
		if !r.Hint.Match(text) {
			return nil
		}
		rewritten := text
		if strings.HasSuffix(file, ".json") {
			rewritten = r.inJSON(file, text)
		} else if parsed, problems := tfconfig.Parse(file, text); !problems.HasErrors() { // Else the engine objects.
			rewritten = r.inSyntax(text, parsed.Body.(*hclsyntax.Body))
		}
		if bytes.Equal(rewritten, text) {
			return nil
		}
		return errors.Join(os.Remove(file), os.WriteFile(file, rewritten, 0o644))
	})
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// inJSON passes over the variables' defaults, whose strings are no templates.
func (r Rewriting) inJSON(file string, text []byte) []byte {
	parsed, problems := tfconfig.Parse(file, text)
	if problems.HasErrors() {
		return text // The engine objects.
	}
	content, _, _ := parsed.Body.PartialContent(&hcl.BodySchema{
		Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}},
	})
	var defaults []hcl.Range
	for _, variable := range content.Blocks {
		if given := tfconfig.Attribute(variable.Body, "default"); given != nil {
			defaults = append(defaults, given.Range)
		}
	}
	var rewritten []byte
	copied := 0
	for _, at := range jsonString.FindAllIndex(text, -1) {
		if !slices.ContainsFunc(defaults, func(literal hcl.Range) bool { return literal.ContainsOffset(at[0]) }) {
			rewritten = append(append(rewritten, text[copied:at[0]]...), r.inJSONString(text[at[0]:at[1]])...)
			copied = at[1]
		}
	}
	return append(rewritten, text[copied:]...)
}

func (r Rewriting) inJSONString(quoted []byte) []byte {
	var template string
	if json.Unmarshal(quoted, &template) != nil {
		return quoted
	}
	parsed, problems := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
	if problems.HasErrors() {
		return quoted
	}
	if rewritten := string(r.inSyntax([]byte(template), parsed)); rewritten != template {
		quoted, _ = json.Marshal(rewritten) // Strings always encode.
	}
	return quoted
}

func (r Rewriting) inSyntax(text []byte, parsed hclsyntax.Node) []byte {
	type edit struct {
		at   hcl.Range
		with string
	}
	var edits []edit
	_ = hclsyntax.VisitAll(parsed, func(node hclsyntax.Node) hcl.Diagnostics {
		if mention, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
			steps := []string{mention.Traversal.RootName()}
			for _, step := range mention.Traversal[1:] {
				steps = append(steps, tfconfig.StepName(step))
			}
			if count, with := r.Replace(steps); count > 0 {
				edits = append(edits, edit{mention.Traversal[:count].SourceRange(), with})
			}
		}
		return nil
	})
	slices.SortFunc(edits, func(a, b edit) int { return b.at.Start.Byte - a.at.Start.Byte })
	text = slices.Clone(text)
	for _, e := range slices.Compact(edits) {
		text = slices.Replace(text, e.at.Start.Byte, e.at.End.Byte, []byte(e.with)...)
	}
	return text
}

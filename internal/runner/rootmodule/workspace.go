package rootmodule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// selectionFile is where the engines keep the selected workspace. The runner hides TF_WORKSPACE from them.
const selectionFile = engineDir + "/environment"

// Select chooses the workspace of the next commands, without asking the backend.
func (m *Module) Select(workspace string) error {
	_, err := m.writePrivate(selectionFile, []byte(workspace))
	return err
}

// Selected is the workspace that the next command would use.
func (m *Module) Selected() string {
	name, _ := os.ReadFile(m.privatePath(selectionFile)) // Without the file it is the default.
	return cmp.Or(strings.TrimSpace(string(name)), api.DefaultWorkspace)
}

// SelectedInSource is the workspace that an engine would use by hand, if the source selects one.
func (m *Module) SelectedInSource() string {
	name, _ := m.tree.ReadFile(path.Join(m.dir, DataDir, path.Base(selectionFile))) // Few sources have the file.
	return strings.TrimSpace(string(name))
}

// WriteInWorkspace puts a name in place of terraform.workspace, in the root module and in all that init has
// installed. It is for a state that the engine must reach as its default workspace.
func (m *Module) WriteInWorkspace(workspace string) error {
	installed, err := m.installedModules()
	if err != nil {
		return err
	}
	for _, module := range append(installed.Modules, map[string]string{"Dir": "."}) {
		dir := module["Dir"]
		if !filepath.IsAbs(dir) {
			dir = m.Path(dir)
		}
		files, err := tfconfig.Files(os.DirFS(dir), ".", m.engine)
		for _, name := range files {
			err = errors.Join(err, writeInWorkspace(filepath.Join(dir, name), workspace))
		}
		if err != nil {
			return fmt.Errorf("give the modules the name of the workspace: %w", err)
		}
	}
	return nil
}

var (
	mayNameWorkspace = regexp.MustCompile(`(?s)\b(terraform|tofu)\b.*\b(workspace|env)\b`)
	jsonString       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

func writeInWorkspace(file, workspace string) error {
	text, err := os.ReadFile(file)
	if err != nil || !mayNameWorkspace.Match(text) {
		return err
	}
	named := text
	if strings.HasSuffix(file, ".json") {
		named = inJSON(file, text, workspace)
	} else if parsed, problems := tfconfig.Parse(file, text); !problems.HasErrors() { // Else the engine objects.
		named = withWorkspace(text, parsed.Body.(*hclsyntax.Body), workspace)
	}
	if bytes.Equal(named, text) {
		return nil
	}
	return os.WriteFile(file, named, 0o644)
}

// inJSON passes over the variables' defaults, whose strings are no templates.
func inJSON(file string, text []byte, workspace string) []byte {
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
	var named []byte
	copied := 0
	for _, at := range jsonString.FindAllIndex(text, -1) {
		if !slices.ContainsFunc(defaults, func(literal hcl.Range) bool { return literal.ContainsOffset(at[0]) }) {
			named = append(append(named, text[copied:at[0]]...), inJSONString(text[at[0]:at[1]], workspace)...)
			copied = at[1]
		}
	}
	return append(named, text[copied:]...)
}

func inJSONString(quoted []byte, workspace string) []byte {
	var template string
	if json.Unmarshal(quoted, &template) != nil {
		return quoted
	}
	parsed, problems := hclsyntax.ParseTemplate([]byte(template), "", hcl.InitialPos)
	if problems.HasErrors() {
		return quoted
	}
	if named := string(withWorkspace([]byte(template), parsed, workspace)); named != template {
		quoted, _ = json.Marshal(named) // Strings always encode.
	}
	return quoted
}

func withWorkspace(text []byte, parsed hclsyntax.Node, workspace string) []byte {
	var mentions []hcl.Range
	_ = hclsyntax.VisitAll(parsed, func(node hclsyntax.Node) hcl.Diagnostics {
		if mention, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(mention.Traversal) > 1 {
			root, step := mention.Traversal.RootName(), tfconfig.StepName(mention.Traversal[1])
			if (root == "terraform" || root == "tofu") && (step == "workspace" || step == "env") {
				mentions = append(mentions, mention.Traversal[:2].SourceRange())
			}
		}
		return nil
	})
	slices.SortFunc(mentions, func(a, b hcl.Range) int { return b.Start.Byte - a.Start.Byte })
	text = slices.Clone(text)
	for _, at := range slices.Compact(mentions) {
		text = slices.Replace(text, at.Start.Byte, at.End.Byte, fmt.Appendf(nil, "(%q)", workspace)...)
	}
	return text
}

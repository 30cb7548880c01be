package rootmodule

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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

var mayNameWorkspace = regexp.MustCompile(`(?s)\b(terraform|tofu)\b.*\b(workspace|env)\b`)

// WriteInWorkspace puts a name in place of terraform.workspace, in the root module and in all that init has
// installed. It is for a state that the engine must reach as its default workspace.
func (m *Module) WriteInWorkspace(workspace string) error {
	replace := func(steps []string) (int, string) {
		isEngine := steps[0] == "terraform" || steps[0] == "tofu"
		if isEngine && len(steps) > 1 && (steps[1] == "workspace" || steps[1] == "env") {
			return 2, fmt.Sprintf("(%q)", workspace)
		}
		return 0, ""
	}
	dirs, err := m.ModuleDirs()
	for _, dir := range dirs {
		err = errors.Join(err, m.Rewrite(dir, Rewriting{Hint: mayNameWorkspace, Replace: replace}))
	}
	if err != nil {
		return fmt.Errorf("give the modules the name of the workspace: %w", err)
	}
	return nil
}

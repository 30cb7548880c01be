package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"regexp"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/magos-serverless/magos/internal/statefile"
)

// PullState returns nothing when there is no state.
func (e *Engine) PullState(ctx context.Context) ([]byte, error) {
	pulled, err := e.read(ctx, "state pull")
	if err != nil {
		return nil, err
	}
	return statefile.Document(string(pulled))
}

// PushState does not force, so the engine refuses to overwrite a newer or an unrelated state.
func (e *Engine) PushState(ctx context.Context, file string) error {
	args, err := e.arguments("state push", e.loadsWithVariables, "-lock=true", file)
	if err != nil {
		return err
	}
	return e.runLocking(ctx, command{args: args})
}

// EditState runs state mv or state rm. What they print stays out of the log, where it would read as if it had been
// done to the real state.
func (e *Engine) EditState(ctx context.Context, verb string, addresses ...string) error {
	backup := "-backup=" + e.tools.Scratch("edit.backup") // In the module's folder, it would be saved with the plan.
	_, err := e.read(ctx, "state "+verb, append([]string{"-no-color", backup}, addresses...)...)
	return err
}

// Schema says which attributes the providers call sensitive. It is empty when they cannot be asked, and every value
// is then hidden.
func (e *Engine) Schema(ctx context.Context) statefile.Schema {
	var providers tfjson.ProviderSchemas
	text, err := e.read(ctx, "providers schema", "-json", "-no-color")
	if err == nil {
		err = json.NewDecoder(bytes.NewReader(text)).Decode(&providers)
	}
	if err != nil {
		e.tools.Log.Printf("No value will be shown, because the providers' schemas cannot be read: %v", err)
		return statefile.Schema{}
	}
	return statefile.SchemaOf(&providers)
}

// Unlock releases the state lock with this ID.
func (e *Engine) Unlock(ctx context.Context, id string) error {
	args, err := e.arguments("force-unlock", e.opensStateWithVariables, "-no-color", "-force", id)
	if err != nil {
		return err
	}
	return e.run(ctx, command{args: args})
}

// NewWorkspace creates a named workspace in the backend.
func (e *Engine) NewWorkspace(ctx context.Context, name string) error {
	args, err := e.arguments("workspace new", e.opensStateWithVariables, "-no-color", name)
	if err != nil {
		return err
	}
	return e.runLocking(ctx, command{args: args})
}

var unselectedWorkspace = regexp.MustCompile(`(?m)^  ([\w.~$&+=@-]{1,90})$`)

// UnselectedWorkspaces lists the backend's workspaces, but for the one in use. The engine holds no lock and no state
// meanwhile, so it is killed when ctx ends. Its errors stay out of the log, where they would read as the run's.
func (e *Engine) UnselectedWorkspaces(ctx context.Context) (names []string, _ error) {
	args, err := e.arguments("workspace list", e.opensStateWithVariables, "-no-color")
	if err != nil {
		return nil, err
	}
	process := exec.CommandContext(ctx, e.tools.Program, args...)
	process.Dir, process.Env, process.SysProcAttr = e.dir, e.environment(nil).List(), processAttributes()
	process.WaitDelay = time.Second
	listing, err := process.Output()
	for _, line := range unselectedWorkspace.FindAllSubmatch(listing, -1) {
		names = append(names, string(line[1]))
	}
	return names, err
}

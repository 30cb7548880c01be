package toolchain

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
)

// Engine runs the engine's commands in one folder.
type Engine struct {
	Abilities
	// Upgrade lets init pass over the lock file.
	Upgrade bool

	tools *Toolchain
	dir   string
	// module is nil in a folder that only downloads one.
	module *rootmodule.Module
}

// In returns the engine for a root module.
func (t *Toolchain) In(module *rootmodule.Module) *Engine {
	spec := t.Workspace().Terraform
	return &Engine{
		Abilities: abilitiesOf(spec.Engine, spec.Version), tools: t, dir: module.Path(), module: module,
	}
}

// GetModules downloads the modules that the configuration in dir calls, and says on progress where they are.
func (t *Toolchain) GetModules(ctx context.Context, dir string, progress io.Writer) error {
	return (&Engine{tools: t, dir: dir}).run(ctx, command{args: []string{"get", "-no-color"}, data: progress})
}

// arguments spell a command: its name, the var files if it takes them, and the rest.
func (e *Engine) arguments(name string, takesVarFiles bool, rest ...string) ([]string, error) {
	args := strings.Fields(name)
	if takesVarFiles {
		files, err := e.module.VarFiles()
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			args = append(args, "-var-file="+file)
		}
	}
	return append(args, rest...), nil
}

// read runs a command that loads the configuration, and returns its output, which stays out of the log.
func (e *Engine) read(ctx context.Context, name string, rest ...string) ([]byte, error) {
	args, err := e.arguments(name, e.loadsWithVariables, rest...)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	err = e.run(ctx, command{args: args, data: &output})
	return output.Bytes(), err
}

// Init opens the backend. With an empty one it is for a local state, which -backend-config would not fit.
func (e *Engine) Init(ctx context.Context, config rootmodule.Backend, downloadModules bool) error {
	args, err := e.arguments("init", e.loadsWithVariables, "-no-color", "-input=false",
		fmt.Sprint("-get=", downloadModules), fmt.Sprint("-upgrade=", e.Upgrade && downloadModules))
	if err != nil {
		return err
	}
	for _, file := range append(slices.Clone(config.Files), config.SettingsFile) {
		if file != "" {
			args = append(args, "-backend-config="+file)
		}
	}
	initialise := command{args: args}
	if config.Type == "" {
		initialise.flags = e.tools.Flags.WithoutBackend()
	}
	switch err := e.installingProviders(func() error { return e.run(ctx, initialise) }); {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "state migration"):
		return fmt.Errorf("the source holds a terraform.tfstate: push it to the backend with magos state push, "+
			"and remove it from the source: %w", err)
	case config.Type == rootmodule.BackendKubernetes && strings.Contains(err.Error(), "is forbidden"):
		return fmt.Errorf("a kubernetes backend with settings of its own lists the namespace's Secrets, which the "+
			"pod's ServiceAccount may not: use the default backend, or bind the ClusterRole magos-state-backend to "+
			"an account of this Workspace's own: %w", err)
	default:
		return err
	}
}

// InitWithoutBackend is only for the engine's account of a fault in the module.
func (e *Engine) InitWithoutBackend(ctx context.Context) error {
	return e.run(ctx, command{args: []string{"init", "-no-color", "-input=false", "-backend=false"}})
}

// BackendConfig returns the values of -backend-config that init gets from the pod or from Terragrunt.
func (e *Engine) BackendConfig() []string { return e.tools.Flags.BackendConfig() }

// Evaluate returns an expression's value as JSON, with the variables that init has. It opens the backend.
func (e *Engine) Evaluate(ctx context.Context, expression string) ([]byte, error) {
	args, err := e.arguments("console -no-color", true)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	question := strings.NewReader("base64encode(jsonencode(nonsensitive(sensitive(" + expression + "))))\n")
	args = slices.Insert(args, 1, e.tools.Flags.InitVariables()...)
	if err := e.run(ctx, command{args: args, input: question, data: &output}); err != nil {
		return nil, err
	}
	// Warnings come first.
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	value, err := base64.StdEncoding.DecodeString(strings.Trim(lines[len(lines)-1], `"`))
	if err != nil {
		return nil, errors.New("its value is not known before a plan")
	}
	return value, nil
}

// parallelism is the Workspace's flag, which wins over one in TF_CLI_ARGS.
func (e *Engine) parallelism() []string {
	if count := e.tools.Workspace().Terraform.Parallelism; count > 0 {
		return []string{fmt.Sprint("-parallelism=", count)}
	}
	return nil
}

// Plan saves a plan of the kind that flags say.
func (e *Engine) Plan(ctx context.Context, planFile string, flags []string, diff *Held) (hasChanges bool, _ error) {
	const exitWithChanges = 2
	args, err := e.arguments("plan", true, "-no-color", "-input=false", "-detailed-exitcode", "-out="+planFile,
		fmt.Sprint("-lock=", e.tools.PlansWithLock()))
	if err != nil {
		return false, err
	}
	err = e.run(ctx, command{args: slices.Concat(args, e.parallelism(), flags), held: diff})
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitWithChanges {
		return true, nil
	}
	return false, explainRemoteExecution(explainAbruptEnd(err))
}

// Show returns the plan's JSON as the engine wrote it, since policies may use fields that no library knows.
func (e *Engine) Show(ctx context.Context, planFile string) ([]byte, error) {
	planJSON, err := e.read(ctx, "show", "-json", "-no-color", planFile)
	if err != nil {
		return nil, err
	}
	// A plan in an unknown format could pass every check by seeming to change nothing.
	var head struct {
		Format string `json:"format_version"`
	}
	if err := json.Unmarshal(planJSON, &head); err != nil {
		return nil, fmt.Errorf("read the engine's plan: %w", err)
	}
	return planJSON, (&tfjson.Plan{FormatVersion: head.Format}).Validate()
}

// Apply applies a saved plan.
func (e *Engine) Apply(ctx context.Context, planFile string, withVarFiles bool, outputs *Held) error {
	args, err := e.arguments("apply", withVarFiles, "-no-color", "-auto-approve", "-input=false")
	if err != nil {
		return err
	}
	args = slices.Concat(args, e.parallelism(), []string{planFile})
	return explainRemoteExecution(e.runLocking(ctx, command{args: args, held: outputs}))
}

// RefusedVarFiles reports an engine that did nothing, because it takes no -var-file with a saved plan.
func RefusedVarFiles(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.HasPrefix(failure.Error(), "Error: Can't set variables when applying a saved plan")
}

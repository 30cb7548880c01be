package byhand

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// Root is a root module or a Terragrunt unit in a clone.
type Root struct {
	// InitFlags go to init, and VarFlags to every command that takes variables.
	InitFlags, VarFlags []string
	// Env is added to the clone's.
	Env map[string]string

	clone     *Clone
	dir       string
	command   []string
	workspace string
}

// Root chooses a folder, and the programs and the named workspace that tools names.
func (c *Clone) Root(path string, tools api.Terraform) *Root {
	c.t.Helper()
	engine := testtools.Path(c.t, "terraform")
	if tools.Engine == api.EngineOpenTofu {
		engine = testtools.Path(c.t, "tofu")
	}
	r := &Root{
		clone: c, dir: filepath.Join(c.Dir, path), command: []string{engine}, workspace: tools.NamedWorkspace(),
		Env: map[string]string{},
	}
	if tools.Terragrunt != nil {
		terragrunt := testtools.Path(c.t, "terragrunt")
		r.command = []string{terragrunt, "run", "--"}
		r.Env = map[string]string{
			"TG_TF_PATH": engine, "TG_NON_INTERACTIVE": "true", "TG_NO_COLOR": "true", "TG_NO_TIPS": "true",
			"TG_TF_FORWARD_STDOUT": "true", "TG_LOG_LEVEL": "warn", "TG_NO_AUTO_PROVIDER_CACHE_DIR": "true",
			"PATH": strings.Join([]string{filepath.Dir(engine), filepath.Dir(terragrunt), c.Env["PATH"]}, ":"),
		}
	}
	return r
}

// Try runs one of the engine's commands, and returns its standard output.
func (r *Root) Try(args ...string) (string, error) {
	return r.clone.run(r.dir, r.Env, r.command[0], slices.Concat(r.command[1:], args)...)
}

// Run is Try for a command that must succeed.
func (r *Root) Run(args ...string) string {
	r.clone.t.Helper()
	output, err := r.Try(args...)
	require.NoError(r.clone.t, err)
	return output
}

// GenerateStack runs the stack file in a folder of the clone, for a unit that comes from it.
func (r *Root) GenerateStack(path string) {
	r.clone.t.Helper()
	_, err := r.clone.run(filepath.Join(r.clone.Dir, path), r.Env, r.command[0], "stack", "generate")
	require.NoError(r.clone.t, err)
}

// initialise leaves init to Terragrunt when there is nothing to tell it.
func (r *Root) initialise() error {
	if isUnit := len(r.command) > 1; isUnit && len(r.InitFlags) == 0 && r.workspace == "" {
		return nil
	}
	_, err := r.Try(append([]string{"init", "-no-color", "-input=false", "-reconfigure"}, r.InitFlags...)...)
	if err == nil && r.workspace != "" {
		_, err = r.Try("workspace", "select", "-or-create", r.workspace)
	}
	return err
}

// Plan is a saved plan.
type Plan struct {
	// JSON is what show -json prints.
	JSON []byte

	root *Root
	file string
}

// TryPlan runs init and plan.
func (r *Root) TryPlan(flags ...string) (*Plan, error) {
	plan := &Plan{root: r, file: filepath.Join(r.clone.t.TempDir(), "plan")}
	if err := r.initialise(); err != nil {
		return nil, err
	}
	_, err := r.Try(slices.Concat([]string{"plan", "-no-color", "-input=false", "-out=" + plan.file}, r.VarFlags,
		flags)...)
	if err != nil {
		return nil, err
	}
	shown, err := r.Try("show", "-json", plan.file)
	// Terragrunt's hooks may print around it.
	_, shown, _ = strings.Cut(shown, `{"format_version"`)
	return plan, cmp.Or(err,
		json.NewDecoder(strings.NewReader(`{"format_version"`+shown)).Decode((*json.RawMessage)(&plan.JSON)))
}

// Plan is TryPlan for a plan that must succeed.
func (r *Root) Plan(flags ...string) *Plan {
	r.clone.t.Helper()
	plan, err := r.TryPlan(flags...)
	require.NoError(r.clone.t, err)
	return plan
}

// Text is the plan as the engine shows it to a person.
func (p *Plan) Text() string {
	p.root.clone.t.Helper()
	return p.root.Run("show", "-no-color", p.file)
}

// Changes are those of the plan.
func (p *Plan) Changes() Changes {
	p.root.clone.t.Helper()
	return ChangesIn(p.root.clone.t, p.JSON)
}

// Apply applies the plan.
func (p *Plan) Apply() {
	p.root.clone.t.Helper()
	apply := append([]string{"apply", "-no-color", "-input=false", "-auto-approve"}, p.root.VarFlags...)
	_, err := p.root.Try(append(slices.Clip(apply), p.file)...)
	// Terragrunt withholds a unit's var files from a saved plan, and OpenTofu then misses them.
	if err != nil && strings.Contains(err.Error(), "Mismatch between input and plan variable value") {
		_, err = p.root.Try(apply...)
	}
	require.NoError(p.root.clone.t, err)
}

// Outputs are those of the root's state.
func (r *Root) Outputs() (outputs map[string]Output) {
	r.clone.t.Helper()
	require.NoError(r.clone.t, json.Unmarshal([]byte(r.Run("output", "-json")), &outputs))
	return outputs
}

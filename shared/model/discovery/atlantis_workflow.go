package discovery

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// needlessFlags are what a run does anyway, or does not need.
var needlessFlags = []string{"no-color", "input", "reconfigure", "lock", "out", "auto-approve", "detailed-exitcode"}

// passedFlags reach the engine through TF_CLI_ARGS.
var passedFlags = []string{"lock-timeout", "compact-warnings", "lockfile"}

func (a *atlantisFile) readWorkflow(project *yamltree.Node, root *Root) {
	name := a.text(project, "workflow")
	workflow := a.workflows.Get(cmp.Or(name, "default"))
	if workflow == nil && name != "" && name != "default" {
		a.say(api.SeverityWarning, project.Get("workflow"),
			"the workflow %s is not in this file: carry over what the server's configuration gives it", name)
	}
	if root.IsUnit && root.Terraform.Workspace != "" && !selectsWorkspace(workflow) {
		a.say(api.SeverityWarning, project.Get("workspace"), "the default workspace is used, since nothing here "+
			"selects this one for Terragrunt. If the server's workflow does, set terraform.workspace")
		root.Variant, root.Terraform.Workspace = root.Terraform.Workspace, ""
	}
	for _, stage := range workflow.Keys() {
		switch stage {
		case "plan", "apply":
			for _, step := range a.actionsOf(workflow.Get(stage)) {
				a.readSettings(step, stage == "plan", root)
			}
		case policyCheck:
		default:
			a.say(api.SeverityWarning, workflow.Fields[stage], "the stage %s has no equivalent", stage)
		}
	}
	a.readCommands(project, workflow, root)
	// Atlantis loads this file by itself, and last.
	own := path.Join(root.Dir, "env", cmp.Or(root.Terraform.Workspace, api.DefaultWorkspace)+".tfvars")
	if _, err := fs.Stat(a.tree, own); err == nil && !root.IsUnit && !slices.Contains(root.Terraform.VarFiles, own) {
		root.Terraform.VarFiles = append(root.Terraform.VarFiles, own)
	}
}

// selectsWorkspace exists because Atlantis does so only in its own steps. Generated files give each Terragrunt unit a
// workspace just to keep their folders apart.
func selectsWorkspace(workflow *yamltree.Node) (selects bool) {
	if steps := workflow.Get("plan").Get("steps"); steps != nil {
		steps.Leaves("", func(at string, leaf *yamltree.Node) {
			selects = selects || leaf.Text == "plan" || strings.Contains(at, "].plan") ||
				strings.Contains(leaf.Text, "WORKSPACE")
		})
	}
	return selects
}

// readSettings takes what needs no step, and leaves the commands to readCommands.
func (a *atlantisFile) readSettings(step action, planning bool, root *Root) {
	switch kind := step.kind; {
	case kind == "init" || kind == "plan" || kind == "apply":
		if planning {
			a.readArguments(a.list(step.settings, "extra_args"), kind, root)
		}
	case step.isFixedVariable():
		a.readVariable(step.settings, root)
	case kind != "show" && kind != policyCheck && !step.isCommand():
		a.say(api.SeverityWarning, step.settings, "a %s step has no equivalent, and is not run", kind)
	}
}

// expand fills in the variables that Atlantis gives its shell, and reports whether the text needs no other.
func expand(text string, root *Root) (expanded string, whole bool) {
	known := map[string]string{
		"WORKSPACE": cmp.Or(root.Terraform.Workspace, api.DefaultWorkspace), "PROJECT_NAME": root.Name,
		"REPO_REL_DIR": root.Dir, "DIR": ".",
	}
	whole = !strings.Contains(text, "$(") && !strings.Contains(text, "`")
	return os.Expand(text, func(name string) string {
		value, isKnown := known[name]
		whole = whole && isKnown
		return value
	}), whole
}

func (a *atlantisFile) readVariable(settings *yamltree.Node, root *Root) {
	switch name, value := a.text(settings, "name"), a.text(settings, "value"); {
	case name == "TF_WORKSPACE" && workspaceName.MatchString(value):
		root.Terraform.Workspace = value
	case name == "TF_IN_AUTOMATION" || name == "TF_INPUT":
	default:
		set(&root.Env, name, value)
	}
}

func set(values *map[string]string, name, value string) {
	if *values == nil {
		*values = map[string]string{}
	}
	(*values)[name] = value
}

// readArguments splits as the shell does that Atlantis runs the engine in.
func (a *atlantisFile) readArguments(arguments []*yamltree.Node, command string, root *Root) {
	if len(arguments) == 0 {
		return
	}
	var written []string
	for _, argument := range arguments {
		written = append(written, argument.Text)
	}
	line, whole := expand(strings.Join(written, " "), root)
	words, err := shellwords.Parse(line)
	if err != nil || !whole {
		a.say(api.SeverityWarning, arguments[0], "its projects are skipped, because these extra_args need a shell: "+
			"write them out, or write those Workspaces")
		root.unknowable, a.Undecided = true, append(a.Undecided, root.Dir)
		return
	}
	flags, _ := tfconfig.Flags(words)
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		key, setting, isPair := strings.Cut(value, "=")
		file, inside := inRepository(root.Dir, value)
		count, _ := strconv.ParseInt(value, 10, 16) // Anything else is reported below.
		switch {
		case slices.Contains(needlessFlags, name):
		case name == "var-file" && inside:
			root.Terraform.VarFiles = append(slices.DeleteFunc(root.Terraform.VarFiles, func(earlier string) bool {
				return earlier == file
			}), file)
		case name == "var" && isPair:
			set(&root.Values, key, setting)
		case name == "backend-config" && isPair:
			set(&root.BackendSettings, key, setting)
		case name == "backend-config" && inside:
			root.Backend.ConfigFiles = append(root.Backend.ConfigFiles, file)
		case name == "parallelism" && count > 0:
			root.Terraform.Parallelism = int32(count)
		case slices.Contains(passedFlags, name):
			variable := "TF_CLI_ARGS_" + command
			set(&root.Env, variable, strings.TrimSpace(root.Env[variable]+" -"+flag))
		default:
			a.say(api.SeverityWarning, arguments[0], "-%s has no equivalent here, and is left out", name)
		}
	}
}

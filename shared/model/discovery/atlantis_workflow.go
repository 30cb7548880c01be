package discovery

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// workflowReading finds the command lines and the environment that a workflow gives one root's engine.
type workflowReading struct {
	*atlantisFile
	root *Root
	// workspace is the project's, whichever the engine is in.
	workspace string
	// flags are those of init, plan and apply, in the order in which the engine reads them.
	flags map[string][]givenFlag
	// called is the engine that the workflow or Terragrunt calls by name, if any.
	called api.Engine
	// plansItself is true when the plan is a command of the workflow's own, and that command could be read.
	plansItself bool
}

// environment has the settings of a stage's env steps with a fixed value, by name.
type environment map[string]*yamltree.Node

func (e environment) value(name string) string { return e[name].Get("value").GetText() }

func (a *atlantisFile) readWorkflow(project *yamltree.Node, root *Root) (called api.Engine) {
	name := a.text(project, "workflow")
	workflow := a.workflows.Get(cmp.Or(name, "default"))
	if workflow == nil && name != "" && name != "default" {
		a.say(api.SeverityWarning, project.Get("workflow"),
			"the workflow %s is not in this file: carry over what the server's configuration gives it", name)
	}
	w := &workflowReading{
		atlantisFile: a, root: root, workspace: cmp.Or(root.Terraform.Workspace, api.DefaultWorkspace),
		flags: map[string][]givenFlag{}, called: a.folders[root.Dir].tools.engine,
	}
	isUnselected := root.Terraform.Workspace != "" && !selectsWorkspace(workflow)
	if root.IsUnit && isUnselected {
		a.say(api.SeverityWarning, project.Get("workspace"), "the default workspace is used, since nothing here "+
			"selects this one for Terragrunt. If the server's workflow does, set terraform.workspace")
		root.Variant, root.Terraform.Workspace = root.Terraform.Workspace, ""
	}
	for _, stage := range workflow.Keys() {
		if stage != "plan" && stage != "apply" && stage != policyCheck {
			a.say(api.SeverityWarning, workflow.Fields[stage], "the stage %s has no equivalent", stage)
		}
	}
	planning := w.readStage("plan", a.actionsOf(workflow.Get("plan")))
	w.takeVariables(planning)
	w.compareVariables(planning, w.readStage("apply", a.actionsOf(workflow.Get("apply"))))
	if !root.IsUnit && isUnselected && w.plansItself {
		a.say(api.SeverityWarning, project.Get("workspace"), "this workspace is used, although the workflow's own "+
			"plan command does not select it: check which workspace holds the state")
	}
	// Atlantis's own plan step loads this file, and last.
	own := path.Join("env", w.workspace+".tfvars")
	if _, err := fs.Stat(a.tree, path.Join(root.Dir, own)); err == nil && !root.IsUnit && !w.plansItself {
		w.flags["plan"] = append(w.flags["plan"], givenFlag{text: "var-file=" + own, at: project})
	}
	w.takeFlags()
	a.readCommands(project, workflow, root)
	return w.called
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

// readStage returns the variables with which the stage plans or applies. An env step reaches only the steps below it,
// and no other stage.
func (w *workflowReading) readStage(stage string, actions []action) environment {
	env, main := environment{}, placeOf(actions, stage)
	for at, c := range actions {
		isOwn := c.kind == "init" || c.kind == "plan" || c.kind == "apply"
		switch {
		case !isOwn && c.kind != "env" && c.kind != "show" && c.kind != policyCheck && !c.isCommand():
			w.say(api.SeverityWarning, c.settings, "a %s step has no equivalent, and is not run", c.kind)
		case main >= 0 && at > main:
			if c.kind == stage {
				w.say(api.SeverityWarning, c.settings, "a second %s step has no equivalent, and is not run", stage)
			}
		case c.kind == "env" && enginePath.MatchString(c.settings.Get("name").GetText()):
			w.readEnginePath(c, stage)
		case c.isFixedVariable():
			env[w.text(c.settings, "name")] = c.settings
		case c.kind == stage || (c.kind == "init" && stage == "plan"):
			w.readArguments(c.kind, env, w.list(c.settings, "extra_args"))
		case c.kind == "run":
			w.readEngineCalls(stage, env, c, at == main)
		}
	}
	for _, command := range commandsOf[stage] {
		if _, wasRead := w.flags[command]; !wasRead { // A script or Terragrunt may run it.
			w.addCall(command, env, nil, nil)
		}
	}
	return env
}

var commandsOf = map[string][]string{"plan": {"init", "plan"}, "apply": {"apply"}}

// readEnginePath takes the variable by which a workflow tells Terragrunt its engine. It wins over terraform_binary.
func (w *workflowReading) readEnginePath(c action, stage string) {
	switch written := cmp.Or(c.settings.Get("value").GetText(), c.command()); {
	case stage != "plan" || !w.root.IsUnit:
	case strings.Contains(written, "ATLANTIS_TERRAFORM_DISTRIBUTION"):
		w.called = ""
	case engineIn(written) != "":
		w.called = engineIn(written)
	default:
		w.say(api.SeverityWarning, c.settings, "this is left out, because it names neither terraform nor tofu: "+
			"check terraform.engine")
	}
}

func isFlagsVariable(name string) bool {
	return strings.HasPrefix(name+"_", tfconfig.FlagsVariable+"_")
}

// isSettled reports a variable that the runner sets itself, or that has become flags.
func isSettled(name string) bool {
	command := strings.TrimPrefix(strings.TrimPrefix(name, tfconfig.FlagsVariable), "_")
	return name == "TF_IN_AUTOMATION" || name == "TF_INPUT" ||
		(isFlagsVariable(name) && slices.Contains([]string{"", "init", "plan", "apply"}, command))
}

func (w *workflowReading) takeVariables(env environment) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		switch value := w.text(env[name], "value"); {
		case name == "TF_WORKSPACE" && workspaceName.MatchString(value):
			w.root.Terraform.Workspace = value
		case name == "TF_WORKSPACE":
			w.say(api.SeverityWarning, env[name], "TF_WORKSPACE is left out, because it is no workspace's name")
		case isSettled(name):
		case isFlagsVariable(name):
			w.say(api.SeverityWarning, env[name], "%s is left out, because only init, plan and apply take flags", name)
		case reservedVariable.MatchString(name):
			w.say(api.SeverityWarning, env[name], "%s is left out, because no Workspace may set it", name)
		default:
			set(&w.root.Env, name, value)
		}
	}
}

// compareVariables keeps the apply's from the plan, which they never reached. A saved plan reads no TF_VAR_ again.
func (w *workflowReading) compareVariables(planning, applying environment) {
	variables := w.folders[w.root.Dir].declared.Variables
	for _, name := range slices.Sorted(maps.Keys(applying)) {
		variable, isInput := strings.CutPrefix(name, "TF_VAR_")
		isSame := planning[name] != nil && planning.value(name) == applying.value(name)
		if !isSame && !isSettled(name) && (!isInput || variables[variable].Ephemeral) {
			w.say(api.SeverityWarning, applying[name], "this value of %s is left out, because the apply gets the "+
				"plan's environment: to plan with fewer rights, set plan.serviceAccountName", name)
		}
	}
}

func set[V any](values *map[string]V, name string, value V) {
	if *values == nil {
		*values = map[string]V{}
	}
	(*values)[name] = value
}

package discovery

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const (
	// These are the API server's limits on a Workspace's steps, and on a word of a command.
	maxSteps, maxScript = 16, 16384

	policyCheck = "policy_check"
	// policiesName is the ConfigMap that takes the place of the server's policy sets.
	policiesName = "atlantis-policies"
)

var (
	engineCall = regexp.MustCompile(`(^|[^\w.-])(terraform|tofu|terragrunt)(\$\S+|[\d.]*)[ \t]+(-\S+[ \t]+)*[a-z].*`)
	// lackingVariable is what Atlantis tells a command, and no step is told.
	lackingVariable = regexp.MustCompile(`\$\{?(PLANFILE|POLICYCHECKFILE|USER_NAME|COMMENT_ARGS|HEAD_BRANCH_NAME|` +
		`PULL_(NUM|URL|AUTHOR)|BASE_BRANCH_NAME|(BASE|HEAD)_REPO_(NAME|OWNER)|ATLANTIS_(PR|TERRAFORM)_\w+)\b`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// reservedVariable is one that no Workspace may set.
	reservedVariable = regexp.MustCompile(`^(MAGOS_.*|KUBECONFIG)$`)
	// runnersVariable is settled before any step runs.
	runnersVariable = regexp.MustCompile(
		`^(MAGOS_.*|KUBECONFIG|TF_(WORKSPACE|DATA_DIR|LOG.*|CLI_ARGS.*)|TERRAGRUNT_TFPATH|TG_TF_PATH)$`)
	// conftestFlag chooses among the rules, and names no file or address.
	conftestFlag = regexp.MustCompile(`^(--all-namespaces|--fail-on-warn|(-n|--namespace|--rego-version)(=.+)?)$`)
)

// Each script has the command in place of its %s.
const (
	envScript      = "value=$(\n%s\n) || exit\nprintf '%%s\\n' \"%s=$value\" >> \"$MAGOS_ENV\""
	multienvScript = "pairs=$(\n%s\n) || exit\n" +
		`case $pairs in *=[\"\']*) echo 'A value is quoted: write NAME=value lines to $MAGOS_ENV.'; exit 1; esac` +
		"\nset -f; IFS=,; printf '%%s\\n' $pairs >> \"$MAGOS_ENV\""
)

// conftestScript names each file, since a ConfigMap's folder holds every file twice.
const conftestScript = `for file in "$POLICIES"/*.rego; do set -- "$@" --policy "$file"; done
exec conftest test --output json "$@" "$MAGOS_PLAN_JSON"`

// preambles give a command the folder and the variables that Atlantis would.
var preambles = map[api.StepTime]string{
	api.AfterPlan:  `cd "$MAGOS_MODULE" || exit; export SHOWFILE="$MAGOS_PLAN_JSON"` + "\n",
	api.AfterApply: `test "$MAGOS_RESULT" = Applied || exit 0` + "\n",
}

const commonPreamble = `export DIR="$MAGOS_MODULE" HEAD_COMMIT="$MAGOS_COMMIT"` + "\n"

// differences are what a person must know of a step that was carried over.
var differences = map[api.StepTime]string{
	api.BeforeInit: "which runs before every plan, drift check and apply, even with policy: observe",
	api.AfterPlan:  "a check, which has no network, no credential and no file of another step",
	api.AfterApply: "whose failure is shown and does not fail the apply",
}

// action is one step of a workflow, as Atlantis has it.
type action struct {
	kind string
	// settings is null for a bare name, and never nil.
	settings *yamltree.Node
}

func (a *atlantisFile) actionsOf(stage *yamltree.Node) (actions []action) {
	for _, step := range a.list(stage, "steps") {
		if step.IsScalar() {
			actions = append(actions, action{step.Text, &yamltree.Node{At: step.At}})
		}
		for _, kind := range step.Keys() {
			actions = append(actions, action{kind, step.Fields[kind]})
		}
	}
	return actions
}

func (c action) command() string { return cmp.Or(c.settings.Get("command"), c.settings).Text }

func (c action) isFixedVariable() bool {
	return c.kind == "env" && c.settings.Get("value") != nil && c.settings.Get("command") == nil
}

func (c action) isCommand() bool {
	return c.kind == "run" || c.kind == "multienv" || (c.kind == "env" && !c.isFixedVariable())
}

// placeOf finds Atlantis's own step of this name or, without one, a command that does its work. It is -1 for neither.
func placeOf(actions []action, verb string) int {
	if at := slices.IndexFunc(actions, func(c action) bool { return c.kind == verb }); at >= 0 {
		return at
	}
	return slices.IndexFunc(actions, func(c action) bool {
		return c.kind == "run" && slices.ContainsFunc(engineCall.FindAllString(c.command(), -1),
			func(call string) bool { return slices.Contains(strings.Fields(call), verb) })
	})
}

// timeOf says when the command at this place would run here, or why it has no time.
func timeOf(stage string, actions []action, at int) (_ api.StepTime, why string) {
	main, isRun := placeOf(actions, stage), actions[at].kind == "run"
	switch init := placeOf(actions, "init"); {
	case stage != policyCheck && main < 0:
		return "", "it may be what does the " + stage + ", which the runner does itself"
	case !isRun && (stage == policyCheck || at > main):
		return "", "only a step before init can set a variable"
	case stage == policyCheck || (stage == "plan" && at > main):
		return api.AfterPlan, ""
	case at > main:
		return api.AfterApply, ""
	case stage == "apply":
		return "", "no step runs before the apply alone"
	case isRun && init >= 0 && at > init:
		return "", "no step runs between init and the plan"
	default:
		return api.BeforeInit, ""
	}
}

// translation turns one project's commands into steps.
type translation struct {
	*atlantisFile
	root *Root
	// told is what Atlantis tells every command of the project.
	told []corev1.EnvVar
	// prepared are the commands that run before init, and so in the apply's pod too.
	prepared map[[3]string]bool
}

// readCommands names each command, whether or not it becomes a step.
func (a *atlantisFile) readCommands(project, workflow *yamltree.Node, root *Root) {
	t := translation{atlantisFile: a, root: root, prepared: map[[3]string]bool{}, told: []corev1.EnvVar{
		{Name: "PROJECT_NAME", Value: root.Name}, {Name: "REPO_REL_DIR", Value: root.Dir},
		{Name: "WORKSPACE", Value: cmp.Or(a.text(project, "workspace"), api.DefaultWorkspace)},
	}}
	t.readStage("plan", a.actionsOf(workflow.Get("plan")))
	switch wanted := a.text(project, policyCheck); {
	case wanted == "true" && workflow.Get(policyCheck) == nil:
		t.readStage(policyCheck, []action{{policyCheck, project.Get(policyCheck)}})
	case wanted != "false":
		t.readStage(policyCheck, a.actionsOf(workflow.Get(policyCheck)))
	}
	t.readStage("apply", a.actionsOf(workflow.Get("apply")))
}

func (t translation) readStage(stage string, actions []action) {
	var fixed []corev1.EnvVar
	for at, c := range actions {
		switch identity := [3]string{c.kind, c.settings.Get("name").GetText(), c.command()}; {
		case c.isFixedVariable():
			if name := t.text(c.settings, "name"); !reservedVariable.MatchString(name) {
				fixed = append(fixed, corev1.EnvVar{Name: name, Value: t.text(c.settings, "value")})
			}
		case !c.isCommand() && c.kind != policyCheck:
		case c.kind == "run" && t.root.IsUnit && strings.Contains(c.command(), "terragrunt "):
			t.say(api.SeverityWarning, c.settings, "this command is not run: the runner drives Terragrunt itself")
		case !t.Steps:
			t.say(api.SeverityWarning, c.settings, "this %s step is not run, since a WorkspaceSet takes no steps from "+
				"the repository: magos discover prints those that carry over, for its template or its Project", c.kind)
		case c.kind == policyCheck:
			t.addConftest(c)
		case stage == "apply" && at < placeOf(actions, stage) && t.prepared[identity]:
		default:
			when, why := timeOf(stage, actions, at)
			if why = cmp.Or(whyNoStep(c, when), why); why != "" {
				t.say(api.SeverityWarning, c.settings, "this %s step is not run: %s", c.kind, why)
				continue
			}
			t.prepared[identity] = t.prepared[identity] || when == api.BeforeInit
			t.addCommand(c, when, fixed)
		}
	}
}

// whyNoStep is empty for a command that would mean here what it means there.
func whyNoStep(c action, when api.StepTime) string {
	command, name, shellArgs := c.command(), c.settings.Get("name").GetText(), c.settings.Get("shellArgs")
	switch lacking := lackingVariable.FindStringSubmatch(command); {
	case strings.TrimSpace(command) == "":
		return "it has no command"
	case len(scriptOf(c, when)) > maxScript:
		return fmt.Sprintf("a step's command may have %d KiB, so put it in a file", maxScript>>10)
	case engineCall.MatchString(command):
		return "the runner drives the engine and Terragrunt itself"
	case lacking != nil:
		return "no step is given $" + lacking[1]
	case when != api.AfterPlan && strings.Contains(command, "SHOWFILE"):
		return "only a check is given the plan's JSON"
	case c.kind == "env" && (!variableName.MatchString(name) || runnersVariable.MatchString(name)):
		return fmt.Sprintf("no step can set %q, so write its value in the Workspace", name)
	case !slices.Contains([]string{"", "sh", "bash"}, c.settings.Get("shell").GetText()) ||
		(shellArgs != nil && shellArgs.Text != "-c"):
		return "it has a shell of its own, so write that step yourself"
	default:
		return ""
	}
}

func scriptOf(c action, when api.StepTime) string {
	script := strings.TrimSpace(c.command())
	switch c.kind {
	case "env":
		script = fmt.Sprintf(envScript, script, c.settings.Get("name").GetText())
	case "multienv":
		script = fmt.Sprintf(multienvScript, script)
	}
	return preambles[when] + commonPreamble + script + "\n"
}

func (t translation) addCommand(c action, when api.StepTime, fixed []corev1.EnvVar) {
	step := api.Step{
		When: when, Command: []string{cmp.Or(c.settings.Get("shell").GetText(), "sh"), "-c", scriptOf(c, when)},
		Env: slices.Clone(t.told),
	}
	difference := differences[when]
	if when != api.BeforeInit { // That has these from the pod.
		step.Env = append(step.Env, fixed...)
	} else if c.kind != "run" {
		difference += ", and whose values are masked as secrets"
	}
	t.say(api.SeverityWarning, c.settings, "this becomes the step %s, %s: read it, and name an image that has its "+
		"programs", t.add(c.kind, step), difference)
}

func (t translation) addConftest(c action) {
	step := api.Step{
		When: api.AfterPlan, Command: []string{"sh", "-c", conftestScript, "conftest"}, Report: api.ReportConftest,
		Allow: []api.Allowance{api.AllowSensitiveValues}, Env: []corev1.EnvVar{{Name: "POLICIES", Value: "/policies"}},
		VolumeMounts: []corev1.VolumeMount{{Name: "policies", MountPath: "/policies"}},
		Volumes: []api.StepVolume{{Name: "policies", ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: policiesName},
		}}},
	}
	var written []string
	for _, argument := range t.list(c.settings, "extra_args") {
		written = append(written, argument.Text)
	}
	words, err := shellwords.Parse(strings.Join(written, " "))
	if err != nil {
		t.say(api.SeverityWarning, c.settings, "these extra_args need a shell, and are left out")
	}
	isKept := false
	for _, word := range words {
		if isFlag := strings.HasPrefix(word, "-"); isFlag {
			if isKept = conftestFlag.MatchString(word); !isKept {
				t.say(api.SeverityWarning, c.settings, "%s has no equivalent here, and is left out",
					strings.Split(word, "=")[0])
			}
		}
		if isKept {
			step.Command = append(step.Command, word)
		}
	}
	t.say(api.SeverityWarning, c.settings, "this becomes the step %s: name an image that has Conftest, put the "+
		"server's rules in the ConfigMap %s, and move the step to the Project if it is to bind the Workspace",
		t.add("conftest", step), policiesName)
}

func (t translation) add(kind string, step api.Step) (name string) {
	step.Name = fmt.Sprintf("atlantis-%d-%s", len(t.root.Steps)+1, kind)
	t.root.Steps = append(t.root.Steps, step)
	return step.Name
}

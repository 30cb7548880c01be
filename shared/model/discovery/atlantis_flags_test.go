package discovery_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func withInputs(workflow string, options discovery.Options) rendering.Result {
	return render(files{
		"atlantis.yaml": "version: 3\nprojects: [{dir: app, name: one, workspace: prod}]\n" +
			"workflows: {default: {" + workflow + "}}",
		"app/main.tf":  partial + `variable "open" { type = any }`,
		"app/a.tfvars": "a = 1", "app/b.tfvars.json": `{"b": 1}`, "app/env/prod.tfvars": "own = 1",
		"app/s.hcl": `key = "file"`,
	}, options)
}

// inputsOf spells all that a workflow gave the Workspace, and requires that the runner takes its flags.
func inputsOf(t *testing.T, spec api.WorkspaceSpec) string {
	backend, env := cmp.Or(spec.Backend, &api.Backend{}), map[string]string{}
	words := append(spec.Terraform.VarFiles, backend.ConfigFiles...)
	if spec.Values != nil {
		words = append(words, string(spec.Values.Raw))
	}
	if backend.Config != nil {
		words = append(words, "backend"+string(backend.Config.Raw))
	}
	if spec.Terraform.Parallelism > 0 {
		words = append(words, fmt.Sprint("parallelism ", spec.Terraform.Parallelism))
	}
	for _, variable := range cmp.Or(spec.Pod, &api.PodOverrides{}).Env {
		words, env[variable.Name] = append(words, variable.Name+"="+variable.Value), variable.Value
	}
	_, err := cliargs.Take(env)
	require.NoError(t, err)
	return strings.NewReplacer("app/env/prod.tfvars", "OWN", "app/", "").Replace(strings.Join(words, " "))
}

func TestAWorkflowsFlagsKeepTheirMeaningOrAreNamed(t *testing.T) {
	env := func(name, value string) string { return fmt.Sprintf("{env: {name: %s, value: %q}}, ", name, value) }
	step := func(name, arguments string) string { return fmt.Sprintf("{%s: {extra_args: [%q]}}, ", name, arguments) }
	run := func(command string) string { return fmt.Sprintf("{run: %q}, ", command) }
	applying := func(steps string) string { return ", apply: {steps: [" + steps + "]}" }
	for name, test := range map[string]struct{ workflow, want, says string }{
		"a var file in a variable": {
			planning(env("TF_CLI_ARGS_plan", "-var-file=a.tfvars") + "plan"), "a.tfvars OWN", "",
		},
		"the engine's order": {
			planning(env("TF_CLI_ARGS", "-var x=general -var y=general -lock-timeout=1m") +
				env("TF_CLI_ARGS_plan", "-var x=own -var z=own") + step("plan", "-var y=line")),
			`OWN {"x":"general","y":"line","z":"own"} ` +
				`TF_CLI_ARGS_init=-lock-timeout=1m TF_CLI_ARGS_plan=-lock-timeout=1m`,
			"",
		},
		"a later file wins over -var": {
			planning(step("plan", "-var a=2 -var b=2 -var c=2 -var-file a.tfvars -var-file b.tfvars.json -var b=3")),
			`a.tfvars b.tfvars.json OWN {"b":"3","c":"2"}`, "",
		},
		"the workspace's file comes last": {
			planning(step("plan", "-var-file env/prod.tfvars -var-file a.tfvars -var own=2")), "a.tfvars OWN", "",
		},
		"a file that a step makes": {
			planning(step("plan", "-var a=2 -var-file made.tfvars")), `made.tfvars OWN {"a":"2"}`, "cannot be read",
		},
		"a variable of any type": {
			planning(step("plan", `-var 'open={a = [1, "$${{ secret:a.b }}"]}' -var 'x=[1]'`)),
			`OWN {"open":{"a":[1,"$${{ secret:a.b }}"]},"x":"[1]"}`, "",
		},
		"a later backend file wins": {
			planning(env("TF_CLI_ARGS_init", "-backend-config=key=k -backend-config=bucket=b") +
				step("init", "-backend-config=s.hcl") + "plan"), `OWN s.hcl backend{"bucket":"b"}`, "",
		},
		"a variable below its step": {
			planning("init, " + env("TF_CLI_ARGS_init", "-backend-config=key=k") + "plan, " + env("TF_VAR_a", "1")),
			"OWN", "",
		},
		"a variable of the other stage": {
			planning(env("TF_CLI_ARGS_apply", "-parallelism=1")+"plan") + applying(env("TF_VAR_a",
				"1")+"apply"), "OWN", "",
		},
		"the apply's credentials": {
			planning(env("ROLE", "read")+"plan") + applying(env("ROLE", "hunter2")+"apply"), "OWN ROLE=read",
			"this value of ROLE is left out",
		},
		"one parallelism": {planning(env("TF_CLI_ARGS_plan", "-parallelism 3") + "plan"), "OWN parallelism 3", ""},
		"two of them": {
			planning(step("plan", "-parallelism=30")) + applying(step("apply", "-parallelism=1 -lock-timeout=1m")),
			"OWN TF_CLI_ARGS_apply=-parallelism=1 -lock-timeout=1m TF_CLI_ARGS_plan=-parallelism=30", "",
		},
		"what the runner does anyway": {
			planning(env("TF_CLI_ARGS", "-no-color -input=false") + step("plan", "-lock=false -refresh")), "OWN", "",
		},
		"a folder with a space": {
			planning(env("TF_CLI_ARGS_init", `-plugin-dir="/a b"`) + "plan"),
			"OWN TF_CLI_ARGS_init='-plugin-dir=/a b'", "",
		},
		"a target": {
			planning(env("TF_CLI_ARGS_plan", "-target=a.hunter2") + "plan"), "OWN",
			"atlantis.yaml:3: warning: -target is left out, because it would record part",
		},
		"no refresh": {planning(step("plan", "-refresh=false")), "OWN", "-refresh is left out"},
		"another command": {
			planning(env("TF_CLI_ARGS_import", "-var a=1") + "plan"), "OWN", "TF_CLI_ARGS_import is left",
		},
		"an open quote":   {planning(env("TF_CLI_ARGS", "-var 'a=hunter2") + "plan"), "OWN", "close its quotes"},
		"a stray word":    {planning(step("plan", "-no-color=true hunter2")), "OWN", "no flag is left out"},
		"a file outside":  {planning(step("plan", "-var-file=/hunter2")), "OWN", "not in the repository"},
		"init's alone":    {planning(step("init", "-var a=1") + "plan"), "OWN", "only init is given it"},
		"a reserved name": {planning(env("KUBECONFIG", "/a") + "plan"), "OWN", "KUBECONFIG is left out"},
		"no workspace":    {planning(env("TF_WORKSPACE", "$WORKSPACE") + "plan"), "OWN", "TF_WORKSPACE is left out"},
		"the workflow's own commands": {
			planning(run("terraform init -backend-config=key=$WORKSPACE && terraform workspace select $WORKSPACE") +
				run("terraform$ATLANTIS_TERRAFORM_VERSION plan -input=false \\\n -var-file a.tfvars -out $PLANFILE")),
			`a.tfvars backend{"key":"prod"}`, "takes no steps",
		},
		"which select no workspace": {planning(run("terraform plan")), "", "does not select it"},
		"or another": {
			planning(run("terraform workspace select x") + "plan"), "OWN", `workspace "x" is left`,
		},
		"or need a shell": {
			planning(run("cd x\nterraform plan -var-file=$(hunter2)")), "OWN",
			"-var-file is left out, because only a shell",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := withInputs(test.workflow, discovery.Options{})
			require.Len(t, result.Workspaces, 1, result.Problems)
			assert.Equal(t, test.want, inputsOf(t, result.Workspaces[0].Workspace.Spec))
			if assert.Contains(t, fmt.Sprint(result.Problems), test.says); test.says == "" {
				assert.Empty(t, result.Problems)
			}
			assert.NotContains(t, fmt.Sprint(result.Problems), "hunter2")
		})
	}
}

func TestExtraArgsAreSplitAsAShellWould(t *testing.T) {
	const needsShell = "needs a shell"
	for written, want := range map[string]string{
		`$WORKSPACE-${PROJECT_NAME}`: "", `'$WORKSPACE'`: "", `"'$WORKSPACE'"`: "", `\$WORKSPACE`: "",
		`"\$WORKSPACE \"a\""`: "", `'$(a);'`: "", `a\ b`: "", `'{"a": "b\n"}'`: "", `a#b`: "", `"a\tb\.c"`: "",
		`a\tb`: "", `"сеть 网络"`: "", `a;b`: needsShell, `a|b`: needsShell, `$(a)`: needsShell,
		`"$HOME"`:         needsShell,
		`${WORKSPACE:-a}`: needsShell, `'a`: needsShell,
	} {
		result := withInputs(planning(fmt.Sprintf("{plan: {extra_args: [-var, %q]}}", "x="+written)),
			discovery.Options{})
		if want == needsShell {
			assert.Empty(t, result.Workspaces, written)
			continue
		}
		shell := exec.Command("sh", "-c", "printf %s "+written)
		shell.Env = []string{"WORKSPACE=prod", "PROJECT_NAME=one"}
		printed, err := shell.Output()
		require.NoError(t, err)
		require.Len(t, result.Workspaces, 1, written)
		var values struct{ X string }
		require.NoError(t, json.Unmarshal(result.Workspaces[0].Workspace.Spec.Values.Raw, &values))
		assert.Equal(t, string(printed), values.X, written)
	}
}

func TestAStepAfterTheApplyKeepsItsStagesVariables(t *testing.T) {
	result := withInputs("apply: {steps: [{env: {name: A, value: b}}, apply, {run: c}]}",
		discovery.Options{Steps: true})
	spec := result.Workspaces[0].Workspace.Spec
	assert.Nil(t, spec.Pod)
	assert.Equal(t, "A", spec.Steps[0].Env[len(spec.Steps[0].Env)-1].Name)
}

package discovery_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/step"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func withWorkflow(project, workflow string, options discovery.Options) rendering.Result {
	return render(atlantisRepository(
		"version: 3\nprojects: [{dir: app, "+project+"}]\nworkflows: {default: {"+workflow+"}}"), options)
}

func planning(steps string) string { return "plan: {steps: [" + steps + "]}" }

func TestWhichOfAtlantissCommandsBecomeSteps(t *testing.T) {
	const token = "{env: {name: TOKEN, command: ./token.sh}}"
	for name, test := range map[string]struct{ project, workflow, want, says string }{
		"each in its place": {
			workflow: planning("{run: a}, init, {multienv: b}, plan, {run: {command: c}}") +
				", apply: {steps: [apply, {run: d}]}, policy_check: {steps: [show, policy_check, {run: e}]}",
			want: "run BeforeInit, multienv BeforeInit, run AfterPlan, conftest AfterPlan, " +
				"run AfterPlan, run AfterApply",
			says: "becomes the step atlantis-1-run, which runs before every plan",
		},
		"what both stages prepare, once": {
			workflow: planning(token+", init, plan") + ", apply: {steps: [" + token + ", apply]}",
			want:     "env BeforeInit", says: "masked as secrets",
		},
		"around the workflow's own engine": {
			workflow: planning("{run: a}, {run: tofu init}, {run: 'tofu -chdir=. plan'}, {run: terraform-docs}"),
			want:     "run BeforeInit, run AfterPlan", says: "the runner drives the engine",
		},
		"a project that turns policies on": {
			project: "policy_check: true", want: "conftest AfterPlan", says: "ConfigMap atlantis-policies",
		},
		"or off": {project: "policy_check: false", workflow: "policy_check: {steps: [policy_check]}"},
		"not the apply's credentials": {
			workflow: "apply: {steps: [" + token + ", apply]}", says: "no step runs before the apply alone",
		},
		"not a script that may apply": {workflow: "apply: {steps: [{run: ./go.sh}]}", says: "what does the apply"},
		"nor one that may plan":       {workflow: planning("init, {run: ./go.sh}"), says: "what does the plan"},
		"not after init":              {workflow: planning("init, {run: a}, plan"), says: "between init and the plan"},
		"not a late variable":         {workflow: planning("plan, " + token), says: "only a step before init"},
		"not the plan's file":         {workflow: planning("plan, {run: 'a ${PLANFILE}'}"), says: "is given $PLANFILE"},
		"not an early plan":           {workflow: planning("{run: a $SHOWFILE}, plan"), says: "only a check is given"},
		"not another shell":           {workflow: planning("{run: {command: a, shell: zsh}}, plan"), says: "a shell"},
		"not nothing":                 {workflow: planning("run, {env: }, plan"), says: "it has no command"},
		"not the state's name": {
			workflow: planning("{env: {name: TF_WORKSPACE, command: a}}, plan"), says: `no step can set "TF_WORKSPACE"`,
		},
		"not a name that is code": {
			workflow: planning("{env: {name: 'A$(b)', command: a}}, plan"), says: "no step can",
		},
		"not past the limit": {
			workflow: planning("{run: " + strings.Repeat("a", 17000) + "}, plan"), says: "may have 16 KiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := withWorkflow(test.project, test.workflow, discovery.Options{Steps: true})
			require.Len(t, result.Workspaces, 1, result.Problems)
			var got []string
			for i, made := range result.Workspaces[0].Workspace.Spec.Steps {
				got = append(got, strings.TrimPrefix(made.Name, fmt.Sprintf("atlantis-%d-", i+1))+" "+string(made.When))
			}
			assert.Equal(t, test.want, strings.Join(got, ", "))
			assert.Contains(t, fmt.Sprint(result.Problems), test.says)

			unread := withWorkflow(test.project, test.workflow, discovery.Options{})
			assert.Empty(t, unread.Workspaces[0].Workspace.Spec.Steps)
			assert.Equal(t, test.says != "", strings.Contains(fmt.Sprint(unread.Problems), "takes no steps"))
		})
	}
	tooMany := withWorkflow("", planning(strings.Repeat("{run: a}, ", 17)+"plan"), discovery.Options{Steps: true})
	assert.Empty(t, tooMany.Workspaces)
	assert.Contains(t, tooMany.Problems[0].String(), "error: its workflow and the template come to 17 steps")
}

func TestConftestKeepsOnlyTheFlagsThatChooseRules(t *testing.T) {
	result := withWorkflow("", "policy_check: {steps: [{policy_check: {extra_args: "+
		"[-p /srv/rules, -n aws, '--update=https://user:token@rules.invalid', --fail-on-warn]}}]}",
		discovery.Options{Steps: true})
	assert.Equal(t, []string{"-n", "aws", "--fail-on-warn"}, result.Workspaces[0].Workspace.Spec.Steps[0].Command[4:])
	assert.Contains(t, fmt.Sprint(result.Problems), "--update has no equivalent")
	assert.NotContains(t, fmt.Sprint(result.Problems), "token")
}

func TestACarriedCommandDoesWhatItDid(t *testing.T) {
	after := func(command string) string { return "apply: {steps: [apply, {run: " + command + "}]}" }
	for _, test := range []struct{ workflow, result, variables, failure string }{
		{workflow: planning(`{env: {name: A, command: "echo '100%s *' # why"}}, plan`), variables: "A=100%s *\n"},
		{workflow: planning(`{env: {name: A, command: "echo a; exit 3"}}, plan`), failure: "exit status 3"},
		{workflow: planning(`{multienv: "echo 'A=a b,B=*'"}, plan`), variables: "A=a b\nB=*\n"},
		{workflow: planning(`{multienv: "echo 'A=\"a,b\"'"}, plan`), failure: "exit status 1"},
		{workflow: planning(`{run: "false; true"}, plan`)},
		{workflow: after("exit 4"), result: "Applied", failure: "exit status 4"},
		{workflow: after("exit 4"), result: "Failed"},
	} {
		steps := withWorkflow("", test.workflow, discovery.Options{Steps: true}).Workspaces[0].Workspace.Spec.Steps
		require.Len(t, steps, 1, test.workflow)
		outcome := step.Run(t.Context(), step.Order{
			Step: steps[0], Dir: t.TempDir(), Source: t.TempDir(),
			Env: environ.Env{"PATH": os.Getenv("PATH"), step.EnvResult: test.result},
		})
		assert.Equal(t, test.failure, strings.TrimPrefix(outcome.Failure(), "ended with "), test.workflow)
		assert.Equal(t, test.variables, string(outcome.Variables), test.workflow)
		assert.Equal(t, test.result != "", steps[0].When == api.AfterApply)
	}
}

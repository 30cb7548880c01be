package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/internal/trial"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const denyingRego = `package main
deny contains sprintf("%s is not wanted", [r.address]) if { some r in input.resource_changes }`

// write puts a text in a new folder, and returns the file's path.
func (f *shell) write(name, text string) string {
	path := filepath.Join(f.t.TempDir(), name)
	require.NoError(f.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (f *shell) policy(action, expression string) string {
	return fmt.Sprintf(`{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy,
  metadata: {name: %[1]s, labels: {for: %[1]s}}, spec: {evaluation: {mode: JSON}, validationActions: [%[2]s],
  validations: [{expression: %[3]q, messageExpression: "'it is ' + object.resource_changes[0].change.after.input"}]}}`,
		f.Namespace, action, expression)
}

func TestPolicyTestSaysWhatARunWould(t *testing.T) {
	f, repo := newShell(t), gitserver.NewRepo(t)
	repo.Commit(files{".gitignore": "*.private", "app/main.tf": `
resource "terraform_data" "first" { input = sensitive(join("-", ["marked", "value"])) }`})
	clone := byhand.NewClone(t, repo.URL, "main", testtools.ProviderMirror(t))
	module := filepath.Join(clone.Dir, "app")
	root := clone.Root("app", tofu)
	root.Run("plan", "-out=plan.private")
	plan := "policy test " + f.write("plan.json", root.Run("show", "-json", "plan.private"))
	try := plan + " --project project --module " + module
	assert.Contains(t, f.exits(1, try), "selects no policy and has no check")

	look := story.Shell("look", api.AfterPlan, `cd "$MAGOS_MODULE"; ls -A; echo "$KEY$KUBECONFIG"
grep -c marked-value "$MAGOS_PLAN_JSON" || true; echo altered > main.tf`)
	look.Env, look.Report = secretEnv("KEY", "key", "key"), api.ReportMarkdown
	spec := api.ProjectSpec{Steps: []api.Step{
		story.WithProgram(f.H, story.Recipe(f.H, "conftest")), look, story.Shell("never", api.BeforeInit, "true"),
	}}
	require.NoError(t, yaml.Unmarshal([]byte("requiredValidation: {policySelector: {matchLabels: {for: "+
		f.Namespace+"}}}"), &spec))
	story.EditProject(f.H, "project", func(stored *api.ProjectSpec) { *stored = spec })
	f.Apply(f.policy("Deny", "true"))
	assert.Contains(t, f.exits(1, try), `check look: secret "key" not found`)
	f.Create(story.Secret(f.H, "key", "key", "the-checks-key"))
	assert.Contains(t, f.asReader().exits(1, try), "you may not list ValidatingPolicies")

	passed := decoded[trial.Result](f, try)
	assert.Equal(t, []string{f.Namespace, "conftest", "look"}, passed.CheckedBy)
	require.Len(t, passed.Findings, 1)
	assert.Equal(t, "main.tf\n[redacted]\n0", passed.Findings[0].Message)
	assert.Empty(t, clone.Git("diff", "--name-only"), "the check altered only its copy")

	t.Log("a draft takes the place of the cluster's object")
	audit := " -f " + f.write("policy.yaml", f.policy("Audit", "false"))
	assert.Regexp(t, `(?s)Audit policy .*: it is \[redacted\].*would wait for approval`, f.exits(3, try+audit))
	assert.Contains(t, f.magos(try+" -f "+f.write("policy.yaml",
		strings.Replace(f.policy("Deny", "false"), "{for:", "{other:", 1))), "was not tried")
	rego := fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: rego}, data: {aws.rego: %q}}", denyingRego)
	blocked := f.exits(2, try+" -f "+f.write("rego.yaml", rego))

	t.Log("a run finds the same")
	f.Apply(rego)
	f.create("app", "", func(spec *api.WorkspaceSpec) {
		spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main", Path: "app"}
	})
	found := story.AwaitEnd(f.H, "app", 1).Status.PolicyViolations[0].String()
	assert.Contains(t, found, "Deny check conftest: main.deny on terraform_data.first in app/main.tf:2")
	assert.Contains(t, blocked, found+"\n")

	t.Log("a Project in a file needs no cluster")
	offline := *f
	offline.kubeconfig = filepath.Join(t.TempDir(), "none")
	project := func(steps ...api.Step) string {
		text, err := yaml.Marshal(map[string]any{"kind": "Project", "metadata": files{"name": "draft"},
			"spec": api.ProjectSpec{Steps: steps, Cost: &api.CostRules{ApproveAbove: 10}}})
		require.NoError(t, err)
		return plan + " -f " + f.write("project.yaml", "---\n"+string(text))
	}
	price := story.Shell("price", api.AfterPlan,
		`echo '{"version": "0.2", "currency": "USD", "diffTotalMonthlyCost": "12"}'`)
	price.Report = api.ReportInfracost
	assert.Regexp(t, `(?s)\+12.00 USD, which is above 10.*empty source`, offline.exits(3, project(price)))
	assert.Contains(t, offline.exits(2, project(spec.Steps[0])+" --mount /rules="+
		filepath.Dir(f.write("aws.rego", denyingRego))), "terraform_data.first is not wanted")
	missing := api.Step{Name: "a", When: api.AfterPlan, Command: []string{"no-such"}}
	assert.Contains(t, offline.exits(2, project(missing)), `has no program "no-such"`)
	for line, want := range map[string]string{
		project(spec.Steps[0]):                         `configmap "rego" not found`,
		project(story.Shell("a", "afterplan", "true")): "when must be",
		project(price) + " --mount rules":              "--mount must be like",
		plan:                                           "name the Project",
		plan + " -f " + f.write("a.yaml", "spec: {}"):  "has no kind",
		strings.Replace(project(price), plan, "policy test "+f.write("state.json", root.Run("show", "-json")), 1): "" +
			"not a plan's JSON",
	} {
		assert.Contains(t, offline.exits(1, line), want)
	}
}

func TestAtlantissCommandsRunAsTheStepsThatDiscoverPrints(t *testing.T) {
	f, repo, told := newShell(t), gitserver.NewRepo(t), newDiary(t)
	commit := repo.Commit(files{"app/main.tf": `
variable "one" {}
variable "two" {}
resource "terraform_data" "first" {}
output "v" { value = "${var.one} ${var.two} ${trimspace(file("made"))}" }`, "atlantis.yaml": fmt.Sprintf(`
version: 3
projects: [{name: app, dir: app, workflow: own}]
workflows:
  own:
    plan:
      steps:
        - env: {name: WANTED, value: terraform_data.first}
        - run: echo "$PROJECT_NAME in $REPO_REL_DIR" > "$DIR/made"
        - env: {name: TF_VAR_one, command: echo computed-one}
        - multienv: echo TF_VAR_two=computed-two,OTHER=computed-three
        - init
        - plan
        - run: test -f main.tf && grep -q "${WANTED:?}" "$SHOWFILE"
    policy_check:
      steps: [show, {policy_check: {extra_args: [--all-namespaces]}}]
    apply:
      steps: [apply, {run: 'echo "$WORKSPACE $HEAD_COMMIT" > %s'}]`, told)})
	checkout := byhand.NewClone(t, repo.URL, "main", "").Dir
	found := f.try("", "discover", checkout, "--project", "project", "--engine", "opentofu", "--revision", "main",
		"--template", f.write("template.yaml", "spec: {policy: full-control}"))
	require.Zero(t, found.status, found.stderr)
	assert.Contains(t, found.stderr, "atlantis.yaml:9: warning: this becomes the step atlantis-1-run")

	var ws api.Workspace
	require.NoError(t, yaml.UnmarshalStrict([]byte(found.stdout), &ws))
	require.Len(t, ws.Spec.Steps, 6)
	ws.Namespace, ws.Spec.Steps[4].Name = f.Namespace, "conftest"
	ws.Spec.Steps[4] = story.WithProgram(f.H, ws.Spec.Steps[4])
	rules := func(rego string) {
		f.Apply(fmt.Sprintf(
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: atlantis-policies}, data: {a.rego: %q}}",
			strings.Replace(rego, "package main", "package other", 1)))
	}
	rules(denyingRego)
	f.Create(&ws)
	findings := story.AwaitEnd(f.H, "app", 1).Status.PolicyViolations
	require.Len(t, findings, 1)
	assert.Equal(t, "terraform_data.first is not wanted", findings[0].Message)

	rules("package main\ndeny contains \"never\" if input.errored")
	story.Annotate(f.H, "app", api.AnnotationReconcileRequest, "now")
	story.AwaitEnd(f.H, "app", 2)
	f.AwaitOutput("app", "v", "computed-one computed-two app in app")
	assert.Equal(t, "default "+commit, told.take())
}

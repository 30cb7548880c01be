package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// diary is a file in which steps note that they ran.
type diary string

func newDiary(t *testing.T) diary { return diary(filepath.Join(t.TempDir(), "diary")) }

func (d diary) note(name string, when api.StepTime, words string) api.Step {
	return story.Shell(name, when, fmt.Sprintf(`echo "%s" >> %s`, words, d))
}

func (d diary) steps() []api.Step {
	return []api.Step{
		d.note("before", api.BeforeInit, "before $MAGOS_JOB"), d.note("check", api.AfterPlan, "check $MAGOS_KIND"),
		d.note("after", api.AfterApply, "after $MAGOS_RESULT"),
	}
}

// take returns the notes since it was last called.
func (d diary) take() string {
	text, _ := os.ReadFile(string(d))
	_ = os.Remove(string(d))
	return strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", ", ")
}

func (f *fixture) projectSteps(steps ...api.Step) {
	story.EditProject(f.H, "project", func(spec *api.ProjectSpec) { spec.Steps = steps })
}

func secretEnv(variable, secret, key string) []corev1.EnvVar {
	return []corev1.EnvVar{{Name: variable, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key,
	}}}}
}

func TestEachKindOfRunPassesThroughTheSteps(t *testing.T) {
	f, d := newFixture(t, tofu), newDiary(t)
	f.projectSteps(d.steps()...)
	f.inline(oneResource)
	f.spec.DeletionPolicy = api.DeletionDestroy
	f.start()
	f.endedAs(1, api.ResultApplied)
	assert.Equal(t, "before plan, check Reconcile, before apply, after Applied", d.take())

	assert.True(t, story.CheckDrift(f.H, name).Status.Run.IsProbe())
	assert.Equal(t, "before plan", d.take(), "a probe")
	f.annotate(api.AnnotationLogLevel, "ERROR")
	assert.False(t, story.CheckDrift(f.H, name).Status.Run.IsProbe())
	assert.Equal(t, "before plan", d.take(), "a drift check that is a real run, and finds nothing")

	for index, asked := range []api.OperationSpec{
		{Type: api.OperationReplace, Addresses: []api.Address{"terraform_data.first"}},
		{Type: api.OperationMove, Addresses: []api.Address{"terraform_data.first"}, To: "terraform_data.moved"},
	} {
		asked.Workspace, asked.RequestedBy = name, "admin"
		f.Create(&api.Operation{ObjectMeta: f.Meta(fmt.Sprint("asked-", index)), Spec: asked})
		run := f.parked()
		f.approve(run)
		f.endedAs(run.Spec.Number, api.ResultApplied)
		if asked.Type == api.OperationMove {
			f.parked() // A full run follows an edit.
		}
		assert.Contains(t, d.take(), "before plan, check Operation, before apply, after Applied", asked.Type)
	}

	workspace := &api.Workspace{ObjectMeta: f.Meta(name)}
	f.remove(workspace)
	f.Eventually("the destroy", func() bool {
		if f.Client.Get(t.Context(), f.Namespace, name, workspace) != nil {
			return true
		}
		if waiting := workspace.Status.AwaitingApproval; waiting != nil && workspace.Status.Run.Kind == api.RunDestroy {
			f.annotate(api.AnnotationApproved, waiting.RunID)
		}
		return false
	})
	assert.Equal(t, "before plan, check Destroy, before destroy, after Applied", d.take())
}

func TestATerragruntUnitPassesThroughTheSteps(t *testing.T) {
	f, d, repo := newFixture(t, tofu), newDiary(t), gitserver.NewRepo(t)
	repo.Commit(files{
		"live/app/terragrunt.hcl": "terraform { source = \"../../modules/app\" }\n" +
			"inputs = { word = get_env(\"WORD\") }",
		"modules/app/main.tf": `variable "word" {}` + "\n" + oneResource + "\n" + `output "word" { value = var.word }`,
		"words/app.txt":       "from-a-step",
	})
	f.git(repo, "live/app")
	f.spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	f.spec.Steps = append(d.steps(),
		story.Shell("word", api.BeforeInit, `echo "WORD=$(cat ../../words/app.txt)" > "$MAGOS_ENV"`),
		story.Shell("unit", api.AfterPlan,
			`test -f "$MAGOS_MODULE/terragrunt.hcl"; grep -q terraform_data.first "$MAGOS_PLAN_JSON"`))
	f.start()
	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, "before plan, check Reconcile, before apply, after Applied", d.take())
	assert.Equal(t, "from-a-step", f.outputs()["word"])
	assert.Contains(t, run.Status.Watch.Paths, "words/app.txt")
}

func TestAStepPreparesFilesAndSecretVariables(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		repo := gitserver.NewRepo(t)
		repo.Commit(files{"templates/greeting": "hello", "unrelated/file": "x", "app/main.tf": `
variable "password" {}
resource "terraform_data" "login" {
  input = var.password
  provisioner "local-exec" { command = "echo $TOKEN; test $TOKEN = token-of-apply && cat built/by" }
}
output "greeting" { value = file("built/greeting") }`})
		f.git(repo, "app")
		f.secret("key", map[string]string{"key": "the-steps-own-key"})
		build := story.Shell("build", api.BeforeInit, `
mkdir built; cp ../templates/greeting built/
echo "built by the $MAGOS_JOB of $(git rev-parse --show-prefix)" > built/by
printf 'TOKEN=token-of-%s\nTF_VAR_password=hunter2-secret\n' "$MAGOS_JOB" | tee "$MAGOS_ENV"; echo "$KEY"`)
		build.Env = secretEnv("KEY", "key", "key")
		f.spec.Steps = []api.Step{
			build, story.Shell("next", api.BeforeInit, `test "$TOKEN" && test -z "$KEY$MAGOS_TOKEN_DIR"`),
			story.Shell("tell", api.AfterApply, `cat "$MAGOS_OUTPUTS_JSON"; echo " $MAGOS_SUMMARY"; exit 3`),
		}
		f.start()

		run := f.endedAs(1, api.ResultApplied)
		shown := f.read(run.Status.Plan.Log) + f.read(run.Status.Apply.Log) + f.read(run.Status.ReadablePlan)
		assert.NotRegexp(t, "hunter2|token-of-(plan|apply\n)|own-key", shown)
		assert.Contains(t, shown, "built by the plan of app/")
		assert.Contains(t, run.Status.Watch.Paths, "templates/greeting")
		assert.NotContains(t, run.Status.Watch.Paths, "unrelated/file")
		assert.Contains(t, run.Status.Message, "Step tell failed afterwards.")
		assert.Contains(t, strings.Join(run.Status.Warnings, ""),
			"step tell ended with exit status 3:\n"+`{"greeting":"hello"} 1 to create`)

		f.edit(func(spec *api.WorkspaceSpec) {
			spec.Steps = []api.Step{story.Shell("build", api.BeforeInit, `echo "no such key" >&2; exit 4`)}
		})
		assert.Contains(t, f.endedAs(2, api.ResultFailed).Status.Message,
			"step build ended with exit status 4:\nno such key")
	})
}

func TestACheckGetsOnlyItsOwnCopiesAndWhatItAsksFor(t *testing.T) {
	f, dir := newFixture(t, tofu), t.TempDir()
	f.secret("cloud", map[string]string{"key": "cloud-marker"})
	f.spec.Pod = &api.PodOverrides{Env: secretEnv("TF_VAR_key", "cloud", "key")}
	f.inline(`
variable "key" {}
resource "terraform_data" "first" { input = [var.key, sensitive(format("%s-marker", "marked")), "plain"] }
output "note" { value = file("note") }`)
	f.spec.Files = []api.File{{Destination: "note", Content: "as reviewed"}}
	whole := story.Shell("whole", api.AfterPlan,
		`cp "$MAGOS_PLAN_JSON" `+dir+`/whole; grep marker "$MAGOS_PLAN_JSON"; exit 1`)
	whole.Allow, whole.Enforcement = []api.Allowance{api.AllowSensitiveValues}, api.ActionAdvisory
	f.spec.Steps = []api.Step{
		story.Shell("decrypt", api.BeforeInit, `echo file-marker > decrypted; echo A=step-marker > "$MAGOS_ENV"`),
		story.Shell("look", api.AfterPlan, `{ env; ls -A; cat "$MAGOS_PLAN_JSON" "$MAGOS_MODULE"/*; } > `+dir+`/seen
			echo altered | tee "$MAGOS_PLAN_JSON" "$MAGOS_MODULE/note" "$MAGOS_MODULE/main.tf"`),
		whole,
	}
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, "as reviewed", f.outputs()["note"])
	seen, err := os.ReadFile(dir + "/seen")
	require.NoError(t, err)
	assert.NotRegexp(t, `\w-marker"|(file|step|cloud)-marker|KUBECONFIG|TOKEN`,
		strings.ReplaceAll(string(seen), "%s-marker", ""))
	assert.Regexp(t, `(?s)"plain".*as reviewed`, string(seen))
	unmasked, err := os.ReadFile(dir + "/whole")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)cloud-marker.*marked-marker`, string(unmasked))
	require.Len(t, run.Status.Violations, 1)
	assert.Equal(t, api.ActionAdvisory, run.Status.Violations[0].Action)
	assert.NotRegexp(t, "(cloud|marked)-marker", run.Status.Violations[0].Message+f.read(run.Status.Plan.Log))
}

func TestAWorkspaceCannotGetRoundItsProjectsChecks(t *testing.T) {
	f := newFixture(t, tofu)
	rules := &corev1.ConfigMap{ObjectMeta: f.Meta("rules"), Data: map[string]string{"banned": "terraform_data.second"}}
	f.Create(rules, &corev1.ConfigMap{ObjectMeta: f.Meta("lenient"), Data: map[string]string{"banned": "nothing"}},
		&api.Project{ObjectMeta: f.Meta("elsewhere")})
	from := func(configMap string) *corev1.ConfigMapVolumeSource {
		return &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: configMap}}
	}
	check := story.Shell("banned", api.AfterPlan, `! grep -o -m1 -f "$RULES" "$MAGOS_PLAN_JSON"`)
	check.Env = []corev1.EnvVar{{Name: "RULES", Value: "/rules/banned"}}
	check.Volumes = []api.StepVolume{{Name: "rules", ConfigMap: from("rules")}}
	check.VolumeMounts = []corev1.VolumeMount{{Name: "rules", MountPath: "/rules"}}
	f.projectSteps(check)

	f.inline(oneResource)
	f.spec.AutoApply, f.spec.Validation = new(false), &api.Validation{}
	f.spec.Steps = []api.Step{story.Shell("banned", api.AfterPlan, "true")}
	f.spec.Pod = &api.PodOverrides{
		Env: []corev1.EnvVar{{Name: "RULES", Value: "/dev/null"}}, VolumeMounts: check.VolumeMounts,
		Volumes: []corev1.Volume{{Name: "rules", VolumeSource: corev1.VolumeSource{ConfigMap: from("lenient")}}},
	}
	f.start()
	waiting := f.parked()

	t.Log("a plan that waits does not escape a rule that comes meanwhile")
	f.Edit(rules, func() { rules.Data["banned"] = "terraform_data.first" })
	f.approve(waiting)
	assert.Contains(t, f.endedAs(1, api.ResultDiscarded).Status.Message, "Project project has checks")
	assert.Regexp(t, "^Check banned blocks the plan, .*: on terraform_data.first in main.tf:1: ",
		f.endedAs(2, api.ResultDenied).Status.Message)

	t.Log("nor does a Workspace that leaves, until it is released")
	f.edit(func(spec *api.WorkspaceSpec) { spec.ProjectRef.Name, spec.AutoApply = "elsewhere", new(true) })
	f.endedAs(3, api.ResultDenied)

	f.Apply(fmt.Sprintf(`{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy,
  metadata: {name: %[1]s, labels: {for: %[1]s}},
  spec: {evaluation: {mode: JSON}, validations: [{expression: "false", message: never}]}}`, f.Namespace))
	story.EditProject(f.H, "project", func(spec *api.ProjectSpec) { spec.Released = []string{name} })
	story.EditProject(f.H, "elsewhere", func(spec *api.ProjectSpec) {
		spec.RequiredValidation = &api.Validation{
			PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"for": f.Namespace}},
		}
	})
	f.annotate(api.AnnotationReconcileRequest, "now")
	assert.Equal(t, []api.Finding{{Policy: f.Namespace, Action: api.ActionDeny, Message: "never"}},
		f.endedAs(4, api.ResultDenied).Status.Violations)
}

func TestADriftCheckDoesNotClearWhatACheckBlocks(t *testing.T) {
	f, flag := newFixture(t, tofu), filepath.Join(t.TempDir(), "fine")
	f.inline("locals {}")
	f.spec.Steps = []api.Step{story.Shell("lint", api.AfterPlan, "test -e "+flag)}
	f.start()
	f.endedAs(1, api.ResultDenied)
	assert.Equal(t, api.ResultDenied, story.CheckDrift(f.H, name).Status.Run.Result())
	require.NoError(t, os.WriteFile(flag, nil, 0o600))
	assert.Equal(t, api.ResultNoChanges, story.CheckDrift(f.H, name).Status.Run.Result())
}

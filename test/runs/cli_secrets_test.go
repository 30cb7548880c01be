package runs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// keeps is a resource that never takes a second value.
func keeps(name, expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\ninput = %s\nlifecycle { ignore_changes = [input] }\n}\n",
		name, expression)
}

func (f *shell) rotate(secret, key, value string) {
	stored := &corev1.Secret{ObjectMeta: f.Meta(secret)}
	f.Edit(stored, func() { stored.Data[key] = []byte(value) })
}

// verdicts gives the rows of magos secrets without their reasons.
func (f *shell) verdicts(status int, secret string) (rows []string) {
	f.t.Helper()
	for _, line := range strings.Split(f.exits(status, "secrets "+secret), "\n")[1:] {
		if words := strings.Fields(line); len(words) > 3 && words[0] != "No" {
			rows = append(rows, strings.Join(slices.Delete(words, 3, 4), " "))
		}
	}
	return rows
}

func TestEveryWayOfASecretNeedsEvidence(t *testing.T) {
	f := newShell(t)
	secrets := []string{"env", "file", "from-set", "provider", "values", "whole"}
	for _, name := range secrets {
		f.Create(story.Secret(f.H, name, "KEY", "first-"+name))
	}
	f.Create(story.Set(f.H, "set", story.FromSecret("from_set", "from-set", "KEY")))
	f.Apply(`{apiVersion: magosproject.io/v1alpha1, kind: ProviderConfig, metadata: {name: cloud},
		spec: {type: random, secrets: [{name: TOKEN, secretKeyRef: {name: provider, key: KEY}}]}}`)
	named := func(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }
	f.create("app", `
variable "from_set" {}
variable "db" {}
variable "env" {}
variable "KEY" {}
module "inner" {
  source = "./inner"
  given  = sha256(var.db.password)
}
resource "terraform_data" "follows" { input = [var.env, var.db.user] }
resource "terraform_data" "keyed" {
  for_each = toset(["first-whole"])
  input    = sha256(var.KEY)
  lifecycle { ignore_changes = [input] }
}
output "url" { value = "db://${var.env}" }
`+keeps("plain", "var.from_set")+keeps("read", `filesha256(pathexpand("~/KEY"))`),
		values(`{"db": {"user": "app", "password": "${{ secret:values.KEY }}"}}`), func(spec *api.WorkspaceSpec) {
			spec.VariableSetRef, spec.Context = story.Refs("set"), &api.Context{Providers: story.Refs("cloud")}
			spec.Files = []api.File{
				{Destination: "inner/main.tf", Content: "variable \"given\" {}\n" + keeps("hash", "var.given")},
			}
			spec.Pod = &api.PodOverrides{
				// Local mode moves the mount, and only a variable such as HOME follows it.
				Env: []corev1.EnvVar{{Name: "HOME", Value: "/mnt/db"}, {
					Name: "TF_VAR_env", ValueFrom: &corev1.EnvVarSource{
						SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: named("env"), Key: "KEY"},
					},
				}},
				EnvFrom: []corev1.EnvFromSource{
					{Prefix: "TF_VAR_", SecretRef: &corev1.SecretEnvSource{LocalObjectReference: named("whole")}},
				},
				Volumes: []corev1.Volume{{
					Name:         "v",
					VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "file"}},
				}},
				VolumeMounts: []corev1.VolumeMount{{Name: "v", MountPath: "/mnt/db"}},
			}
		})
	f.create("user", "variable \"url\" {}\n"+keeps("hash", "sha256(var.url)"),
		values(`{"url": "${{ tfworkspace:app:outputs.url }}"}`))
	first := story.AwaitEnd(f.H, "app", 1).Status
	require.Equal(t, api.ResultApplied, first.Run.Result(), first.Message)
	story.AwaitEnd(f.H, "user", 1)
	assert.Len(t, f.verdicts(0, ""), 7)

	f.magos("suspend app")
	for _, name := range secrets {
		f.rotate(name, "KEY", "second-"+name)
	}
	f.magos("resume app")
	story.AwaitEnd(f.H, "user", 2)
	assert.Equal(t, []string{
		"from-set app old terraform_data.plain",
		"env user unconfirmed terraform_data.hash (through the outputs of app)",
		"file app unconfirmed terraform_data.read",
		"values app unconfirmed module.inner.terraform_data.hash",
		`whole app unconfirmed terraform_data.keyed["[redacted]"]`,
		"env app current",
		"provider app current",
	}, f.verdicts(3, ""))
	assert.Contains(t, f.exits(1, "secrets from-set --confirm app"), "only what is unconfirmed")
	f.magos("secrets env --confirm user")
}

func TestAVerdictLastsUntilThereIsEvidenceOrAPersonsWord(t *testing.T) {
	f := newShell(t)
	f.Create(story.Secret(f.H, "db", "pw", "first-password"), story.Set(f.H, "set", story.FromSecret("pw", "db", "pw")))
	create := func() {
		f.create("app", "variable \"pw\" {}\nvariable \"number\" {}\noutput \"number\" { value = var.number }\n"+
			keeps("hash", "sha256(var.pw)"), values(`{"number": "${{ rotation:db.pw }}"}`),
			func(spec *api.WorkspaceSpec) { spec.VariableSetRef = story.Refs("set") })
	}
	setSays := func(applied, unconfirmed int) {
		harness.Await(f.H, "set", "the verdict", func(set *api.VariableSet) bool {
			source := set.Status.Sources[0]
			return len(source.Applied) == applied && len(source.Unconfirmed) == unconfirmed &&
				int(source.PendingCount) == unconfirmed
		})
	}
	unconfirmed := []string{"db app unconfirmed terraform_data.hash"}
	create()
	story.AwaitEnd(f.H, "app", 1)

	t.Log("another key is no rotation")
	f.rotate("db", "other", "anything")
	assert.Equal(t, api.ResultNoChanges, story.AwaitEnd(f.H, "app", 2).Status.Run.Result())
	f.magos("secrets db")
	f.AwaitOutput("app", "number", "1")
	setSays(1, 0)

	f.rotate("db", "pw", "second-password")
	story.AwaitEnd(f.H, "app", 3)
	f.AwaitOutput("app", "number", "2")
	assert.Equal(t, unconfirmed, f.verdicts(3, "db"))
	assert.Contains(t, f.magos("why app"), "magos secrets db --confirm app")
	setSays(0, 1)

	t.Log("the doubt and the number outlive the Workspace")
	ws := &api.Workspace{ObjectMeta: f.Meta("app")}
	story.Delete(f.H, ws)
	f.AwaitGone(ws)
	create()
	f.exits(3, "secrets db")
	assert.Equal(t, api.ResultNoChanges, story.AwaitEnd(f.H, "app", 1).Status.Run.Result())
	assert.Equal(t, unconfirmed, f.verdicts(3, "db"))

	t.Log("a confirmation counts for one rotation, and names only who gave it")
	refusal, err := f.TryKubectl("", "annotate", "workspace", "app", api.AnnotationConfirmSecret+"=db/pw@2",
		api.SignedBy(api.AnnotationConfirmSecret)+"=db/pw@2/someone-else")
	require.Error(t, err)
	assert.Contains(t, refusal, "may name only yourself")
	story.Annotate(f.H, "app", api.AnnotationConfirmSecret, "db/pw@3")
	harness.Await(f.H, "app", "a confirmation in advance to be dropped", func(ws *api.Workspace) bool {
		return ws.Annotations[api.AnnotationConfirmSecret] == ""
	})
	assert.Equal(t, unconfirmed, f.verdicts(3, "db"))
	f.magos("secrets db --confirm app")
	setSays(1, 0)
	f.Eventually("the record", func() bool {
		return slices.ContainsFunc(story.History(f.H, "app"), func(entry history.Entry) bool {
			return entry.Action == api.ActionConfirmation && entry.By != ""
		})
	})
	assert.Contains(t, f.magos("history app"), "confirmation")
	f.magos("reconcile app --wait")
	f.magos("secrets db")
	f.rotate("db", "pw", "third-password")
	story.AwaitEnd(f.H, "app", 3)
	assert.Equal(t, unconfirmed, f.verdicts(3, "db"))
}

func TestARunThatOnlyObservesLeavesAnOldSecretOld(t *testing.T) {
	f := newShell(t)
	f.Create(story.Secret(f.H, "db", "pw", "first-password"))
	f.create("app", "variable \"pw\" {}\nresource \"terraform_data\" \"hash\" { input = sha256(var.pw) }",
		values(`{"pw": "${{ secret:db.pw }}"}`), func(spec *api.WorkspaceSpec) {
			spec.Terraform = api.Terraform{Engine: api.EngineTerraform, Version: testtools.TerraformVersion}
		})
	ws := story.AwaitEnd(f.H, "app", 1)
	f.Edit(ws, func() { ws.Spec.Policy, ws.Spec.Suspend = api.PolicyObserve, true })
	f.rotate("db", "pw", "second-password")
	assert.Equal(t, []string{"db app old"}, f.verdicts(3, "db"))
	f.magos("resume app")
	assert.Equal(t, api.ResultObserved, story.AwaitEnd(f.H, "app", 2).Status.Run.Result())
	assert.Equal(t, []string{"db app old terraform_data.hash"}, f.verdicts(3, "db"))
}

func TestASecretIsFollowedThroughAUnitsInputs(t *testing.T) {
	f := newFixture(t, tofu)
	magos := &shell{f.H, t, testtools.Build(t, "./cmd/magos"), f.KubeconfigFor(f.Config)}
	f.secret("db", map[string]string{"DB_PASSWORD": "first-password", "CLOUD_TOKEN": "first-token"})
	f.spec.Pod = &api.PodOverrides{EnvFrom: []corev1.EnvFromSource{
		{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "db"}}},
	}}
	unit := f.newLive(files{
		"app/terragrunt.hcl": `inputs = { hash = sha256(get_env("DB_PASSWORD")) }`,
		"app/main.tf":        "variable \"hash\" {}\n" + keeps("hash", "var.hash"),
	}).unit("app")
	unit.endedAs(1, api.ResultApplied)
	magos.rotate("db", "CLOUD_TOKEN", "second-token")
	magos.magos("reconcile app --wait")
	magos.magos("secrets db")
	magos.rotate("db", "DB_PASSWORD", "second-password")
	magos.magos("reconcile app --wait")
	assert.Equal(t, []string{"db app unconfirmed terraform_data.hash"}, magos.verdicts(3, "db"))
}

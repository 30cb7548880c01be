//go:build real

package real_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const parameters = `
variable "ignored" { sensitive = true }
variable "fixed" { ephemeral = true }
variable "counted" { ephemeral = true }
variable "counted_version" { type = number }

resource "aws_ssm_parameter" "ignored" {
  name  = "ignored"
  type  = "SecureString"
  value = var.ignored
  lifecycle { ignore_changes = [value] }
}

resource "aws_ssm_parameter" "fixed" {
  name             = "fixed"
  type             = "SecureString"
  value_wo         = var.fixed
  value_wo_version = 1
}

resource "aws_ssm_parameter" "counted" {
  name             = "counted"
  type             = "SecureString"
  value_wo         = var.counted
  value_wo_version = var.counted_version
}`

func TestASecretIsCurrentOnlyWhenTheCloudHasIt(t *testing.T) {
	h := harness.New(t)
	aws := startCloud(h)
	program, kubeconfig := testtools.Build(t, "./cmd/magos"), h.KubeconfigFor(h.Config)
	magos := func(status int, args ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, args...)
		command.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig)
		output, _ := command.CombinedOutput() // The status says it.
		require.Equal(t, status, command.ProcessState.ExitCode(), "%s", output)
		return string(output)
	}
	ended := func(number int64, result api.Result) {
		t.Helper()
		run := harness.Await(h, "app", "the run to end", func(ws *api.Workspace) bool {
			return ws.Status.Run != nil && ws.Status.Run.Number == number && !ws.Status.Run.Open()
		}).Status.Run
		require.Equal(t, result, run.Result(), run.Outcome.Message)
	}
	secrets := []string{"ignored", "fixed", "counted", "credentials"}
	for _, name := range secrets {
		h.Create(story.Secret(h, name, "key", "first-"+name))
	}
	counted := story.FromSecret("counted", "counted", "key")
	counted.RotationVariable = "counted_version"
	h.Create(&api.Project{ObjectMeta: h.Meta("project")}, aws.providerConfig("aws", "credentials"),
		story.Set(h, "passwords", counted), &api.Workspace{ObjectMeta: h.Meta("app"), Spec: api.WorkspaceSpec{
			ProjectRef: api.NameRef{Name: "project"}, VariableSetRef: []api.NameRef{{Name: "passwords"}},
			Terraform: api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
			Source:    api.Source{Inline: &api.InlineModule{Files: map[string]string{"main.tf": parameters}}},
			Context:   &api.Context{Providers: []api.NameRef{{Name: "aws"}}},
			Values: &runtime.RawExtension{
				Raw: []byte(`{"ignored": "${{ secret:ignored.key }}", "fixed": "${{ secret:fixed.key }}"}`),
			},
		}})
	ended(1, api.ResultApplied)
	magos(0, "secrets")

	t.Log("all four rotate, and only the parameter with the number follows")
	magos(0, "suspend", "app")
	for _, name := range secrets {
		secret := story.Secret(h, name, "key", "")
		h.Edit(secret, func() { secret.Data["key"] = []byte("second-" + name) })
	}
	magos(0, "resume", "app")
	ended(2, api.ResultApplied)
	assert.Equal(t, "first-ignored", aws.parameter("ignored"))
	assert.Regexp(t, `app +old .* aws_ssm_parameter.ignored\n`, magos(3, "secrets", "ignored"))
	assert.Equal(t, "first-fixed", aws.parameter("fixed"))
	assert.Regexp(t, `app +unconfirmed .* aws_ssm_parameter.fixed\n`, magos(3, "secrets", "fixed"))
	assert.Equal(t, "second-counted", aws.parameter("counted"))
	magos(0, "secrets", "counted")
	magos(0, "secrets", "credentials")

	t.Log("a person sets the other two by hand, and answers for the one that no plan can read")
	aws.setParameter("ignored", "second-ignored")
	aws.setParameter("fixed", "second-fixed")
	magos(0, "secrets", "fixed", "--confirm", "app")
	magos(0, "reconcile", "app")
	ended(3, api.ResultNoChanges)
	magos(0, "secrets")
}

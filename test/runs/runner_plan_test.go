package runs_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestACheckBlocksReadIsNoChange(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		f.inline(`
			check "present" {
			  data "local_file" "module" { filename = "main.tf" }
			  assert {
			    condition     = data.local_file.module.content != ""
			    error_message = "It is empty."
			  }
			}`)
		f.spec.AutoApply = new(false)
		f.start()
		assert.Contains(t, f.read(f.endedAs(1, api.ResultNoChanges).Status.Plan.Log), "will be read during apply")
	})
}

func TestAnActionIsPartOfThePlan(t *testing.T) {
	f := newFixture(t, terraform)
	ran := filepath.Join(t.TempDir(), "ran")
	module := func(file string) string {
		return fmt.Sprintf(`
			resource "terraform_data" "first" {
			  lifecycle {
			    action_trigger {
			      events  = [after_create]
			      actions = [action.local_command.touch]
			    }
			  }
			}
			action "local_command" "touch" {
			  config {
			    command   = "touch"
			    arguments = [%q]
			    stdin     = sensitive("MARKER")
			  }
			}`, file)
	}
	f.inline(module(ran + "-early"))
	f.spec.Policy = api.PolicyApply
	f.start()
	denied := f.endedAs(1, api.ResultDenied)
	assert.Contains(t, denied.Status.Message, "1 to create, 1 to invoke, which policy apply does not allow")

	f.edit(func(spec *api.WorkspaceSpec) {
		spec.Policy, spec.Source.Inline.Files["main.tf"] = api.PolicyFullControl, module(ran)
	})
	applied := f.endedAs(2, api.ResultApplied)
	assert.FileExists(t, ran)
	assert.NoFileExists(t, ran+"-early")
	assert.NotEqual(t, denied.Status.Summary.Digest, applied.Status.Summary.Digest)
	plan := (&shell{f.H, t, testtools.Build(t, "./cmd/magos"), f.KubeconfigFor(f.Config)}).magos("plan " + name)
	assert.Contains(t, plan, "! action.local_command.touch  (invoke: AfterCreate of terraform_data.first)")
	assert.Contains(t, plan, ran)
	assert.NotContains(t, plan, "MARKER")
}

func TestFlagsFromTheEnvironmentTakeEffectOrAreRefused(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		// Two provisioners that run at once cannot both make the folder.
		f.inline(fmt.Sprintf(`
			resource "terraform_data" "alone" {
			  count = 3
			  provisioner "local-exec" { command = "mkdir %[1]s && sleep 0.3 && rmdir %[1]s" }
			}`, filepath.Join(t.TempDir(), "busy")))
		backend := f.useBackend()
		f.spec.Pod = &api.PodOverrides{
			Env: []corev1.EnvVar{{Name: "TF_CLI_ARGS_plan", Value: "-target=terraform_data.alone[0]"}},
		}
		f.start()
		assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Message, "TF_CLI_ARGS_plan: -target is refused")
		assert.Empty(t, backend.stored())

		f.edit(func(spec *api.WorkspaceSpec) {
			spec.Pod.Env = []corev1.EnvVar{
				{Name: "TF_CLI_ARGS", Value: "-parallelism=1 -lock-timeout=1m -compact-warnings -no-color"},
			}
		})
		assert.EqualValues(t, 3, f.endedAs(2, api.ResultApplied).Status.State.Resources)
	})
}

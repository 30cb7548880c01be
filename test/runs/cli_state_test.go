package runs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/engine"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func (f *fixture) shell() *shell {
	return &shell{f.H, f.t, testtools.Build(f.t, "./cmd/magos"), f.KubeconfigFor(f.Config)}
}

// byHand runs the plain engine in a folder of its own, after an init.
func (f *fixture) byHand(files map[string]string, env []string, args ...string) string {
	output, err := f.tryByHand(files, env, args...)
	require.NoError(f.t, err, output)
	return output
}

func (f *fixture) tryByHand(files map[string]string, env []string, args ...string) (output string, _ error) {
	dir, wanted := f.t.TempDir(), f.spec.Terraform
	for name, text := range files {
		require.NoError(f.t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	program := filepath.Join(f.Settings.ToolDir, string(wanted.Engine), wanted.Version, engine.Program(wanted.Engine))
	for _, args := range [][]string{{"init"}, args} {
		command := exec.CommandContext(f.t.Context(), program, args...)
		command.Dir, command.Env = dir, append(env, "CHECKPOINT_DISABLE=1", "HOME="+dir)
		printed, err := command.CombinedOutput()
		if output = string(printed); err != nil {
			return output, err
		}
	}
	return output, nil
}

func (f *fixture) kubernetesBackend() string {
	return fmt.Sprintf(
		"terraform {\nbackend \"kubernetes\" {\nconfig_path = %q\nnamespace = %q\nsecret_suffix = %q\n}\n}\n",
		f.Kubeconfig, f.Namespace, names.StateSuffix(f.name))
}

func TestAStateAndItsVersionsCanBeRead(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		const module = `
			variable "token" {}
			resource "random_password" "made" {
			  length  = 24
			  special = false
			}
			resource "terraform_data" "given" { input = "token=${var.token}" }
			output "made" {
			  value     = random_password.made.result
			  sensitive = true
			}`
		f.secret("keys", map[string]string{"token": "hunter2-hunter2"})
		f.variables(fromSecret("token", "keys", "token"))
		f.inline(module)
		f.start()
		f.endedAs(1, api.ResultApplied)
		magos := f.shell()
		first := magos.magos("state pull app")
		f.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["more.tf"] = oneResource })
		second := f.endedAs(2, api.ResultApplied)

		assert.Equal(t, "random_password.made\nterraform_data.first\nterraform_data.given\n",
			magos.magos("state list app"))
		shown := magos.magos("state show app")
		assert.Contains(t, shown, "length: 24")
		for _, secret := range []string{f.outputs()["made"], "hunter2", "$2a$"} {
			assert.Contains(t, first, secret)
			assert.NotContains(t, shown, secret)
		}
		assert.Contains(t, magos.exits(1, "state show app terraform_data.giv"), "has nothing at")
		versions := decoded[[]statestore.Version](magos, "state versions app")
		require.Len(t, versions, 1)
		assert.Equal(t, second.Spec.ID, versions[0].ReplacedBy)
		assert.Equal(t, first, magos.magos("state pull app --version 1"))
		assert.Contains(t, magos.asReader().exits(1, "state list app"), "forbidden")

		t.Log("the plain engine reaches it, through magos and without")
		server := magos.start("state serve app")
		env := regexp.MustCompile(`TF_HTTP_\S+`).FindAllString(server.await("UNLOCK_ADDRESS"), -1)
		f.byHand(map[string]string{"main.tf": "terraform {\nbackend \"http\" {}\n}", "mirror.tfrc": fmt.Sprintf(
			"provider_installation {\nfilesystem_mirror { path = %q }\n}", f.Settings.ProviderMirror)},
			append(env, "TF_CLI_CONFIG_FILE=mirror.tfrc"), "state", "rm", "random_password.made")
		assert.Zero(t, server.interrupt())
		assert.Len(t, decoded[[]statestore.Version](magos, "state versions app"), 2)
		assert.Equal(t, "terraform_data.first\nterraform_data.given\n",
			f.byHand(map[string]string{"main.tf": f.kubernetesBackend()}, nil, "state", "list"))
	})
}

package runs_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/redact"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func (f *fixture) variables(variables ...api.Variable) {
	f.Create(&api.VariableSet{ObjectMeta: f.Meta("set"), Spec: api.VariableSetSpec{Variables: variables}})
	f.spec.VariableSetRef = []api.NameRef{{Name: "set"}}
}

func fromSecret(variable, secret, key string) api.Variable {
	return api.Variable{Name: variable, ValueFrom: &api.VariableSource{SecretKeyRef: new(keyOf(secret, key))}}
}

func TestInputsArriveExactlyAndInTheirOrder(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		f.spec.Source = api.Source{Inline: &api.InlineModule{Files: map[string]string{
			"main.tf": `
				variable "from_file" {}
				variable "from_set" {}
				variable "from_values" {}
				variable "typed" { type = any }
				variable "joined" {}
				resource "null_resource" "a" {}
				output "all" { value = [var.from_file, var.from_set, var.from_values, var.typed] }
				output "joined" { value = var.joined }`,
			"terraform.tfvars":     "from_set = <<EOT\nfile\nEOT\nfrom_values = \"file\"\n",
			"zzz.auto.tfvars.json": `{"from_file": "file", "from_set": "json", "from_values": "json"}`,
		}}}
		f.secret("database", map[string]string{"password": "open sesame"})
		f.variables(api.Variable{Name: "from_set", Value: new("$(HOME) $$")},
			api.Variable{Name: "from_values", Value: new("set")})
		f.spec.Values = raw(`{"from_values": "${text}", "typed": {"id": 9007199254740993, "on": true}, "undeclared": 1,
			"joined": "user:${{ secret:database.password }}"}`)
		f.Create(&api.ProviderConfig{
			ObjectMeta: f.Meta("null"), Spec: api.ProviderConfigSpec{
				Type: "null", Source: "hashicorp/null", Version: "~> 3.3",
			},
		})
		f.spec.Context = &api.Context{Providers: []api.NameRef{{Name: "null"}}}
		f.start()

		run := f.endedAs(1, api.ResultApplied)
		assert.Equal(t, map[string]string{
			"all": `["file","$(HOME) $$","${text}",{"id":9007199254740993,"on":true}]`, "joined": "user:open sesame",
		}, f.outputs())
		assert.True(t, run.Status.Outputs[1].Sensitive, "an output that holds a secret is sensitive")
		assert.Contains(t, f.read(run.Status.Plan.Log), `hashicorp/null versions matching "~> 3.3"`)
		assert.NotContains(t, f.read(run.Status.Plan.Log)+f.read(run.Status.Apply.Log)+f.read(run.Status.ReadablePlan),
			"sesame")
	})
}

func TestOnlyEphemeralVariablesAreReadAgainAndNoSecretIsShown(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		seen := filepath.Join(t.TempDir(), "seen")
		f.inline(fmt.Sprintf(`
			variable "password" {}
			variable "token" { ephemeral = true }
			variable "ticket" { ephemeral = true }
			variable "whole" { ephemeral = true }
			resource "terraform_data" "a" {
			  input = {
			    plain = var.password, json = jsonencode([var.password]), basic = base64encode("u:${var.password}")
			  }
			  provisioner "local-exec" {
			    command     = "printf '%%s' \"$ALL\" > %s"
			    environment = { ALL = "${var.password}|${var.token}|${var.ticket}" }
			  }
			  provisioner "local-exec" {
			    command     = "echo \"$PASSWORD\" $FROM_KEY $FROM_ALL; exit 1"
			    environment = { PASSWORD = var.password }
			  }
			}`, seen))
		const planned = "MARKER \"one\" <&>\nMARKER-two"
		secret := f.secret("inputs",
			map[string]string{"password": planned, "token": "old-token", "ticket": "old-ticket"})
		f.secret("key", map[string]string{"key": "MARKER-key"})
		f.secret("all", map[string]string{"FROM_ALL": "MARKER-all", "TF_VAR_whole": "passing"})
		f.variables(fromSecret("password", "inputs", "password"), fromSecret("token", "inputs", "token"))
		f.spec.Values = raw(`{"ticket": "${{ secret:inputs.ticket }}"}`)
		f.spec.Pod = &api.PodOverrides{
			Env: []corev1.EnvVar{
				{Name: "TF_LOG", Value: "TRACE"},
				{
					Name: "FROM_KEY", ValueFrom: &corev1.EnvVarSource{
						SecretKeyRef: &corev1.SecretKeySelector{
							LocalObjectReference: corev1.LocalObjectReference{Name: "key"}, Key: "key",
						},
					},
				},
			},
			EnvFrom: []corev1.EnvFromSource{
				{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "all"}}},
			},
		}
		f.spec.AutoApply = new(false)
		f.start()

		run := f.parked()
		assert.Equal(t, []string{"ticket", "token", "whole"}, run.Status.EphemeralVariables)
		planLive := f.PodLog(run.Status.Plan.Pod)
		remembered := func() (values [][]byte) {
			var known corev1.Secret
			f.Get(names.KnownSecrets(name), &known)
			require.NoError(t, json.Unmarshal(known.Data["values.json"], &values))
			return values
		}
		assert.ElementsMatch(t, [][]byte{[]byte(planned), []byte("MARKER-key"), []byte("MARKER-all")}, remembered(),
			"no ephemeral value is stored")
		f.Edit(secret, func() {
			secret.StringData = map[string]string{"password": "rotated", "token": "new-token", "ticket": "new-ticket"}
		})
		f.approve(run)
		run = f.endedAs(1, api.ResultFailed)

		given, err := os.ReadFile(seen)
		require.NoError(t, err, run.Status.Message)
		assert.Equal(t, planned+"|new-token|new-ticket", string(given))
		// The rotation's own run may have added its values by now.
		assert.NotRegexp(t, "token|ticket|passing", fmt.Sprintf("%s", remembered()), "nor does the apply store one")
		assert.Contains(t, run.Status.Apply.Message, "Error: local-exec provisioner error")
		assert.EqualValues(t, 1, run.Status.State.Resources, "the state is described after a failed apply")
		assert.Contains(t, f.read(run.Status.Apply.Log), "[TRACE]")
		for place, text := range map[string]string{
			"live log": planLive, "plan log": f.read(run.Status.Plan.Log), "apply log": f.read(run.Status.Apply.Log),
			"readable plan": f.read(run.Status.ReadablePlan), "message": run.Status.Apply.Message,
		} {
			assert.Contains(t, text, redact.Mask, place)
			assert.NotRegexp(t, "MARKER|"+base64.StdEncoding.EncodeToString([]byte("u:MARKER \"on")), text, place)
		}
	})
}

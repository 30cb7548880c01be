package runs_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestValuesArriveAsTheyWere(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		const odd = "${a} $${b} %{c} $(HOME) \\n \" <\u2028> \r\n\t😀"
		large, withNul := strings.Repeat("line ü\n", 25_000), "a\x00b"
		encoded, err := json.Marshal(files{"odd": odd})
		require.NoError(t, err)
		f.Create(&corev1.ConfigMap{ObjectMeta: f.Meta("large"), Data: files{"text": large}})
		f.secret("given", files{"map": string(encoded), "nul": withNul, "large": "secret-" + large})
		fromSecret := func(key string) *api.VariableSource {
			return &api.VariableSource{SecretKeyRef: new(keyOf("given", key))}
		}
		f.Create(&api.VariableSet{ObjectMeta: f.Meta("set"), Spec: api.VariableSetSpec{Variables: []api.Variable{
			{Name: "large", ValueFrom: &api.VariableSource{ConfigMapKeyRef: new(keyOf("large", "text"))}},
			{Name: "secret", ValueFrom: fromSecret("large")}, {Name: "nul", ValueFrom: fromSecret("nul")},
			{Name: "set_map", ValueFrom: fromSecret("map")}, {Name: "odd", Value: new(odd)},
		}}})
		f.spec.VariableSetRef, f.spec.Values = []api.NameRef{{Name: "set"}}, raw(`{"map": "${{ secret:given.map }}"}`)
		f.inline(`
			variable "large" {}
			variable "secret" {}
			variable "nul" {}
			variable "odd" {}
			variable "map" { type = map(string) }
			variable "set_map" { type = map(string) }
			output "sums" {
			  value = join(" ", [for text in [var.large, var.secret, var.nul, var.odd, var.map.odd, var.set_map.odd] :
			    sha256(text)])
			}`)
		f.start()
		f.endedAs(1, api.ResultApplied)
		var sums []string
		for _, text := range []string{large, "secret-" + large, withNul, odd, odd, odd} {
			sums = append(sums, fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		}
		assert.Equal(t, sums, strings.Fields(f.outputs()["sums"]))
	})
}

func TestAnOutputThatTurnsNullArrivesAsNull(t *testing.T) {
	f := newFixture(t, terraform)
	consumer := f.named("consumer")
	consumer.spec.Terraform = tofu
	f.inline(oneResource + "\n" + `output "id" { value = "first" }`)
	consumer.inline(oneResource + "\nvariable \"id\" {}\n" + `output "got" { value = jsonencode(var.id) }`)
	consumer.spec.Values = raw(`{"id": "${{ tfworkspace:app:outputs.id }}"}`)
	consumer.spec.DeletionPolicy = api.DeletionDestroy
	produce := func(more string) {
		f.edit(func(spec *api.WorkspaceSpec) { spec.Source.Inline.Files["main.tf"] = oneResource + "\n" + more })
	}
	f.start()
	consumer.start()
	f.AwaitOutput("consumer", "got", `"first"`)
	produce(`output "id" { value = null }`)
	f.AwaitOutput("consumer", "got", "null")
	produce(`output "id" { value = "back" }`)
	f.AwaitOutput("consumer", "got", `"back"`)

	produce("")
	consumer.giving(api.ReasonAwaitingDependency, "no such output")
	f.remove(&api.Workspace{ObjectMeta: f.Meta("consumer")})
	f.AwaitGone(&api.Workspace{ObjectMeta: f.Meta("consumer")})
}

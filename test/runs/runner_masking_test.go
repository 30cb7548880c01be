package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// shown is all of a run that the view role can read.
func (f *fixture) shown(run *api.Run) string {
	text := run.Status.Message + f.read(run.Status.Plan.Log)
	if run.Status.Apply != nil {
		text += f.read(run.Status.ReadablePlan) + f.read(run.Status.Apply.Log)
	}
	return text
}

func TestAValueThatWasEverSecretStaysMasked(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		const kept = `
			resource "terraform_data" "kept" {
			  input = { url = "db://admin:${var.unmarked}@host" }
			  lifecycle { ignore_changes = [input] }
			}
			output "connection" { value = { nested = [terraform_data.kept.output] } }
			output "plain" { value = "for all to see" }
			variable "unmarked" { default = "none" }`
		f.inline(kept + `
			variable "pw" { sensitive = true }
			resource "terraform_data" "flat" { input = var.pw }
			resource "terraform_data" "nested" { input = { list = [jsonencode({ pw = var.pw })] } }
			resource "terraform_data" "own" {
			  input = { a = ["plain text", sensitive("MARKER-${terraform_data.kept.id}")] }
			}
			output "copy" { value = terraform_data.own.output.a[1] }
			output "beside" { value = terraform_data.own.output.a[0] }`)
		secret := f.secret("db", map[string]string{"pw": "MARKER-first", "unmarked": "MARKER-second"})
		f.variables(fromSecret("pw", "db", "pw"), fromSecret("unmarked", "db", "unmarked"))
		f.start()
		magos := &shell{f.H, t, testtools.Build(t, "./cmd/magos"), f.KubeconfigFor(f.Config)}
		shown := f.shown(f.endedAs(1, api.ResultApplied)) + magos.magos("outputs "+name)
		assert.Contains(t, shown, `beside = "plain text"`)

		f.Edit(secret, func() {
			secret.StringData = map[string]string{"pw": "MARKER-third", "unmarked": "MARKER-fourth"}
		})
		rotated := f.endedAs(2, api.ResultApplied)
		assert.Contains(t, f.read(rotated.Status.Plan.Log), `output = "[redacted]"`)

		t.Log("and when no run is given any of them")
		f.edit(func(spec *api.WorkspaceSpec) { spec.VariableSetRef, spec.Source.Inline.Files["main.tf"] = nil, kept })
		last := f.endedAs(3, api.ResultApplied)
		assert.Contains(t, f.outputs()["connection"], "MARKER-second")
		outputs := magos.magos("outputs " + name)
		assert.Regexp(t, `connection +\(sensitive value\)\nplain +for all to see`, outputs)
		assert.NotContains(t, shown+f.shown(rotated)+f.shown(last)+outputs, "MARKER")
	})
}

package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestAMistypedTargetFails(t *testing.T) {
	for _, engine := range []api.Terraform{
		{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
		{Engine: api.EngineTerraform, Version: testtools.TerraformVersion},
	} {
		t.Run(string(engine.Engine), func(t *testing.T) {
			f := newShell(t)
			f.create(name, `resource "terraform_data" "a" {}`,
				func(spec *api.WorkspaceSpec) { spec.Terraform = engine })
			f.reach(name, api.ReasonApplySucceeded)
			assert.Contains(t, f.exits(2, "reconcile "+name+" --wait --target terraform_data.typo"),
				"terraform_data.typo matches no resource")
			f.magos("reconcile " + name + " --wait --refresh-only --target terraform_data.a")
			f.magos("reconcile " + name + " --wait --target terraform_data.a")
			assert.Contains(t, f.magos("plan "+name), "says nothing of the rest of the module")
		})
	}
}

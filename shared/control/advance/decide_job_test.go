package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAUnitPlansAgainWhenHEADNamesAnotherBranch(t *testing.T) {
	const main, trunk = "refs/heads/main", "refs/heads/trunk"
	vpc := []api.UnitProducer{{Unit: "vpc", Workspace: "vpc"}}
	for name, test := range map[string]struct {
		assumed   string
		producers []api.UnitProducer
		reason    string
	}{
		"it is the same":     {trunk, vpc, api.ReasonApplyStarted},
		"it has changed":     {main, vpc, api.ReasonSuperseded},
		"it was not known":   {"", vpc, api.ReasonApplyStarted},
		"it took no outputs": {main, nil, api.ReasonApplyStarted},
	} {
		status := decide(atRestAfter(finishedPlan, func(f *facts) {
			f.run.Spec.WorkspaceSpec.Terraform.Terragrunt, f.run.Spec.Producers = &api.Terragrunt{}, test.producers
			f.ws.Status.DefaultRef, f.run.Status.DefaultRef = test.assumed, trunk
		})).status
		assert.Equal(t, test.reason, status.Reason, name)
		assert.Equal(t, trunk, status.DefaultRef, name)
	}
}

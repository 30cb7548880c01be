package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatALimitMakesOfACost(t *testing.T) {
	cost := func(project string, cents int64) api.Cost {
		return api.Cost{Project: project, Currency: "USD", ChangeCents: cents}
	}
	for name, test := range map[string]struct {
		costs []api.Cost
		asks  bool
	}{
		"at the limit":            {[]api.Cost{cost("platform", 20000)}, false},
		"a saving":                {[]api.Cost{cost("platform", -90000)}, false},
		"a cent above":            {[]api.Cost{cost("platform", 20001)}, true},
		"unknown":                 {nil, true},
		"the Workspace's own say": {[]api.Cost{cost("", 0)}, true},
	} {
		run := &api.Run{}
		run.Status.Costs, run.Status.Summary = test.costs, &api.PlanSummary{HasChanges: true, Create: 1}
		run.Spec.CostLimits = []api.CostLimit{{Project: "platform", CostRules: api.CostRules{ApproveAbove: 200}}}
		run.Status.Violations = []api.Finding{{Policy: "lint", Source: api.FromCheck, Action: api.ActionAdvisory}}
		judged := Plan{Summary: *run.Status.Summary, Violations: Findings(run), Policy: api.PolicyFullControl}.Judge()
		assert.Equal(t, map[bool]string{true: api.ReasonAuditViolation, false: api.ReasonPlanSucceeded}[test.asks],
			judged.Reason, name)

		run.Status.Summary = &api.PlanSummary{}
		assert.Len(t, Findings(run), 1, "an empty plan costs nothing")
	}
}

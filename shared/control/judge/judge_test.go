package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatFollowsFromAPlan(t *testing.T) {
	creates, deletes := api.PlanSummary{HasChanges: true, Create: 1}, api.PlanSummary{HasChanges: true, Delete: 1}
	audit := []api.Finding{{Policy: "tags", Action: api.ActionAudit}}
	enforce := []api.Finding{{Policy: "tags", Action: api.ActionDeny}}
	const all, observe = api.PolicyFullControl, api.PolicyObserve
	for name, test := range map[string]struct {
		plan   Plan
		result api.Result
		reason string
	}{
		"nothing to do":         {Plan{Policy: all}, api.ResultNoChanges, api.ReasonNoChanges},
		"a change":              {Plan{Summary: deletes, Policy: all}, "", api.ReasonPlanSucceeded},
		"an observer's":         {Plan{Summary: creates, Policy: observe}, api.ResultObserved, api.ReasonDriftObserved},
		"an audited one":        {Plan{Summary: creates, Policy: all, Violations: audit}, "", api.ReasonAuditViolation},
		"an audited empty plan": {Plan{Policy: all, Violations: audit}, api.ResultNoChanges, api.ReasonNoChanges},
		"a blocked empty plan":  {Plan{Policy: all, Violations: enforce}, api.ResultDenied, api.ReasonPolicyViolation},
		"one beyond the policy": {
			Plan{Summary: deletes, Policy: api.PolicyApply, Violations: audit}, api.ResultDenied,
			api.ReasonChangeNotAllowed,
		},
		"an observer's Operation": {
			Plan{Summary: creates, Policy: observe, WasAskedFor: true}, api.ResultDenied, api.ReasonChangeNotAllowed,
		},
	} {
		judged := test.plan.Judge()
		assert.Equal(t, []any{test.result, test.reason}, []any{judged.Result, judged.Reason}, name)
	}
}

package judge

import (
	"fmt"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Findings are those that a run reported, and what its Projects' limits make of its cost.
func Findings(run *api.Run) []api.Finding {
	findings := slices.Clone(run.Status.Violations)
	if !run.Status.GetSummary().HasChanges {
		return findings
	}
	for _, limit := range run.Spec.CostLimits {
		if message := objectToCost(limit, run.Status.Costs); message != "" {
			findings = append(findings,
				api.Finding{Policy: limit.Project, Source: api.FromCost, Action: api.ActionAudit, Message: message})
		}
	}
	return findings
}

// objectToCost goes by the Project's own checks alone, since a Workspace's could say anything.
func objectToCost(limit api.CostLimit, costs []api.Cost) string {
	objection := "The Project's infracost check gave no cost, so the plan may be above the limit."
	for _, cost := range costs {
		switch {
		case cost.Project != limit.Project:
		case cost.ChangeCents > limit.ApproveAbove*100:
			return fmt.Sprintf("The monthly cost changes by %s, which is above %d.", cost.Change(), limit.ApproveAbove)
		default:
			objection = ""
		}
	}
	return objection
}

// Package judge says what follows from a plan itself, for a Workspace's run and for a preview alike.
package judge

import (
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Plan is what is judged.
type Plan struct {
	Summary    api.PlanSummary
	Violations []api.Finding
	// Policy is the limit on its changes.
	Policy api.ChangePolicy
	// WasAskedFor is true for an Operation, which a policy that only observes refuses and does not merely report.
	WasAskedFor bool
	// Commit and WhereToSet only complete the messages.
	Commit, WhereToSet string
}

// Judgement is a plan's fate.
type Judgement struct {
	// Result is how its run ends. It is empty for a plan that goes on to the gates.
	Result          api.Result
	Phase           api.Phase
	Reason, Message string
}

// Judge does no I/O.
func (p Plan) Judge() Judgement {
	has := fmt.Sprintf("The plan has %s", p.Summary)
	audited := api.FirstToAcknowledge(p.Violations)
	switch blocking, needed := api.FirstBlocking(p.Violations), p.Summary.Needs(); {
	case blocking != nil:
		origin := blocking.Origin()
		return Judgement{api.ResultDenied, api.PhaseValidationFailed, api.ReasonPolicyViolation, fmt.Sprintf(
			"%s blocks the plan, and no approval can release it: %s", strings.ToUpper(origin[:1])+origin[1:],
			blocking.Detail())}
	case !p.Summary.HasChanges && p.Commit == "":
		return Judgement{api.ResultNoChanges, api.PhasePlanned, api.ReasonNoChanges, "No changes."}
	case !p.Summary.HasChanges:
		return Judgement{api.ResultNoChanges, api.PhasePlanned, api.ReasonNoChanges,
			fmt.Sprintf("No changes at commit %.12s.", p.Commit)}
	case p.Policy.Observes() && !p.WasAskedFor:
		return Judgement{api.ResultObserved, api.PhasePlanned, api.ReasonDriftObserved,
			fmt.Sprintf("%s. Policy %s applies nothing.", has, p.Policy)}
	case needed.Level() > p.Policy.Level():
		return Judgement{api.ResultDenied, api.PhaseValidationFailed, api.ReasonChangeNotAllowed, fmt.Sprintf(
			"%s, which policy %s does not allow. Change the module, or set policy: %s%s.", has, p.Policy, needed,
			p.WhereToSet)}
	case audited != nil:
		return Judgement{"", api.PhasePlannedWithViolations, api.ReasonAuditViolation, fmt.Sprintf(
			"%s. It %s, so it will wait for approval.", has, audited.Objection())}
	default:
		return Judgement{"", api.PhasePlanned, api.ReasonPlanSucceeded, has + "."}
	}
}

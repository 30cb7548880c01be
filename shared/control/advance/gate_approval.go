package advance

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// The gates here are passed by an approval. Each message says why the plan may not apply by itself.

func auditPolicyFailed(s situation) *hold {
	if len(s.current.PolicyViolations) == 0 {
		return nil
	}
	return &hold{
		reason: api.ReasonAuditViolation, phase: api.PhasePlannedWithViolations,
		message: "It fails Audit policy " + s.current.PolicyViolations[0].Policy + ".",
	}
}

func resourcesMayBeUntracked(s situation) *hold {
	interrupted := s.current.Recovery.Interrupted
	if interrupted == nil || !interrupted.Applying {
		return nil
	}
	return &hold{reason: api.ReasonPlanSucceeded, message: fmt.Sprintf(
		"After run %s, resources may exist that the state does not track.", interrupted.RunID)}
}

func autoApplyOff(s situation) *hold {
	if s.ws.Spec.AutoApply == nil || *s.ws.Spec.AutoApply {
		return nil
	}
	return &hold{reason: api.ReasonPlanSucceeded, message: "autoApply is off."}
}

package advance

import (
	"cmp"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

// The gates here are passed by an approval. Each message says why the plan may not apply by itself.

func auditPolicyFailed(s situation) *hold {
	audited := api.FirstToAcknowledge(s.current.PolicyViolations)
	if audited == nil {
		return nil
	}
	return &hold{
		reason: api.ReasonAuditViolation, phase: api.PhasePlannedWithViolations,
		message: "It " + audited.Objection() + ".",
	}
}

func isOperation(s situation) *hold {
	operation := s.current.Run.Operation
	if operation == nil {
		return nil
	}
	return &hold{reason: api.ReasonOperationPlanned, message: fmt.Sprintf("It is Operation %s, asked for by %s: %s.",
		operation.Name, cmp.Or(operation.Spec.RequestedBy, "someone unnamed"), operation.Describe())}
}

func approversCounted(s situation) *hold {
	project := s.quorum().project
	if project == "" {
		return nil
	}
	return &hold{reason: api.ReasonAwaitingApprovers, message: "Project " + project + " requires approval."}
}

func autoApplyOff(s situation) *hold {
	if s.ws.Spec.AutoApply == nil || *s.ws.Spec.AutoApply {
		return nil
	}
	return &hold{reason: api.ReasonPlanSucceeded, message: "autoApply is off."}
}

func leavesNothing(s situation) *hold {
	if !s.run.Status.Summary.LeavesNothing || s.ws.Spec.AllowEmpty || s.current.Run.Work() == api.RunDestroy {
		return nil
	}
	remedy := "approve it or set allowEmpty" + s.ws.WhereToSet()
	if s.ws.Labels[api.LabelClaimSource] != "" {
		remedy = "approve it" // No claim can set that field.
	}
	return &hold{
		reason:  api.ReasonLeavesNothing,
		message: "It would leave no resource, as if files were missing. If that is meant, " + remedy + ".",
	}
}

// planRemoves reports a plan, other than a destroy, that deletes, replaces or forgets a resource.
func (f *facts) planRemoves() bool {
	if f.run == nil || f.run.Status.Summary == nil || f.ws.Status.Run.Work() == api.RunDestroy {
		return false
	}
	summary := f.run.Status.Summary
	return summary.Delete+summary.Replace+summary.Forget > 0
}

func sourceMoved(s situation) *hold {
	applied, source := s.current.AppliedSource, s.ws.Spec.Source
	switch {
	case applied == "" || applied == inputs.Location(source) || s.current.Run.Work() == api.RunDestroy:
		return nil
	case s.ws.Labels[api.LabelWorkspaceSet] != "" && applied != inputs.UnknownLocation:
		return &hold{reason: api.ReasonSourceMoved, message: "Its WorkspaceSet took " + source.Path +
			" for this root, moved. If it is another root, delete this Workspace, and the set makes a new one."}
	case !s.planRemoves():
		return nil
	case applied == inputs.UnknownLocation:
		return &hold{reason: api.ReasonSourceMoved, message: "It removes resources, and may come from another " +
			"repository or folder than the last apply did, which is not known. Check spec.source."}
	default:
		return &hold{reason: api.ReasonSourceMoved, message: "It removes resources, and comes from another " +
			"repository or folder than the last apply did. Check spec.source."}
	}
}

// folderHoldsAnotherRoot is for a set's member, which follows its folder before the set has seen what is now in it.
func folderHoldsAnotherRoot(s situation) *hold {
	if s.ws.Labels[api.LabelWorkspaceSet] == "" || !s.planRemoves() || !s.run.Status.State.TracksResources() {
		return nil
	}
	summary := s.run.Status.Summary
	keepsSome := summary.Delete+summary.Forget < s.run.Status.State.Resources
	if keepsSome || summary.LeavesNothing {
		return nil
	}
	return &hold{reason: api.ReasonSourceMoved, message: "It removes every resource and makes others, as if " +
		s.ws.Spec.Source.Path + " now held another root. If so, give that root a folder of its own."}
}

func removesAnothersResources(s situation) *hold {
	if !s.current.Run.TakesOver || (!s.planRemoves() && s.current.Run.Work() != api.RunDestroy) {
		return nil
	}
	return &hold{reason: api.ReasonStateTakenOver, message: "It removes resources from a state that another " +
		"Workspace last applied. Check stateKey and the backend's location."}
}

func applyKeepsFailing(s situation) *hold {
	run := s.current.Run
	failures := run.Attempt - 1 - run.AttemptsWithoutApply
	if failures < max(s.settings.MaxAttempts, 1) {
		return nil
	}
	return &hold{reason: api.ReasonApplyKeepsFailing, message: fmt.Sprintf(
		"The apply has failed with these inputs, and its attempts (%d) are spent.", s.settings.MaxAttempts)}
}

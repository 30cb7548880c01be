package advance

import (
	"cmp"
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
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

func stateWasEdited(s situation) *hold {
	if s.current.Recovery.EditedBy == "" || s.current.Run.Operation != nil {
		return nil
	}
	return &hold{reason: api.ReasonStateEdited, message: fmt.Sprintf("Run %s edited the state. Check that the plan "+
		"does not build again, or delete, what exists. If it does, use magos state rollback.",
		s.current.Recovery.EditedBy)}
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
	return &hold{
		reason: api.ReasonLeavesNothing,
		message: "It would leave no resource, as if files were missing. If that is meant, " +
			"approve it or set allowEmpty.",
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

// sourceMoved needs the start checks only for a status without its applied source. withSavedPlan sees to that.
func sourceMoved(s situation) *hold {
	if applied := s.current.AppliedSource; s.ws.Labels[api.LabelWorkspaceSet] != "" && applied != "" &&
		applied != inputs.Location(s.ws.Spec.Source) && s.current.Run.Work() != api.RunDestroy {
		return &hold{reason: api.ReasonSourceMoved, message: "Its WorkspaceSet took " + s.ws.Spec.Source.Path +
			" for this root, moved. If it is another root, delete this Workspace, and the set makes a new one."}
	}
	if !s.planRemoves() || inputs.DestroyBasis(s.current) == "" {
		return nil
	}
	applied, success := s.current.AppliedSource, s.current.LastSuccess
	if applied == "" {
		applied = s.checks.appliedSource
	}
	sameSpec := success != nil && success.Inputs.Configuration == s.current.Run.Inputs.Configuration
	switch {
	case applied == "" && !sameSpec:
		return &hold{reason: api.ReasonSourceMoved, message: "It removes resources, and may come from another " +
			"repository or folder: the Run that would tell was deleted. Check spec.source."}
	case applied != "" && applied != inputs.Location(s.ws.Spec.Source):
		return &hold{reason: api.ReasonSourceMoved, message: "It removes resources, and comes from another " +
			"repository or folder than the last apply did. Check spec.source."}
	default:
		return nil
	}
}

// claimMayBeRenamed holds both halves of a rename: the old claim's destroy, and the new one's first apply.
func claimMayBeRenamed(s situation) *hold {
	from, to := s.annotation(api.AnnotationExternalName), s.annotation(api.AnnotationClaimRenamedTo)
	key := names.WrittenStateKey(names.StateKey(s.ws.Name, &s.ws.Spec))
	if s.current.Run.Work() != api.RunDestroy {
		if s.current.AppliedSource != "" || s.current.Recovery.PartialRunID != "" {
			return nil
		}
		to = s.annotation(api.AnnotationExternalName)
		from, key, _ = strings.Cut(s.annotation(api.AnnotationRenamedFrom), "/")
	}
	if from == "" || to == "" {
		return nil
	}
	return &hold{reason: api.ReasonPossibleRename, message: fmt.Sprintf("The claim %s looks like %s renamed, "+
		"but has another state, so all would be built again. To keep what exists, set tfStateKey: %s on %[1]s.", to,
		from, key)}
}

func mayBuildTwice(s situation) *hold {
	abandoned := s.current.Run.Abandoned
	if abandoned == nil {
		return nil
	}
	restore := fmt.Sprintf("an administrator can bring it back with: magos state restore %s -n %s", s.ws.Name,
		s.ws.Namespace)
	if abandoned.Workspace == "" && !abandoned.Kept {
		return &hold{reason: api.ReasonStateLost, message: "Its state is empty, but had resources when it was last " +
			"used, so all would be built again. Restore it in the backend, unless those resources are gone."}
	}
	if abandoned.Workspace == "" {
		return &hold{reason: api.ReasonStateKept, message: fmt.Sprintf("Its state is empty, but an earlier one with "+
			"resources was deleted, perhaps with its namespace, so all would be built again. "+
			"That state was kept, and %s.", restore)}
	}
	message := fmt.Sprintf("Its state is empty, and Workspace %s left one with resources from the same source, "+
		"so all may be built twice. To adopt that state, set stateKey: %s", abandoned.Workspace,
		names.WrittenStateKey(abandoned.StateKey))
	if abandoned.Kept {
		message += ". It is gone from the namespace, and then " + restore
	}
	return &hold{reason: api.ReasonOwnerlessState, message: message + "."}
}

// backupMayBeBehind holds until an apply or an empty plan has shown that the restored state is whole.
func backupMayBeBehind(s situation) *hold {
	if s.annotation(api.AnnotationRestored) == "" || s.current.AppliedSource != "" {
		return nil
	}
	return &hold{reason: api.ReasonRestored, message: "Its state came from a backup. If it applied after that was " +
		"made, what it created then would be built again."}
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

package advance

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// The gates here hold a plan for a doubt about its state. decide_doubts.go says when each is raised and settled.

func resourcesMayBeUntracked(s situation) *hold {
	doubt := s.current.Recovery.Doubt(api.ReasonInterrupted)
	if doubt == nil {
		return nil
	}
	return &hold{reason: api.ReasonPlanSucceeded, message: fmt.Sprintf(
		"After run %s, resources may exist that the state does not track.", doubt.RunID)}
}

func stateWasEdited(s situation) *hold {
	doubt := s.current.Recovery.Doubt(api.ReasonStateEdited)
	if doubt == nil || s.current.Run.Operation != nil {
		return nil
	}
	return &hold{reason: doubt.Reason, message: fmt.Sprintf("Run %s edited the state. Check that the plan "+
		"does not build again, or delete, what exists. If it does, use magos state rollback.", doubt.RunID)}
}

func backupMayBeBehind(s situation) *hold {
	doubt := s.current.Recovery.Doubt(api.ReasonRestored)
	if doubt == nil {
		return nil
	}
	message := "Its state came from a backup. If it applied after that was made, what it created then would be " +
		"built again."
	if !s.current.State.TracksResources() {
		message = "Its namespace came from a backup, which had no resources for it. If it applied after that was " +
			"made, what it created then would be built again."
	}
	if doubt.Kept {
		message += s.newerCopyAdvice()
	}
	return &hold{reason: doubt.Reason, message: message}
}

// mayBeRenamed holds both halves of a rename: the old claim's destroy, and the new Workspace's first build.
func mayBeRenamed(s situation) *hold {
	from, to := s.annotation(api.AnnotationExternalName), s.annotation(api.AnnotationClaimRenamedTo)
	key := names.WrittenStateKey(names.StateKey(s.ws.Name, &s.ws.Spec))
	switch doubt := s.current.Recovery.Doubt(api.ReasonPossibleRename); {
	case s.current.Run.Work() == api.RunDestroy:
	case doubt == nil:
		return nil
	case doubt.Workspace == "":
		return &hold{reason: doubt.Reason, message: "Its folder holds other resources than when its set last read " +
			"it. If that root has moved here from another Workspace's folder, all would be built again."}
	case doubt.StateKey == "":
		return &hold{reason: doubt.Reason, message: fmt.Sprintf("It is the unit of %s through a link, with an empty "+
			"state of its own. If the link is only another name, exclude it, or all would be built again.",
			doubt.Workspace)}
	case from == "":
		return &hold{reason: doubt.Reason, message: fmt.Sprintf("It looks like %s moved, but has another state, "+
			"so all would be built again. To keep what exists, %s. If it is another workspace or backend file of "+
			"the same folder, bring the earlier one back instead.", doubt.Workspace, s.howToAdopt(doubt.StateKey))}
	default:
		from, to, key = doubt.Workspace, from, doubt.StateKey
	}
	if from == "" || to == "" {
		return nil
	}
	return &hold{reason: api.ReasonPossibleRename, message: fmt.Sprintf("The claim %s looks like %s renamed, "+
		"but has another state, so all would be built again. To keep what exists, set tfStateKey: %s on %[1]s.", to,
		from, key)}
}

func mayBuildTwice(s situation) *hold {
	doubt := s.current.Recovery.Doubt(abandonedStates...)
	if doubt == nil || s.run.Status.Summary.Create == 0 {
		return nil
	}
	began, risk := "Its state is empty", "all would be built again"
	if s.current.State.TracksResources() {
		began, risk = "Its state began empty", "what the plan creates may exist"
	}
	var message string
	switch doubt.Reason {
	case api.ReasonStateLost:
		message = fmt.Sprintf("%s, but had resources when it was last used, so %s. "+
			"Restore it in the backend, unless those resources are gone.", began, risk)
	case api.ReasonStateKept:
		message = fmt.Sprintf("%s, but an earlier one with resources was deleted, perhaps with its namespace, "+
			"so %s. That state was kept, and %s.", began, risk, s.howToRestore())
	default:
		message = fmt.Sprintf("%s, and Workspace %s left one with resources from the same source, so %s. "+
			"To adopt that state, %s.", began, doubt.Workspace, risk, s.howToAdopt(doubt.StateKey))
		if doubt.Kept {
			message += " It is gone from the namespace, and then " + s.howToRestore() + "."
		}
	}
	return &hold{reason: doubt.Reason, message: message}
}

func observedNoState(s situation) *hold {
	if s.current.Recovery.Doubt(api.ReasonOnlyObserved) == nil || s.run.Status.Summary.Create == 0 {
		return nil
	}
	return &hold{reason: api.ReasonOnlyObserved, message: "It found no state while it only observed, so what the " +
		"plan creates may exist. Check stateKey and the backend's location."}
}

func driftRemoves(s situation) *hold {
	doubt := s.current.Recovery.Doubt(api.ReasonDriftRemoves)
	if doubt == nil || !s.planRemoves() || s.checksMayRemove() {
		return nil
	}
	return &hold{reason: doubt.Reason, message: fmt.Sprintf("Drift check %s found resources to delete or "+
		"replace though nothing was changed, as when a data source finds a newer image.", doubt.RunID)}
}

// howToAdopt names a field that whatever made the Workspace leaves alone.
func (s situation) howToAdopt(stateKey string) string {
	if s.ws.Labels[api.LabelClaimSource] != "" {
		return "set tfStateKey: " + names.WrittenStateKey(stateKey) + " in its claim"
	}
	return "set stateKey: " + names.WrittenStateKey(stateKey)
}

func (s situation) howToRestore() string {
	return fmt.Sprintf("an administrator can bring it back with: magos state restore %s -n %s", s.ws.Name,
		s.ws.Namespace)
}

func (s situation) newerCopyAdvice() string {
	return " A newer copy of the state was kept, and " + s.howToRestore() + "."
}

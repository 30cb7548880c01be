package advance

import (
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
)

func stateOnHold(s situation) *hold {
	if requests := s.requests(); s.current.Recovery.Hold == nil || requests.RestoreState+requests.AcceptState != "" ||
		s.nextOperation() != nil {
		return nil
	}
	return &hold{display: asLastOutcome}
}

func inputsIncomplete(s situation) *hold {
	switch block := s.desired.Block; {
	case block == nil:
		return nil
	case block.Fault:
		return &hold{reason: block.Reason, message: block.Message, display: asFault}
	case s.settling() && !s.hasOtherWork():
		return &hold{display: notShown}
	default:
		return &hold{reason: block.Reason, message: block.Message}
	}
}

// unitAwaited lets a change through, since only a runner can tell whether the unit still has that dependency.
func unitAwaited(s situation) *hold {
	awaited, last := s.desired.Awaited, s.current.LastFullRun.GetRun()
	if awaited == nil || s.hasNewWork() || s.desired.Inputs.Variables != last.Inputs.Variables || wasCutShort(last) {
		return nil
	}
	if awaited.Fault {
		return &hold{reason: awaited.Reason, message: awaited.Message, display: asFault}
	}
	return &hold{reason: awaited.Reason, message: awaited.Message}
}

// wasCutShort reports a run that may have ended before it could name the dependencies of its commit.
func wasCutShort(run *api.RunProgress) bool {
	return run.Result() == api.ResultFailed ||
		(run.Result() == api.ResultDiscarded && run.Outcome.Reason == api.ReasonSuperseded)
}

// settling reports that it is too early to tell whether the variables have changed.
func (s situation) settling() bool {
	return s.desired.Block != nil && s.desired.Block.Reason == api.ReasonAwaitingVariables
}

// hasNewWork reports a spec, a request or a commit that no full run has tried.
func (s situation) hasNewWork() bool {
	last := s.current.LastFullRun.GetRun()
	hasTriedSpec := last != nil && s.desired.Inputs.Configuration == last.Inputs.Configuration
	return !hasTriedSpec || s.isAsked() || s.newRevision() != "" || s.hasOtherFiles(last)
}

// hasOtherWork reports a reason to run that does not depend on the variables.
func (s situation) hasOtherWork() bool { return s.hasNewWork() || s.driftDue() }

func stalenessUnknown(s situation) *hold {
	if !s.goesIfOutdated(s.planWasShown()) || !s.settling() {
		return nil
	}
	return &hold{reason: s.desired.Block.Reason, message: s.desired.Block.Message}
}

// sourceMayReturn keeps a Secret that is deleted and made again from taking the module to its defaults and back.
func sourceMayReturn(s situation) *hold {
	for _, missing := range s.current.MissingSources {
		if gone := missing.Since.Add(s.settings.SourceGracePeriod); s.now.Before(gone) {
			what := missing.Kind + " " + missing.Name
			if missing.Key != "" {
				what = "key " + missing.Key + " of " + what
			}
			return &hold{reason: api.ReasonAwaitingSource, message: fmt.Sprintf(
				"The optional %s was in use and is missing. Unless it is back by %s, a run goes without it.",
				what, gone.UTC().Format(clockTime))}
		}
	}
	return nil
}

// stateInUse lets a change through, since only a runner can tell whether that leads to another state.
func stateInUse(s situation) *hold {
	last := s.current.LastFullRun.GetRun()
	isStillTaken := last != nil && last.Contested != nil && s.ownership.owner != nil
	if !isStillTaken || s.hasNewWork() || !s.desired.Inputs.Same(last.Inputs) {
		return nil
	}
	return &hold{reason: api.ReasonStateInUse, message: s.inUseMessage(last.Contested), display: asFault}
}

func suspended(s situation) *hold {
	if !s.ws.Spec.Suspend {
		return nil
	}
	return &hold{reason: api.ReasonSuspended, message: suspendedMessage}
}

func frozen(s situation) *hold {
	if s.rules.frozen == nil || s.current.Run.OverriddenBy != "" {
		return nil
	}
	message := s.rules.frozen.String() + " The plan applies then, if it is still current."
	if project, isProject := strings.CutPrefix(s.rules.frozen.Scope, "Project "); isProject {
		message += s.howToLeave(project)
	}
	return &hold{reason: api.ReasonFrozen, message: message}
}

// grantMissing lets a destroy pass, as its Project is often deleted with it.
func grantMissing(s situation) *hold {
	if s.deleting() || s.granted() {
		return nil
	}
	project := s.ws.Spec.ProjectRef.Name
	if s.desired.project == nil {
		return awaitingRollout(fmt.Sprintf("Project %s does not exist. Create it, or fix projectRef.", project))
	}
	if s.desired.project.DeletionTimestamp != nil {
		return awaitingRollout(fmt.Sprintf(
			"Project %[1]s is being deleted: see magos why project/%[1]s. Create it again, or fix projectRef.",
			project))
	}
	if steps, err := rollout.StepsOf(s.desired.rollout); err == nil && steps.Of(s.ws) < 0 {
		return awaitingRollout(unselectedMessage(s.desired.rollout))
	}
	return awaitingRollout(fmt.Sprintf("Waiting for the earlier steps of Rollout %s.", project))
}

// awaitingRollout is nil without a message.
func awaitingRollout(message string) *hold {
	if message == "" {
		return nil
	}
	return &hold{reason: api.ReasonAwaitingRollout, message: message}
}

func rolloutRefuses(s situation) *hold { return awaitingRollout(s.checks.rolloutRefusal) }

func consumerRemains(s situation) *hold {
	if s.checks.consumer == "" {
		return nil
	}
	return &hold{reason: api.ReasonAwaitingConsumers, message: fmt.Sprintf(
		"Waiting for %s, which uses this Workspace's outputs, to be destroyed first.", s.checks.consumer)}
}

func earlierStepsBehind(s situation) *hold {
	order, commit := s.checks.order, s.newRevision()
	isAheadOfThem := order.Commit != "" && commit != "" && commit != order.Commit
	if order.Wait == "" && isAheadOfThem {
		return awaitingRollout(fmt.Sprintf("Waiting for the earlier steps to apply commit %.12s.", commit))
	}
	return awaitingRollout(order.Wait)
}

// ephemeralValueOutOfOrder exists because the apply reads ephemeral variables again, so a value that was rotated
// since the plan must have its turn in the earlier steps.
func ephemeralValueOutOfOrder(s situation) *hold {
	if len(s.run.Status.EphemeralVariables) == 0 || !s.variablesChanged() {
		return nil
	}
	return awaitingRollout(s.checks.order.Wait)
}

func policiesUnusable(s situation) *hold {
	if s.checks.policyError == "" {
		return nil
	}
	return &hold{
		reason: api.ReasonPolicyError, message: s.checks.policyError, phase: api.PhaseValidationFailed,
		display: asFault,
	}
}

func noRunnerSlot(s situation) *hold {
	if s.slotRefused == "" {
		return nil
	}
	return &hold{reason: api.ReasonQueued, message: "Waiting for a free runner slot."}
}

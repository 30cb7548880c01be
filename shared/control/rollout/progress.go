package rollout

import (
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const maxNamedUnselected = 100

// Progress returns a Rollout's status and the names of the members that may run: those of the current step,
// and those of earlier steps, which must stay free to take the next commit.
func Progress(rollout *api.Rollout, members []api.Workspace) (status api.RolloutStatus, granted map[string]bool) {
	status = api.RolloutStatus{Summary: *rollout.Status.Summary.DeepCopy()}
	status.ObservedGeneration = rollout.Generation
	steps, err := StepsOf(rollout)
	if err != nil {
		status.MarkFailed(api.PhaseFailed, api.ReasonInvalidSelector, fmt.Sprintf("Nothing runs, because %s.", err))
		return status, nil
	}

	groups := make([][]*api.Workspace, len(steps))
	granted = map[string]bool{}
	var unselected []string
	for i := range members {
		switch step := steps.Of(&members[i]); {
		case members[i].DeletionTimestamp != nil:
		case members[i].IsRemoved(): // It holds no step, and must stay free to see whether its root is back.
			granted[members[i].Name] = step >= 0
		case step < 0:
			unselected = append(unselected, members[i].Name)
		default:
			groups[step] = append(groups[step], &members[i])
		}
	}
	status.Unselected = unselected[:min(len(unselected), maxNamedUnselected)]
	for i, group := range groups {
		status.Steps = append(status.Steps, stepStatus(rollout.Spec.Strategy.Steps[i].Name, group))
	}

	current := slices.IndexFunc(status.Steps, func(step api.StepStatus) bool { return step.Applied == "" })
	if current < 0 {
		current = len(steps)
	}
	status.CurrentStep = int32(current)
	for _, ws := range slices.Concat(groups[:min(current+1, len(groups))]...) {
		granted[ws.Name] = true
	}
	summarize(&status, groups, unselected)
	return status, granted
}

func stepStatus(name string, group []*api.Workspace) api.StepStatus {
	step := api.StepStatus{Name: name, Members: int32(len(group))}
	var applied []string
	for _, ws := range group {
		if failed(ws) {
			step.Failed++
		}
		if Done(ws) {
			step.Done++
			success := ws.Status.LastSuccess
			applied = append(applied, success.CheckedCommit, success.Inputs.Configuration, success.Inputs.Variables,
				success.Inputs.Dependencies)
		}
	}
	if step.Members > 0 && step.Done == step.Members {
		step.Applied = shorthash.Of(applied...)
	}
	return step
}

func summarize(status *api.RolloutStatus, groups [][]*api.Workspace, unselected []string) {
	note := ""
	if len(unselected) > 0 {
		note = fmt.Sprintf(" No step selects %s, which will not run.", some(unselected))
	}
	if len(groups) == 0 {
		status.MarkReady(api.PhaseReady, api.ReasonNoSteps, "The Rollout has no steps."+note)
		return
	}
	if int(status.CurrentStep) == len(groups) {
		status.MarkReady(api.PhaseApplied, api.ReasonRolloutCompleted, "Every step has applied."+note)
		return
	}
	step := status.Steps[status.CurrentStep]
	var failures, pending []string
	for _, ws := range groups[status.CurrentStep] {
		if failed(ws) {
			failures = append(failures, ws.Name)
		} else if !Done(ws) {
			pending = append(pending, ws.Name)
		}
	}
	switch {
	case step.Members == 0:
		status.MarkFailed(api.PhaseFailed, api.ReasonNoWorkspacesFound,
			fmt.Sprintf("Step %s selects no Workspace of the Project. Fix its selector or remove it.%s",
				step.Name, note))
	case len(failures) > 0:
		status.MarkFailed(api.PhaseFailed, api.ReasonStepFailed,
			fmt.Sprintf("Step %s failed in %s. Later steps are held until it applies.%s", step.Name,
				some(failures), note))
	default:
		status.MarkWaiting(api.PhaseReconciling, api.ReasonLevelProgressing,
			fmt.Sprintf("Step %s is waiting for %s.%s", step.Name, some(pending), note))
	}
}

func some(workspaces []string) string {
	const shown = 3
	if len(workspaces) <= shown {
		return strings.Join(workspaces, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(workspaces[:shown], ", "), len(workspaces)-shown)
}

package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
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
	apart := atOtherCommits(groups)
	for i, group := range groups {
		status.Steps = append(status.Steps, stepStatus(rollout.Spec.Strategy.Steps[i].Name, group, apart))
	}

	current := slices.IndexFunc(status.Steps, func(step api.StepStatus) bool { return step.Applied == "" })
	if current < 0 {
		current = len(steps)
	}
	for _, ws := range slices.Concat(groups[:min(current+1, len(groups))]...) {
		granted[ws.Name] = true
	}
	// A member that has yet to hear of a commit costs no step its grant, since Check keeps the order.
	if lagging := slices.IndexFunc(status.Steps[:current],
		func(step api.StepStatus) bool { return step.Done < step.Members }); lagging >= 0 {
		current = lagging
	}
	status.CurrentStep = int32(current)
	summarize(&status, groups, unselected, apart)
	return status, granted
}

// atOtherCommits finds the members that are at rest on another commit than the first to follow the same ref, and gives
// that one for each.
func atOtherCommits(groups [][]*api.Workspace) map[string]*api.Workspace {
	apart, firsts := map[string]*api.Workspace{}, map[string][]*api.Workspace{}
	for _, ws := range slices.Concat(groups...) {
		if !Done(ws) || ws.Status.LastSuccess.CheckedCommit == "" {
			continue
		}
		repository := address.Label(ws.Spec.Source.RepoURL)
		at := slices.IndexFunc(firsts[repository], func(first *api.Workspace) bool {
			same, _ := followsSameRef(ws.Spec.Source, first)
			return same
		})
		if at < 0 {
			firsts[repository] = append(firsts[repository], ws)
		} else if first := firsts[repository][at]; commitOf(first) != commitOf(ws) {
			apart[ws.Name] = first
		}
	}
	return apart
}

func commitOf(ws *api.Workspace) string { return ws.Status.LastSuccess.CheckedCommit }

func stepStatus(name string, group []*api.Workspace, apart map[string]*api.Workspace) api.StepStatus {
	step := api.StepStatus{Name: name, Members: int32(len(group))}
	var applied []string
	var lagging int32
	for _, ws := range group {
		if failed(ws) {
			step.Failed++
		}
		if Done(ws) {
			if step.Done++; apart[ws.Name] != nil {
				lagging++
			}
			success := ws.Status.LastSuccess
			applied = append(applied, success.CheckedCommit, success.Inputs.Configuration, success.Inputs.Variables,
				success.Inputs.Dependencies)
		}
	}
	if step.Members > 0 && step.Done == step.Members {
		step.Applied = shorthash.Of(applied...)
	}
	step.Done -= lagging
	return step
}

func summarize(
	status *api.RolloutStatus, groups [][]*api.Workspace, unselected []string, apart map[string]*api.Workspace,
) {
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
	var difference string
	for _, ws := range groups[status.CurrentStep] {
		if failed(ws) {
			failures = append(failures, ws.Name)
		} else if !Done(ws) {
			pending = append(pending, ws.Name)
		} else if first := apart[ws.Name]; first != nil {
			pending = append(pending, ws.Name)
			difference = cmp.Or(difference, fmt.Sprintf(" Workspace %s is at commit %.8s, and %s at %.8s.", first.Name,
				commitOf(first), ws.Name, commitOf(ws)))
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
			fmt.Sprintf("Step %s is waiting for %s.%s%s", step.Name, some(pending), difference, note))
	}
}

func some(workspaces []string) string {
	const shown = 3
	if len(workspaces) <= shown {
		return strings.Join(workspaces, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(workspaces[:shown], ", "), len(workspaces)-shown)
}

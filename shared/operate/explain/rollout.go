package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Rollout explains a Rollout, given the members of each of its steps.
func Rollout(order *api.Rollout, steps [][]*api.Workspace) Explanation {
	e := Object(KindRollout, &order.ObjectMeta, &order.Status.Summary)
	if current := int(order.Status.CurrentStep); order.Status.Reason == api.ReasonLevelProgressing &&
		current < len(steps) {
		for _, ws := range steps[current] {
			if state := StateOf(ws); state.Urgency() < e.State.Urgency() {
				e.State = state
			}
		}
	}
	for i, step := range order.Spec.Strategy.Steps[:min(len(steps), len(order.Spec.Strategy.Steps))] {
		if commits := commitsOf(steps[i]); commits != "" {
			e.Steps = append(e.Steps, step.Name+": "+commits)
		}
	}
	members := slices.Concat(steps...)
	if changes := append(commitsUnderWay(members), rotationsUnderWay(members)...); len(changes) > 0 {
		const named = 3
		if len(changes) > named {
			changes = append(changes[:named], Count(len(changes)-named, "more change"))
		}
		e.Change = "It is rolling out " + strings.Join(changes, " and ") + "."
	}
	return e
}

// CommitOf is the newest commit that a Workspace has applied or has no need to, abbreviated. It may be empty.
func CommitOf(ws *api.Workspace) string {
	success := cmp.Or(ws.Status.LastSuccess, &api.Success{})
	return ShortCommit(cmp.Or(success.CheckedCommit, success.Commit))
}

// commitsOf says which members are at which commit.
func commitsOf(members []*api.Workspace) string {
	const named = 5
	at := map[string][]string{}
	for _, ws := range members {
		commit := cmp.Or(CommitOf(ws), "no commit")
		at[commit] = append(at[commit], ws.Name)
	}
	var parts []string
	for _, commit := range slices.Sorted(maps.Keys(at)) {
		names := strings.Join(at[commit][:min(len(at[commit]), named)], ", ")
		if more := len(at[commit]) - named; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		parts = append(parts, names+" at "+commit)
	}
	return strings.Join(parts, "; ")
}

// commitsUnderWay are those that some member has been told of or is working on, and has not applied.
func commitsUnderWay(members []*api.Workspace) (changes []string) {
	for _, ws := range members {
		run, success := cmp.Or(ws.Status.Run, &api.RunProgress{}), cmp.Or(ws.Status.LastSuccess, &api.Success{})
		for _, commit := range []string{run.Commit, ws.Annotations[api.AnnotationDetectedRevision]} {
			applied := commit == "" || commit == success.Commit || commit == success.CheckedCommit
			if change := "commit " + ShortCommit(commit); !applied && !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// rotationsUnderWay are the Secrets and ConfigMaps of which the members have seen more than one version.
func rotationsUnderWay(members []*api.Workspace) (changes []string) {
	versions := map[string]string{}
	for _, ws := range members {
		run, success := cmp.Or(ws.Status.Run, &api.RunProgress{}), cmp.Or(ws.Status.LastSuccess, &api.Success{})
		// A member at rest may hold an old version of a source that starts no run, such as its git credentials.
		rests := run.Result().Succeeded() && ws.Status.Reason != api.ReasonAwaitingRollout
		for _, source := range slices.Concat(run.Inputs.Sources, success.Inputs.Sources) {
			change := fmt.Sprintf("a new version of %s %s", source.Kind, source.Name)
			if versions[change] = cmp.Or(versions[change], source.Version); versions[change] != source.Version &&
				!rests && !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

package explain

import (
	"cmp"
	"fmt"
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

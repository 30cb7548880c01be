package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func member(name, ref, commit string, edits ...func(*Earlier)) Earlier {
	inputs := api.Inputs{Ref: ref, Variables: "v1"}
	ws := &api.Workspace{Status: api.WorkspaceStatus{
		LastSuccess: &api.Success{RunID: names.RunID("", 1), Inputs: inputs, CheckedCommit: commit},
		Run: &api.RunProgress{
			Number: 1, Stage: api.StageEnded, Outcome: &api.Outcome{Result: api.ResultApplied},
		},
	}}
	ws.Name = name
	ws.Status.MarkReady(api.PhaseApplied, api.ReasonApplySucceeded, "")
	earlier := Earlier{Workspace: ws, Inputs: inputs}
	for _, edit := range edits {
		edit(&earlier)
	}
	return earlier
}

func TestCheck(t *testing.T) {
	planning := func(trigger api.Trigger) func(*Earlier) {
		return func(e *Earlier) {
			e.Workspace.Status.Run, e.Workspace.Status.CurrentRunTrigger = &api.RunProgress{
				Number: 2, Stage: api.StagePlanning,
			}, trigger
		}
	}
	const waitingForA = "Waiting for a, of step dev, to apply."
	for name, test := range map[string]struct {
		earlier []Earlier
		want    Order
	}{
		"the shared ref is pinned": {
			[]Earlier{member("a", "main", "A"), member("b", "other", "X")}, Order{Commit: "A"},
		},
		"another ref pins nothing": {[]Earlier{member("a", "other", "X")}, Order{}},
		"members must agree": {
			[]Earlier{member("a", "main", "A"), member("b", "main", "B")},
			Order{Wait: "Waiting for a and b, of earlier steps, to reach the same commit."},
		},
		"a rotation not yet noticed counts": {
			[]Earlier{member("a", "main", "A", func(e *Earlier) { e.Inputs.Variables = "v2" })},
			Order{Wait: waitingForA},
		},
		"a drift check holds nobody up": {
			[]Earlier{member("a", "main", "A", planning(api.TriggerScheduled))}, Order{Commit: "A"},
		},
		"any other run does": {
			[]Earlier{member("a", "main", "A", planning(api.TriggerManual))}, Order{Wait: waitingForA},
		},
		"an empty step is never done": {
			nil, Order{Wait: "Step dev selects no Workspace. Fix its selector or remove it."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			rollout := &api.Rollout{
				Spec: api.RolloutSpec{Strategy: api.Strategy{Steps: []api.Step{{Name: "dev"}, {Name: "prod"}}}},
			}
			assert.Equal(t, test.want, Check(rollout, 1, "main", test.earlier))
		})
	}
}

package rollout

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

const repository = "https://git.example.com/a/b"

func following(revision string) api.Source {
	return api.Source{RepoURL: repository, TargetRevision: revision}
}

func member(name, ref, commit string, edits ...func(*Earlier)) Earlier {
	inputs := api.Inputs{Ref: ref, Variables: "v1"}
	ws := &api.Workspace{Status: api.WorkspaceStatus{
		LastSuccess: &api.Success{RunID: names.RunID("", 1), Inputs: inputs, CheckedCommit: commit},
		Run: &api.RunProgress{
			Number: 1, Stage: api.StageEnded, Outcome: &api.Outcome{Result: api.ResultApplied},
		},
	}}
	ws.Name, ws.Spec.Source = name, following(ref)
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
		"nor does one after many probes": {
			[]Earlier{member("a", "main", "A", func(e *Earlier) {
				planning(api.TriggerScheduled)(e)
				e.Workspace.Status.Run.Number, e.Workspace.Status.Run.Probe = 9, &api.Probe{}
			})},
			Order{Commit: "A"},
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
				Spec: api.RolloutSpec{Strategy: api.Strategy{Steps: []api.RolloutStep{{Name: "dev"}, {Name: "prod"}}}},
			}
			assert.Equal(t, test.want, Check(rollout, 1, following("main"), test.earlier))
		})
	}
}

func TestHEADIsOrderedWithTheBranchThatItNames(t *testing.T) {
	const unknown = "Waiting for the next run of a to show which branch HEAD is."
	for _, test := range []struct {
		earlier, later, head, otherRepository string
		want                                  Order
	}{
		{earlier: "HEAD", later: "main", head: "refs/heads/main", want: Order{Commit: "A"}},
		{earlier: "refs/heads/main", later: "HEAD", head: "refs/heads/main", want: Order{Commit: "A"}},
		{earlier: "HEAD", later: "release", head: "refs/heads/main"},
		{earlier: "HEAD", later: "refs/tags/main", head: "refs/heads/main"},
		{earlier: "HEAD", later: "main", head: "refs/heads/main", otherRepository: "c"},
		{earlier: "HEAD", later: "main", want: Order{Wait: unknown}},
		{earlier: "main", later: "release"},
		{earlier: "main", later: "refs/heads/main", want: Order{Commit: "A"}},
		{earlier: "refs/heads/v1", later: "refs/tags/v1"},
		{earlier: "HEAD", later: "refs/tags/v1"},
	} {
		earlier := member("a", test.earlier, "A")
		earlier.Workspace.Status.LastSuccess.DefaultRef = test.head
		later := api.Source{RepoURL: repository + test.otherRepository, TargetRevision: test.later}
		assert.Equal(t, test.want, Check(&api.Rollout{}, 1, later, []Earlier{earlier}), "%+v", test)
	}
}

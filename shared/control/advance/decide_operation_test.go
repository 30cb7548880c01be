package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/control/stateowner"
)

func taken(kind api.OperationType) *api.TakenOperation {
	return &api.TakenOperation{Name: "op", Spec: api.OperationSpec{Type: kind, RequestedBy: "asker"}}
}

func askedFor(kind api.OperationType) edit {
	return func(f *facts) { f.operations = &askedOperations{waiting: "op", next: taken(kind)} }
}

func operating(kind api.OperationType) edit {
	return func(f *facts) {
		f.ws.Status.Run.Kind, f.ws.Status.Run.Operation = api.RunOperation, taken(kind)
		f.operations = &askedOperations{hasCurrent: true}
	}
}

func stateEdited(f *facts) { doubting(api.Doubt{Reason: api.ReasonStateEdited, RunID: "r0"})(f) }

// carriedOut takes an Operation from its start to the end of its apply at commit B, and returns the facts after it.
func carriedOut(t *testing.T, kind api.OperationType, verdict api.Verdict, edits ...edit) *facts {
	f := atRestAfter(append(edits, askedFor(kind))...)
	f.ws.Status = decide(f).status
	require.Equal(t, api.TriggerOperation, f.ws.Status.CurrentRunTrigger)
	f.operations = &askedOperations{hasCurrent: true}
	finishedPlan(f)
	f.ws.Status.Run.Stage, f.run.Status.Commit = api.StageApplying, "B"
	f.run.Status.Apply = &api.Report{Pod: "pod", Verdict: verdict}
	f.run.Status.Outputs = []api.Output{{Name: "made", Digest: "d"}, {Name: "unreached", Null: true, Digest: "null"}}
	f.ws.Status, f.operations = decide(f).status, nil
	require.False(t, f.ws.Status.Run.Open())
	return f
}

func TestWhatFollowsAnOperation(t *testing.T) {
	endedAs := func(result api.Result) edit {
		return func(f *facts) {
			f.ws.Status.Run.Outcome.Result, f.ws.Status.CurrentRunTrigger = result, api.TriggerManual
		}
	}
	const good, bad = api.VerdictSucceeded, api.VerdictFailed
	for name, test := range map[string]struct {
		kind    api.OperationType
		verdict api.Verdict
		edits   []edit
		next    api.Trigger
		done    bool
	}{
		"nothing":                         {api.OperationTarget, good, nil, "", true},
		"no retry of a failure":           {api.OperationTarget, bad, nil, "", false},
		"the commit is still to be tried": {api.OperationTarget, good, []edit{pushed("B")}, api.TriggerRevision, false},
		"and so is a rotation":            {api.OperationReplace, good, []edit{rotated}, api.TriggerVariables, false},
		"a rejection stands":              {api.OperationTarget, good, []edit{endedAs(api.ResultRejected)}, "", false},
		"a plan that made way comes back": {
			api.OperationTarget, good, []edit{endedAs(api.ResultDiscarded)}, api.TriggerManual, false,
		},
		"an edit is checked by a plan": {api.OperationRemove, good, nil, api.TriggerStateEdit, false},
		"and a drift check": {api.OperationTarget, good, []edit{func(f *facts) {
			f.ws.Status.NextReconcileTime.Time = noon
		}}, api.TriggerScheduled, false},
		"but not one that failed": {api.OperationRemove, bad, nil, "", false},
	} {
		f := carriedOut(t, test.kind, test.verdict, test.edits...)
		assert.Equal(t, "A", f.ws.Status.LastSuccess.Commit, name)
		assert.Equal(t, test.kind.EditsState(), f.ws.Status.Recovery.Doubt(api.ReasonStateEdited) != nil, name)
		assert.Equal(t, test.next, newDecider(f).trigger(), name)
		f.ws.Status = decide(f).status
		assert.Equal(t, test.done, rollout.Done(f.ws), name)
	}
}

func TestAnOperationAtOtherFilesTurnsThePathFilterOff(t *testing.T) {
	for checked, filters := range map[string]bool{"A": false, "B": true} {
		f := carriedOut(t, api.OperationTarget, api.VerdictSucceeded, func(f *facts) {
			f.ws.Status.LastSuccess.CheckedCommit, f.ws.Status.LastSuccess.Watch = checked, &api.Watch{}
		})
		assert.Equal(t, filters, f.ws.Status.LastSuccess.Watch != nil, checked)
	}
}

func TestAPartialApplyOffersNoNullForAnOutputThatItDidNotReach(t *testing.T) {
	outputs := carriedOut(t, api.OperationTarget, api.VerdictSucceeded).ws.Status.Outputs
	require.Len(t, outputs, 1)
	assert.Equal(t, "made", outputs[0].Name)
}

func TestWhichPlanMakesWayForAnOperation(t *testing.T) {
	stage := func(edits ...edit) api.Stage {
		return decide(atRestAfter(append([]edit{finishedPlan, parked}, edits...)...)).status.Run.Stage
	}
	behind := func(f *facts) { f.operations.next = taken(api.OperationMove) }
	withdrawn := func(f *facts) { f.operations.hasCurrent = false }
	assert.Equal(t, api.StageEnded, stage(askedFor(api.OperationMove)))
	assert.Equal(t, api.StagePlanned, stage(operating(api.OperationTarget), behind))
	assert.Equal(t, api.StageEnded, stage(operating(api.OperationTarget), withdrawn))
}

// planFails takes another Operation from its start to the failure of its plan, which found this state.
func planFails(f *facts, kind api.OperationType, found *api.StateInfo) {
	askedFor(kind)(f)
	f.ws.Status, f.operations = decide(f).status, &askedOperations{hasCurrent: true}
	finishedPlan(f)
	f.run.Status.Plan.Verdict, f.run.Status.State = api.VerdictFailed, found
	f.ws.Status, f.operations = decide(f).status, nil
}

func TestAnOperationThatComesToNothingUndoesNoSafeguard(t *testing.T) {
	f := carriedOut(t, api.OperationRemove, api.VerdictSucceeded)
	f.ws.Status.State = &api.StateInfo{Lineage: "ours", Resources: 1}
	planFails(f, api.OperationPush, &api.StateInfo{Lineage: "another's", Resources: 9})
	assert.Equal(t, "ours", f.ws.Status.State.Lineage)
	assert.Equal(t, api.TriggerStateEdit, newDecider(f).trigger(), "the plan that the first edit calls for")

	f.ws.Status.Recovery.Hold, f.ws.Status.Run.Outcome.Result = &api.Hold{RunID: "r0"}, api.ResultRejected
	assert.Equal(t, api.ReasonStateChanged, decide(f).status.Reason)

	f = atRestAfter(finishedPlan, operating(api.OperationRefresh))
	f.run.Status.Summary, f.ownership = &api.PlanSummary{},
		&ownership{record: &stateowner.Record{Origin: "o", AppliedBy: "other"}}
	assert.Equal(t, "other", newDecider(f).recordOf(&api.StateInfo{Resources: 1}).AppliedBy)
}

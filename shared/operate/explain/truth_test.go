package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAFullRunsWordsAreNotSaidOfAnOperation(t *testing.T) {
	thenAnOperation := func(ws *api.Workspace) {
		ws.Status.LastFullRun = api.NewFullRun(api.TriggerManual, ws.Status.Run)
		ws.Status.Run = &api.RunProgress{
			Number: 3, Stage: api.StageEnded, Kind: api.RunOperation, Operation: &api.TakenOperation{},
			Outcome: &api.Outcome{Result: api.ResultApplied, Reason: api.ReasonApplySucceeded},
		}
	}
	for reason, result := range map[string]api.Result{
		api.ReasonPlanRejected: api.ResultRejected, api.ReasonPlanFailed: api.ResultFailed,
		api.ReasonNoChanges: api.ResultNoChanges,
	} {
		assert.NotContains(t, Workspace(workspace(ended(result, reason)), nil, now).Meaning, "Operation")
		assert.Contains(t, Workspace(workspace(ended(result, reason), thenAnOperation), nil, now).Meaning,
			"an Operation, which ended as Applied. Of the last full run, #2: ")
	}
}

func TestAnEndedOperationPromisesNoOtherRun(t *testing.T) {
	explain := func(reason string) Explanation {
		return Object(KindOperation, &metav1.ObjectMeta{}, &api.Summary{Reason: reason})
	}
	for _, reason := range []string{api.ReasonPlanRejected, api.ReasonSuperseded, api.ReasonPlanFailed} {
		assert.Contains(t, explain(reason).Remedy, "is not tried again", reason)
	}
	assert.NotContains(t, explain(api.ReasonNoChanges).Meaning, "matches")
	assert.NotContains(t, NoChanges(&api.Run{Spec: api.RunSpec{Operation: &api.TakenOperation{}}}), "matches")
	assert.Contains(t, NoChanges(&api.Run{}), "matches")
}

func TestWhatAPlanWaitsForAfterAnApproval(t *testing.T) {
	isFrozen := func(ws *api.Workspace) { ws.Status.Frozen = &api.Frozen{} }
	isSuspended := func(ws *api.Workspace) { ws.Spec.Suspend = true }
	needsTwo := func(ws *api.Workspace) { ws.Status.AwaitingApproval = &api.AwaitingApproval{Needed: 2} }
	isLater := func(ws *api.Workspace) {
		ws.Labels, ws.Annotations = map[string]string{api.LabelInRollout: "true"}, nil
	}
	for want, edits := range map[string][]edit{
		"": nil, "the freeze to end": {isFrozen}, "its turn in the Rollout": {isLater},
		"1 more approver and someone to resume the Workspace": {needsTwo, isSuspended},
	} {
		assert.Equal(t, want, AfterApproval(workspace(edits...)))
	}
	assert.True(t, AppliesOnResume(workspace(at(api.StagePlanned), isSuspended)))
	assert.False(t, AppliesOnResume(workspace(at(api.StagePlanned), isSuspended, isFrozen)))
	assert.Empty(t, OnResume(workspace(at(api.StagePlanned), isSuspended, needsTwo,
		func(ws *api.Workspace) { ws.Annotations[api.AnnotationApproved] = "r2-a" })))
}

func TestARolloutNamesEachMembersCommit(t *testing.T) {
	member := func(name, commit string) *api.Workspace {
		return workspace(func(ws *api.Workspace) {
			ws.Name, ws.Status.LastSuccess = name, &api.Success{Commit: "older", CheckedCommit: commit}
		})
	}
	order := &api.Rollout{}
	order.Spec.Strategy.Steps = []api.RolloutStep{{Name: "dev"}, {Name: "prod"}}
	assert.Equal(t, []string{"dev: a at B", "prod: b, d at A; c at B"}, Rollout(order, [][]*api.Workspace{
		{member("a", "B")}, {member("b", "A"), member("c", "B"), member("d", "A")},
	}).Steps)
}

package advance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func TestNoOtherRunPushesOutOneThatAppliedOrHasAVerdict(t *testing.T) {
	outcomes := []api.Outcome{
		{Result: api.ResultApplied}, {Result: api.ResultRejected}, {Result: api.ResultFailed, Reviewed: true},
	}
	outcomes = append(outcomes, slices.Repeat([]api.Outcome{
		{Result: api.ResultFailed}, {Result: api.ResultDiscarded}, {Result: api.ResultNoChanges},
	}, 10)...)
	for _, trigger := range []api.Trigger{api.TriggerScheduled, api.TriggerRevision} {
		var runs []api.Run
		for number, outcome := range outcomes {
			run := api.Run{Spec: api.RunSpec{Number: int64(number), ID: "id", Trigger: trigger}}
			run.Status.Outcome = outcome
			runs = append(runs, run)
		}
		surplus := surplusRuns(runs, &api.WorkspaceStatus{}, 3)
		assert.GreaterOrEqual(t, len(surplus), 25)
		assert.False(t, slices.ContainsFunc(surplus, func(run api.Run) bool { return run.Spec.Number < 3 }), trigger)
	}
}

func TestANewRunRemovesOnlyTheEarlierJobsThatHaveEnded(t *testing.T) {
	failed := []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
	succeeded := &api.Report{Verdict: api.VerdictSucceeded}
	for name, test := range map[string]struct {
		runID      string
		conditions []batchv1.JobCondition
		apply      *api.Report
		spent      bool
	}{
		"it has ended": {"r1", failed, nil, true},
		"its runner succeeded, and it has yet to say so": {"r1", nil, succeeded, true},
		"its runner may still be at work":                {"r1", nil, &api.Report{}, false},
		"it is another run's":                            {"r2", failed, succeeded, false},
	} {
		job := &batchv1.Job{Status: batchv1.JobStatus{Conditions: test.conditions}}
		job.Labels = map[string]string{api.LabelRunID: test.runID, api.LabelJobType: names.JobApply}
		earlier := api.Run{Spec: api.RunSpec{ID: "r1"}, Status: api.RunStatus{Plan: succeeded, Apply: test.apply}}
		assert.Equal(t, test.spent, isSpent(job, []api.Run{earlier}), name)
	}
}

package advance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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

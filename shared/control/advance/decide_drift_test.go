package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// limitedCheck makes the latest run a drift check of A under sync.policy, after the unrelated commit B was skipped.
func limitedCheck(f *facts) {
	f.ws.Spec.Sync = &api.Sync{Policy: api.PolicyApply}
	f.ws.Status.LastSuccess.CheckedCommit = "B"
	f.ws.Status.Run.Policy, f.ws.Status.CurrentRunTrigger = api.PolicyApply, api.TriggerScheduled
}

func TestOnlyAChangeLiftsTheLimitOfADriftCheck(t *testing.T) {
	for _, result := range []api.Result{api.ResultFailed, api.ResultDenied, api.ResultRejected} {
		ended := func(f *facts) { f.ws.Status.Run.Outcome = &api.Outcome{Result: result} }
		f := atRestAfter(limitedCheck, ended, pushed("B"))
		assert.EqualValues(t, 1, decide(f).status.Run.Number, "a skipped commit starts nothing after %s", result)

		run := decide(atRestAfter(limitedCheck, ended, pushed("C"))).status.Run
		assert.Equal(t, []any{int64(2), api.PolicyFullControl}, []any{run.Number, run.Policy}, result)
	}

	t.Log("a commit that was found unrelated while the check's plan waited counts as checked")
	f := atRestAfter(limitedCheck, finishedPlan, parked, pushed("C"), func(f *facts) {
		f.ws.Status.Run.NewerCommit = &api.NewerCommit{ID: "C", Effect: api.CommitUnrelated}
		f.ws.Annotations[api.AnnotationRejected] = f.ws.Status.CurrentRunID
	})
	status := decide(f).status
	assert.Equal(t, api.ResultRejected, status.Run.Result())
	assert.Equal(t, "C", status.LastSuccess.CheckedCommit)

	t.Log("the next check keeps its limit, even if that commit's annotation is still there")
	next := atRestAfter(limitedCheck, overdue, pushed("C"))
	next.ws.Status = status
	run := decide(next).status.Run
	assert.Equal(t, []any{int64(2), api.PolicyApply, "A"}, []any{run.Number, run.Policy, run.Commit})
}

package explain

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestSignalsOutlastTheNextRunAndDateEachWait(t *testing.T) {
	shown, due := time.Unix(1000, 0), metav1.Unix(2000, 0)
	ended := func(result api.Result, reason string) *api.RunProgress {
		return &api.RunProgress{Stage: api.StageEnded, Outcome: &api.Outcome{Result: result, Reason: reason}}
	}
	runsAfter := func(result api.Result) func(*api.Workspace) {
		return func(ws *api.Workspace) {
			ws.Status.MarkWaiting(api.PhasePlanning, api.ReasonPlanStarted, "")
			ws.Status.Run = &api.RunProgress{Stage: api.StagePlanning}
			ws.Status.LastFullRun = &api.FullRun{Run: *ended(result, "")}
		}
	}
	queued := map[string]string{api.LabelQueued: "routine"}
	for name, c := range map[string]struct {
		edit func(*api.Workspace)
		want map[State]time.Time
	}{
		"a retry":               {runsAfter(api.ResultFailed), map[State]time.Time{Running: shown, Failed: shown}},
		"a check after drift":   {runsAfter(api.ResultObserved), map[State]time.Time{Running: shown, Drifted: shown}},
		"a run after a success": {runsAfter(api.ResultApplied), map[State]time.Time{Running: shown}},
		"a queued drift check": {func(ws *api.Workspace) {
			ws.Status.MarkReady(api.PhasePlanned, api.ReasonNoChanges, "")
			ws.Labels, ws.Status.NextReconcileTime = queued, &due
			ws.Status.Run = ended(api.ResultNoChanges, api.ReasonNoChanges)
		}, map[State]time.Time{Ready: shown, Queued: due.Time}},
		"a queued edit": {func(ws *api.Workspace) {
			ws.Status.MarkWaiting(api.PhasePending, api.ReasonQueued, "")
			ws.Labels, ws.Status.NextReconcileTime = queued, &due
		}, map[State]time.Time{Queued: shown}},
		"a frozen plan that needs approval too": {func(ws *api.Workspace) {
			ws.Status.MarkWaiting(api.PhasePlanned, api.ReasonPlanSucceeded, "")
			ws.Status.AwaitingApproval, ws.Status.Frozen = &api.AwaitingApproval{Since: due}, &api.Frozen{}
		}, map[State]time.Time{Approval: due.Time, Frozen: shown}},
	} {
		ws := &api.Workspace{}
		c.edit(ws)
		ws.Status.Conditions[0].LastTransitionTime.Inner.Time = shown
		assert.Equal(t, c.want, Signals(ws), name)
	}
}

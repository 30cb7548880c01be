package operate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatShowsThatEventsHaveStopped(t *testing.T) {
	now := time.Unix(1e9, 0)
	ago := func(minutes int) *metav1.Time {
		return new(metav1.NewTime(now.Add(-time.Duration(minutes) * time.Minute)))
	}
	checked := func(last, due int, edits ...func(*api.Workspace)) (ws api.Workspace) {
		ws.Annotations = map[string]string{api.AnnotationExecutionAllowed: "true"}
		ws.Status.MarkReady(api.PhasePlanned, api.ReasonNoChanges, "")
		ws.Status.Run = &api.RunProgress{
			Stage: api.StageEnded, Outcome: &api.Outcome{Result: api.ResultNoChanges, Reason: api.ReasonNoChanges},
		}
		ws.Status.CurrentRunTrigger = api.TriggerScheduled
		ws.Status.LastReconcileTime, ws.Status.NextReconcileTime = ago(last), ago(due)
		for _, edit := range edits {
			edit(&ws)
		}
		return ws
	}
	failed := func(retry *metav1.Time) func(*api.Workspace) {
		return func(ws *api.Workspace) {
			ws.Status.MarkFailed(api.PhaseFailed, api.ReasonPlanFailed, "")
			ws.Status.Run.Outcome = &api.Outcome{Result: api.ResultFailed, Reason: api.ReasonPlanFailed}
			ws.Status.Run.RetryTime = retry
		}
	}
	suspend := func(ws *api.Workspace) { ws.Spec.Suspend = true }
	queue := func(ws *api.Workspace) { ws.Labels = map[string]string{api.LabelQueued: "routine"} }
	push := func(ws *api.Workspace) { ws.Status.CurrentRunTrigger = api.TriggerRevision }
	type all = []api.Workspace
	for name, c := range map[string]struct {
		slept      time.Time
		workspaces all
		want       Grade
	}{
		"nothing to go by":              {want: Unknown},
		"asleep between two ticks":      {slept: ago(1).Time, want: Pass},
		"asleep through three":          {ago(4).Time, all{checked(5, 2)}, Fail},
		"a recent check":                {workspaces: all{checked(2, -1)}, want: Pass},
		"a check that is not due":       {workspaces: all{checked(60, -60)}, want: Unknown},
		"an overdue check":              {workspaces: all{checked(10, 7)}, want: Fail},
		"overdue, and pushes arrive":    {workspaces: all{checked(10, 7), checked(1, -2, push)}, want: Fail},
		"overdue, and others are made":  {workspaces: all{checked(10, 7), checked(1, -2)}, want: Warn},
		"overdue, and schedule is woke": {ago(1).Time, all{checked(10, 7)}, Warn},
		"an overdue retry":              {workspaces: all{checked(10, -60, failed(ago(7)))}, want: Fail},
		"a failure that has no retry":   {workspaces: all{checked(10, 7, failed(nil))}, want: Unknown},
		"suspended":                     {workspaces: all{checked(10, 7, suspend)}, want: Unknown},
		"queued":                        {workspaces: all{checked(10, 7, queue)}, want: Unknown},
	} {
		got, message := gradeEvents(c.slept, c.workspaces, now)
		assert.Equal(t, c.want, got, "%s: %s", name, message)
	}
}

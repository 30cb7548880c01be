package due

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestKey(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 30, 0, time.UTC)
	in := func(gap time.Duration) *metav1.Time { return new(metav1.NewTime(now.Add(gap))) }
	failed := func(ws *api.Workspace) { ws.Status.Run.Outcome.Result = api.ResultFailed }
	for name, test := range map[string]struct {
		edit func(*api.Workspace)
		want string
	}{
		"a drift check, rounded up": {func(*api.Workspace) {}, "2030-01-01T13:01Z"},
		"no drift check":            {func(ws *api.Workspace) { ws.Status.NextReconcileTime = nil }, Never},
		"suspended":                 {func(ws *api.Workspace) { ws.Spec.Suspend = true }, Never},
		"a short interval": {
			func(ws *api.Workspace) { ws.Status.NextReconcileTime = in(time.Minute) }, EachTick,
		},
		"due and held": {func(ws *api.Workspace) {
			ws.Status.LastReconcileTime, ws.Status.NextReconcileTime = in(-time.Hour), in(0)
		}, EachTick},
		"a retry": {
			func(ws *api.Workspace) { failed(ws); ws.Status.Run.RetryTime = in(270 * time.Second) },
			"2030-01-01T12:05Z",
		},
		"a hold": {
			func(ws *api.Workspace) { failed(ws); ws.Status.Recovery.Hold = &api.Hold{} }, Never,
		},
		"new": {func(ws *api.Workspace) { ws.Status.Run = nil }, EachTick},
		"waiting": {
			func(ws *api.Workspace) { ws.Status.Reason = api.ReasonAwaitingRollout }, EachTick,
		},
		"untold": {
			func(ws *api.Workspace) { ws.Status.Outbox.Notices = []api.Notice{{}} }, EachTick,
		},
		"polled": {
			func(ws *api.Workspace) { ws.Annotations = map[string]string{api.AnnotationGitPollInterval: "1m"} },
			EachTick,
		},
	} {
		ws := &api.Workspace{}
		ws.Status.Reason, ws.Status.LastReconcileTime, ws.Status.NextReconcileTime = "Done", in(0), in(time.Hour)
		ws.Status.Run = &api.RunProgress{
			Stage: api.StageEnded, Outcome: &api.Outcome{Result: api.ResultApplied, Reason: "Done"},
		}
		test.edit(ws)
		assert.Equal(t, test.want, Key(ws, &ws.Status, now), name)
	}
	assert.Equal(t, []string{"status.due=", "status.due=2030-01-01T11:59Z", "status.due=2030-01-01T12:00Z"},
		Selectors(now, time.Minute))
}

package story

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/test/support/harness"
)

// CheckDrift has a drift check fall due once the Workspace is at rest, and waits for its end.
func CheckDrift(h *harness.H, name string) *api.Workspace {
	h.T.Helper()
	rests := func(ws *api.Workspace) bool { return !ws.Status.Run.Open() && !ws.Status.Outbox.Pending() }
	var number int64
	h.Eventually("a drift check to fall due", func() bool {
		ws := Current(h, name)
		number = ws.Status.Run.GetNumber() + 1
		ws.Status.NextReconcileTime, ws.Status.Due = new(metav1.Unix(1, 0)), due.EachTick
		return rests(ws) && h.Client.UpdateStatus(h.T.Context(), ws) == nil
	})
	return harness.Await(h, name, "the check's end", func(ws *api.Workspace) bool {
		return ws.Status.Run.Number >= number && rests(ws)
	})
}

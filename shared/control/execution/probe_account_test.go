package execution

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestTheProbesAccountStaysOnlyWhileAProbeMayUseIt(t *testing.T) {
	for name, test := range map[string]struct {
		edit  func(*api.Workspace)
		stays bool
	}{
		"at rest":       {func(*api.Workspace) {}, true},
		"another basis": {func(ws *api.Workspace) { ws.Status.LastSuccess.RunID = "r2" }, false},
		"suspended":     {func(ws *api.Workspace) { ws.Spec.Suspend = true }, false},
		"no checks":     {func(ws *api.Workspace) { ws.Status.NextReconcileTime = nil }, false},
		"other inputs":  {func(ws *api.Workspace) { ws.Status.Run.Inputs.Configuration = "other" }, false},
		"suspended during a probe": {
			func(ws *api.Workspace) { ws.Spec.Suspend, ws.Status.Run.Stage = true, api.StagePlanning }, true,
		},
	} {
		ws := &api.Workspace{}
		ws.Status.LastSuccess, ws.Status.Run = &api.Success{RunID: "r1"}, &api.RunProgress{Stage: api.StageEnded}
		ws.Status.NextReconcileTime = new(metav1.NewTime(noon))
		test.edit(ws)
		assert.Equal(t, test.stays, mayBeProbedAs(ws, "r1"), name)
	}
}

package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestASearchFindsTheWordsOfARow(t *testing.T) {
	ws := workspace(at(api.StagePlanned), waits(api.ReasonPlanSucceeded), func(ws *api.Workspace) {
		ws.Spec.Suspend, ws.Status.CurrentRunTrigger, ws.Status.Run.Commit = true, api.TriggerRevision, "c0ffee00"
		ws.Status.AwaitingApproval = &api.AwaitingApproval{Summary: api.PlanSummary{Delete: 1}}
	})
	for search, want := range map[string]bool{
		"": true, "Suspended": true, "needs approval": true, "revision c0ffee": true, "shop to delete": true,
		"failed": false, "suspended other": false,
	} {
		assert.Equal(t, want, SearchFor(search).Finds(WordsOf(ws)...), search)
	}
}

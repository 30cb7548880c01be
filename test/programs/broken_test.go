package programs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/fleet"
	"github.com/magos-serverless/magos/test/harness"
	"github.com/magos-serverless/magos/test/story"
)

// It is not parallel, because its functions serve every namespace.
func TestInvalidModulesMakeABoundedNumberOfAttemptsAcrossRestarts(t *testing.T) {
	const workspaces, maxAttempts = 8, 2
	h := harness.New(t)
	// Drift checks are always due, so they too must not restart a Workspace that has given up.
	h.Settings.MaxAttempts, h.Settings.RetryBase, h.Settings.DriftInterval = maxAttempts, time.Second, time.Second
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 1)
	h.Create(story.Project(h))
	for i := range workspaces {
		h.Create(story.Inline(h, fmt.Sprint("broken-", i), `resource "terraform_data" "x" {`))
	}
	harness.Await(h, "broken-0", "its first failure", func(ws *api.Workspace) bool {
		return ws.Status.Run != nil && (ws.Status.Run.Number > 1 || !ws.Status.Run.Open())
	})
	functions.Stop()

	functions = fleet.Start(h, 1)
	var list api.WorkspaceList
	h.Eventually("every Workspace to give up", func() bool {
		functions.Tick()
		functions.Settle()
		h.List("", &list)
		for _, ws := range list.Items {
			if run := ws.Status.Run; run == nil || run.Open() || run.RetryTime != nil {
				return false
			}
		}
		return true
	})
	for _, ws := range list.Items {
		assert.Contains(t, ws.Status.Message, "Unclosed configuration block")
		assert.Contains(t, ws.Status.Message, fmt.Sprintf("Gave up after %d attempts", maxAttempts))
	}
	functions.Stop()

	h.Eventually("every drift check to be due", func() bool {
		h.List("", &list)
		for _, ws := range list.Items {
			if time.Now().Before(ws.Status.NextReconcileTime.Time) {
				return false
			}
		}
		return true
	})
	functions = fleet.Start(h, 1)
	functions.Tick()
	functions.Send(routes.Schedule, fleet.Ping(h, true))
	assert.Zero(t, functions.Settle().Writes())
	assert.Len(t, jobs.Started(), workspaces*maxAttempts)
}

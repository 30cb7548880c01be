// Package broken_test gives a fleet of invalid modules to the real engine.
package broken_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/fleet"
	"github.com/magos-serverless/magos/test/harness"
	"github.com/magos-serverless/magos/test/story"
)

const workspaces, maxAttempts = 20, 2

// Drift checks are always due here, so they too must not restart a Workspace that has given up.
func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{NoFunctions: true, Settings: func(s *settings.Settings) {
		s.MaxAttempts, s.RetryBase, s.DriftInterval = maxAttempts, time.Second, time.Second
	}})
}

func TestInvalidModulesMakeABoundedNumberOfAttemptsAcrossRestarts(t *testing.T) {
	h := harness.New(t)
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 1)
	h.Create(story.Project(h))
	for i := range workspaces {
		h.Create(story.Inline(h, fmt.Sprint("broken-", i), `resource "terraform_data" "x" {`))
	}
	story.AwaitEnd(h, "broken-0", 1)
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

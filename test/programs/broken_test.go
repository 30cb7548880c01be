package programs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// It is not parallel, because its functions serve every namespace.
func TestInvalidModulesAreTriedOnlyWhenARetryIsDueAcrossRestarts(t *testing.T) {
	const workspaces, attempts = 5, 2
	h := harness.New(t)
	h.Settings.MaxAttempts, h.Settings.RetryBase, h.Settings.DriftInterval = attempts, time.Hour, time.Second
	jobs, _ := fleet.WatchJobs(h)
	h.Create(story.Project(h))
	var all []string
	for i := range workspaces {
		all = append(all, fmt.Sprint("broken-", i))
		h.Create(story.Inline(h, all[i], `resource "terraform_data" "x" {`))
	}
	for attempt := range int64(attempts) {
		functions := fleet.Start(h, 1)
		functions.Send(routes.Schedule, fleet.Ping(h, true))
		for _, name := range all {
			if attempt > 0 { // The first run may have failed already, and this would start the second.
				story.AdvanceOverdue(h, name)
			}
		}
		for _, name := range all {
			assert.Contains(t, story.AwaitEnd(h, name, attempt+1).Status.Message, "Unclosed configuration block")
		}
		functions.Settle()
		functions.Stop()
	}
	assert.Contains(t, story.Current(h, all[0]).Status.Message, "Attempt 2. It plans again at")

	t.Log("a drift check that is due does not hasten the next")
	var failed []*api.Workspace
	for _, name := range all {
		failed = append(failed, story.Current(h, name))
	}
	fleet.MakeDue(h, failed)
	functions := fleet.Start(h, 1)
	functions.Tick()
	functions.Send(routes.Schedule, fleet.Ping(h, true))
	assert.Equal(t, workspaces, functions.Settle().Writes(), "each only puts its status.due back")
	assert.Len(t, jobs.Started(), workspaces*attempts)
}

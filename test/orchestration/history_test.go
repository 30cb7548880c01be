package orchestration_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAnUneventfulDriftCheckWritesOnlyItsStartAndItsEnd(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Create(story.Project(h), story.Inline(h, "app", `resource "terraform_data" "it" {}`))
	h.AwaitPhase("app", api.PhaseApplied)
	harness.Await(h, "app", "an empty outbox", func(ws *api.Workspace) bool {
		return len(ws.Status.Outbox.Notices) == 0
	})
	h.Drop(nil)() // A write is recorded once its function has returned.
	before := len(h.Writes())

	story.AdvanceOverdue(h, "app")
	story.AwaitSent(h, events.TypeRunUnchanged, 1)
	story.AwaitSent(h, events.TypeRunStarted, 2)
	h.Eventually("the probe's Job to go", func() bool {
		var jobs batchv1.JobList
		h.List(api.LabelProbe, &jobs)
		return len(jobs.Items) == 0
	})
	assert.Len(t, story.Runs(h, "app"), 1)
	statusWrites := 0
	for _, write := range h.Writes()[before:] {
		if write.Status < http.StatusMultipleChoices {
			assert.NotContains(t, write.Function, routes.Notify, write.Path)
			statusWrites += strings.Count(write.Path, "/workspaces/app/status")
		}
	}
	assert.Equal(t, 2, statusWrites)
	assert.False(t, story.Current(h, "app").Status.Outbox.Pending())
	require.Len(t, story.History(h, "app"), 1)
}

package lifecycle_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/gitserver"
	"github.com/magos-serverless/magos/test/harness"
	"github.com/magos-serverless/magos/test/story"
)

func TestBrokenModuleIsRetriedABoundedNumberOfTimesAndAFixStartsAtOnce(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, repo := story.NewJournal(h), gitserver.NewRepo(t)
	repo.Commit(map[string]string{"main.tf": `resource "terraform_data" "x" {`})
	ws := story.Git(h, "broken", repo.URL)
	ws.Spec.Sync = &api.Sync{Period: "1s"}
	h.Create(story.Project(h), ws)

	failed := story.AwaitEnd(h, "broken", maxAttempts)
	assert.Equal(t, api.ReasonPlanFailed, failed.Status.Reason)
	assert.Equal(t, api.TriggerRetry, failed.Status.CurrentRunTrigger)
	assert.Contains(t, failed.Status.Message, "Unclosed configuration block")
	assert.Contains(t, failed.Status.Message, fmt.Sprintf("Gave up after %d attempts", maxAttempts))
	require.NoError(t, h.Sweep())
	require.NoError(t, advance.New(h.Env(routes.Workspace)).Advance(t.Context(), h.Namespace, "broken"))
	assert.EqualValues(t, maxAttempts, story.Current(h, "broken").Status.Run.Number)
	assert.Empty(t, story.Jobs(h, "broken", names.JobApply))

	h.Push(repo.URL, "refs/heads/main", repo.Commit(map[string]string{"main.tf": journal.Resource(`"fixed"`)}))
	journal.Await("fixed")
	h.Edit(ws, func() { ws.Spec.Suspend = true })
}

func TestPodThatCannotStartShowsWhyAndAFixReplacesIt(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	ws := story.Inline(h, "app", journal.Resource(`"one"`))
	ws.Spec.ServiceAccountName = "absent"
	h.Create(story.Project(h), ws)
	assert.Contains(t, story.AwaitReason(h, "app", api.ReasonPodRejected).Status.Message,
		`serviceaccount "absent" not found`)

	h.Edit(ws, func() { ws.Spec.ServiceAccountName = api.DefaultServiceAccount })
	assert.Equal(t, api.ReasonApplySucceeded, story.AwaitEnd(h, "app", 2).Status.Reason)
	assert.Equal(t, api.ResultDiscarded, story.Runs(h, "app")[0].Status.Result)
}

func TestDeletedJobIsReportedOnceItsPodHasEnded(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	resume := journal.Pause()
	h.Create(story.Project(h), story.Inline(h, "app", journal.Resource(`"one"`)))
	journal.Await("one")
	story.Delete(h, &story.Jobs(h, "app", names.JobApply)[0])

	h.Eventually("the run's end", func() bool { return story.Runs(h, "app")[0].Status.Result != "" })
	resume()
	first := story.Runs(h, "app")[0]
	assert.Equal(t, api.ResultFailed, first.Status.Result)
	assert.Contains(t, first.Status.Message, "Job was deleted")
	h.AwaitPhase("app", api.PhaseApplied)
}

package lifecycle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAPlanIsTriedThroughAnOutageThatOutlastsItsAttempts(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal, restored := story.NewJournal(h), filepath.Join(t.TempDir(), "restored")
	h.Create(story.Project(h), story.Inline(h, "app", journal.Resource(fmt.Sprintf("file(%q)", restored))))
	harness.Await(h, "app", "a retry after the last attempt", func(ws *api.Workspace) bool {
		return ws.Status.Run != nil && ws.Status.Run.Attempt > maxAttempts
	})
	assert.Empty(t, story.Jobs(h, "app", names.JobApply))

	require.NoError(t, os.WriteFile(restored+".new", []byte("back"), 0o600))
	require.NoError(t, os.Rename(restored+".new", restored))
	assert.Equal(t, api.TriggerRetry, h.AwaitPhase("app", api.PhaseApplied).Status.CurrentRunTrigger)
	assert.Equal(t, []string{"back"}, journal.Entries())
}

func TestAnApplyThatKeepsFailingWaitsForApprovalAndAFixStartsAtOnce(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	journal := story.NewJournal(h)
	ws := story.Inline(h, "app", strings.Replace(journal.Resource(`"try"`), "; while", "; exit 1; while", 1))
	ws.Spec.Sync = &api.Sync{Period: "1s"}
	h.Create(story.Project(h), ws)
	assert.NotNil(t, story.AwaitReason(h, "app", api.ReasonApplyKeepsFailing).Status.AwaitingApproval)
	assert.Len(t, journal.Applied(), maxAttempts)

	h.Edit(ws, func() { ws.Spec.Sync, ws.Spec.Source.Inline.Files["main.tf"] = nil, journal.Resource(`"fixed"`) })
	journal.Await("fixed")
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

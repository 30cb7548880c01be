package lifecycle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func localFile(path string) string {
	return fmt.Sprintf(`
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
resource "local_file" "kept" {
  filename = %q
  content  = "kept"
}`, path)
}

func TestDriftCheckRepairsADeletedFile(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	path := filepath.Join(t.TempDir(), "kept.txt")
	ws := story.Inline(h, "files", localFile(path))
	h.Create(story.Project(h), ws)
	story.AwaitEnd(h, "files", 1)
	require.NoError(t, os.Remove(path))

	story.Annotate(h, "files", api.AnnotationReconcileInterval, "2s")
	story.AwaitSent(h, events.TypeRunApplied, 2)
	h.Edit(ws, func() { ws.Spec.Suspend = true })
	assert.FileExists(t, path)
	assert.Equal(t, api.TriggerScheduled, story.Runs(h, "files")[1].Spec.Trigger)
	story.AwaitSent(h, events.TypeDriftFound, 1)
}

func TestSyncPolicyObservesDriftWithoutRepairingIt(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	path := filepath.Join(t.TempDir(), "kept.txt")
	ws := story.Inline(h, "files", localFile(path))
	ws.Spec.Sync = &api.Sync{Schedule: "0 3 L * *", Timezone: "Europe/Madrid", Policy: api.PolicyObserve}
	h.Create(story.Project(h), ws)
	story.AwaitEnd(h, "files", 1)
	require.NoError(t, os.Remove(path))

	story.Annotate(h, "files", api.AnnotationReconcileInterval, "2s")
	story.AwaitAtLeastSent(h, events.TypeDriftFound, 1)
	h.Edit(ws, func() { ws.Spec.Suspend = true }) // Otherwise each check's result would pass within seconds.
	assert.True(t, story.AwaitReason(h, "files", api.ReasonDriftObserved).Status.IsReady())
	assert.NoFileExists(t, path)
}

func TestIntervalAnnotationMovesTheCheckAndAnUnreadableOneWarns(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Create(story.Inline(h, "app", "locals {}"))
	awaitCheckIn := func(period time.Duration) {
		harness.Await(h, "app", "the next check in "+period.String(), func(ws *api.Workspace) bool {
			next := ws.Status.NextReconcileTime
			return next != nil && time.Until(next.Time) <= period && time.Until(next.Time) > period-harness.Timeout
		})
	}
	awaitCheckIn(time.Hour)
	story.Annotate(h, "app", api.AnnotationReconcileInterval, "10m")
	awaitCheckIn(10 * time.Minute)
	story.Annotate(h, "app", api.AnnotationReconcileInterval, "weekly")
	awaitCheckIn(time.Hour)
	h.Eventually("a warning Event", func() bool { return len(eventsWithReason(h, "Warning")) > 0 })
	assert.Equal(t, []string{
		`Ignoring magosproject.io/reconcile-interval: "weekly" is not a duration from 1s to 10 years, ` +
			`such as 5m or 1h.`,
	},
		eventsWithReason(h, "Warning"))
}

func TestModuleThatNeverConvergesIsFlagged(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	ws := story.Inline(h, "restless", `resource "terraform_data" "now" { input = uuid() }`)
	ws.Spec.Sync = &api.Sync{Period: "1s"}
	h.Create(story.Project(h), ws)
	for number := range int64(3) {
		harness.Await(h, "restless", "one more run", func(ws *api.Workspace) bool {
			return ws.Status.Run != nil && ws.Status.Run.Number > number+1
		})
	}
	flagged := harness.Await(h, "restless", "a warning", func(ws *api.Workspace) bool {
		return slices.ContainsFunc(ws.Status.Warnings, func(warning string) bool {
			return strings.HasPrefix(warning, "NotConverging")
		})
	})
	h.Edit(ws, func() { ws.Spec.Suspend = true })
	assert.GreaterOrEqual(t, flagged.Status.LastSuccess.Repeats, int32(3))
}

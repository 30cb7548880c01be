package orchestration_test

import (
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// Eventing reports nothing that is created together with its labelled namespace. The test is not parallel, since
// its tick would help the others along.
func TestOneTickStartsAWorkspaceOfWhichNothingWasHeard(t *testing.T) {
	h := harness.New(t)
	h.Drop(func(string, event.Event) bool { return true })
	h.Create(story.Project(h, "shared"), story.Secret(h, "database", "password", "a-password"),
		story.Set(h, "shared", story.FromSecret("password", "database", "password")),
		story.Inline(h, "app", `variable "password" {}`))

	require.NoError(t, h.Send(routes.Schedule, relay.PingEvent(h.Settings.SystemNamespace, routes.Pings[0])))
	assert.Len(t, story.Jobs(h, "app", names.JobPlan), 1)
}

package orchestration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestASetFollowsAnotherWorkspacesOutputs(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	app := story.Inline(h, "app", `variable "subnet" {}`+"\n"+`output "subnet" { value = var.subnet }`)
	app.Spec.VariableSetRef = story.Refs("network")
	h.Create(story.Project(h), story.Set(h, "network", story.FromSecret("subnet", names.Outputs("network"), "id")), app)
	assert.Equal(t, api.ReasonUnresolvedVariables, h.AwaitPhase("app", api.PhaseFailed).Status.Reason)
	story.AwaitAtLeastSent(h, events.TypeFailed, 1)

	network := story.Inline(h, "network", `output "id" { value = "subnet-one" }`)
	h.Create(network)
	h.AwaitOutput("app", "subnet", "subnet-one")
	h.Edit(network, func() { network.Spec.Source.Inline.Files["main.tf"] = `output "id" { value = "subnet-two" }` })
	h.AwaitOutput("app", "subnet", "subnet-two")
}

func TestTheApplyOfARotationHidesTheEarlierValue(t *testing.T) {
	t.Parallel()
	const earlier = "marker-earlier-4c1d"
	h := harness.New(t)
	secret := story.Secret(h, "db", "password", earlier)
	h.Create(secret, story.Set(h, "db", story.FromSecret("password", "db", "password")), story.Project(h, "db"),
		story.Inline(h, "app", `
variable "password" {}
resource "terraform_data" "login" {
  triggers_replace = var.password
  provisioner "local-exec" {
    when    = destroy
    command = "echo revoking ${self.triggers_replace}"
  }
}`))
	story.AwaitEnd(h, "app", 1)
	rotate(h, secret, "marker-later-9e2b")
	ws := story.AwaitEnd(h, "app", 2)
	require.Equal(t, api.ReasonApplySucceeded, ws.Status.Reason)

	var run api.Run
	h.Get(names.Run(ws.Name, ws.Status.CurrentRunID), &run)
	log, err := artifact.Read(t.Context(), h.Client, h.Namespace, artifact.PlanLog, run.Status.Apply.Log)
	require.NoError(t, err)
	assert.Contains(t, string(log), "revoking [redacted]")
	assert.NotContains(t, string(log), earlier)
}

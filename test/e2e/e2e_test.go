//go:build e2e

// Package e2e tests the shipped images and manifests on the real node of test/node. Run it with `make e2e`.
package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

func TestInstalls(t *testing.T) {
	c := connect(t)
	install(t, "knative")
	kubectl(t, "-n", system, "wait", "--for=condition=Ready", "--timeout="+patience.String(), "ksvc", "--all")
	c.webhookURL = functionURL(routes.Webhook)
	broker := c.startEventing(t)

	t.Run("only the webhook is public", func(t *testing.T) {
		for _, url := range strings.Fields(
			kubectl(t, "-n", system, "get", "ksvc", "-o", "jsonpath={.items[*].status.url}")) {
			assert.Equal(t, strings.HasPrefix(url, "http://webhook."),
				!strings.HasSuffix(url, ".svc.cluster.local"), url)
		}
	})
	t.Run("the webhook's account has no other rights", c.testWebhookAccount)
	t.Run("the console offers to sign in", func(t *testing.T) { awaitPage(t, functionURL("console")+"/login") })
	t.Run("zero", func(t *testing.T) { c.testScaleToZero(t, broker) })
	t.Run("the runner image clones over SSH and runs a provider", c.testRunnerImage)
	t.Run("faults", func(t *testing.T) { c.testFaults(t, broker) })
	t.Run("standalone", func(t *testing.T) { c.testMoveToStandalone(t, broker) })
}

func (c *cluster) testMoveToStandalone(t *testing.T, broker *eventing) {
	s := c.newStory(t, "moved")
	s.begin(t, moduleOf(`"one"`), func(spec *api.WorkspaceSpec) { spec.DeletionPolicy = api.DeletionDestroy })
	before := s.awaitApplied(t, "one")
	state := s.state(t)

	broker.stop()
	c.awaitZero(t) // Otherwise Kubernetes waits for half of their grace period before it looks again.
	uninstall(t)
	require.Nil(t, s.workspace(t).DeletionTimestamp, "uninstalling deletes no Workspace")
	require.Equal(t, state, s.state(t), "uninstalling leaves the state alone")

	install(t, "standalone")
	kubectl(t, "-n", system, "wait", "--for=jsonpath={.status.readyReplicas}=2", "--timeout="+patience.String(),
		"deployment/magos")
	kubectl(t, "-n", system, "wait", "--for=condition=Available", "--timeout="+patience.String(),
		"deployment/magos-console")
	c.webhookURL = "http://magos-webhook." + system + ".svc.cluster.local"
	awaitPage(t, c.webhookURL+"/healthz")
	awaitPage(t, "http://magos-console."+system+".svc.cluster.local/login")

	commit := s.push(t, map[string]string{"main.tf": s.slowModule(`"two"`)})
	pod := s.awaitGate(t)
	after := s.finishSlowApply(t, pod, "two")
	assert.Equal(t, commit, after.ObservedRevision)
	assert.Equal(t, api.TriggerRevision, after.CurrentRunTrigger)
	assert.Equal(t, before.Run.Number+1, after.Run.Number, "two replicas make one run")
	assert.Equal(t, before.State.Lineage, after.State.Lineage)

	kubectl(t, "-n", s.namespace, "delete", "workspace", workspaceName, "--timeout="+patience.String())
	assert.Empty(t, s.state(t).Resources, "deleting the Workspace itself destroys")
}

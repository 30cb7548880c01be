//go:build e2e

// Package e2e tests the shipped images and manifests on the real node of test/support/node. Run it with `make e2e`.
package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestInstalls(t *testing.T) {
	c := connect(t)
	t.Run("Helm takes over from the manifests of format 1 during an apply", c.testUpgradeFromFormat1)

	acceptEventingKinds(t)
	install(t, "knative", "--force-conflicts", "--set", "console.ingress.host=console.example.com")
	await(t, "--for=condition=Ready", "ksvc", "--all")
	await(t, "--for=condition=DomainClaimed", "domainmapping/console.example.com")
	await(t, "--for=condition=ReferenceResolved", "domainmapping/console.example.com")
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
	run(t, "", "helm", "uninstall", "magos", "--namespace", system)
	c.awaitZero(t)
	require.Nil(t, s.workspace(t).DeletionTimestamp, "uninstalling deletes no Workspace")
	require.Equal(t, state, s.state(t), "uninstalling leaves the state alone")

	install(t, "standalone")
	c.awaitStandalone(t)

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

// TestPackages follows TestInstalls, and also runs alone.
func TestPackages(t *testing.T) {
	c := connect(t)
	sources := c.serveToolSources(t, testtools.ProviderMirror(t), "random", testtools.RandomProviderVersion)
	install(t, "standalone", sources.helmFlags()...)
	c.awaitStandalone(t)
	c.testPackages(t, sources)
}

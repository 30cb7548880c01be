//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// install is what docs/guides/install.md says to do, with the chart that make dist packages.
func install(t *testing.T, kind string, flags ...string) {
	run(t, "", "helm", append([]string{
		"upgrade", "--install", "magos", filepath.Join(testtools.Root(t), "dist", "release", "magos-0.0.0-dev.tgz"),
		"--namespace", system, "--create-namespace", "--set", "install=" + kind,
	}, flags...)...)
	kubectl(t, "label", "--overwrite", "namespace", system, "pod-security.kubernetes.io/enforce=restricted")
	await(t, "--for=condition=Established", "crd", "--all")
}

func await(t *testing.T, arguments ...string) {
	t.Helper()
	kubectl(t, append([]string{"-n", system, "wait", "--timeout=" + patience.String()}, arguments...)...)
}

// acceptEventingKinds lets the chart's Broker, Triggers and sources be stored. Nothing acts on them.
func acceptEventingKinds(t *testing.T) {
	for kind, group := range map[string]string{
		"Broker": "eventing", "Trigger": "eventing", "ApiServerSource": "sources", "PingSource": "sources",
	} {
		run(t, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.%[3]s.knative.dev}
spec:
  group: %[3]s.knative.dev
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]s}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, kind, strings.ToLower(kind)+"s", group), "kubectl", "apply", "-f", "-")
	}
	await(t, "--for=condition=Established", "crd", "--all")
}

// awaitStandalone waits until only pods of the present version serve.
func (c *cluster) awaitStandalone(t *testing.T) {
	kubectl(t, "-n", system, "rollout", "status", "--timeout="+patience.String(), "deployment/magos",
		"deployment/magos-console")
	eventually(t, "the earlier pods are gone", func(c *assert.CollectT) {
		assert.Empty(c, kubectl(t, "-n", system, "get", "pods", "-o", "jsonpath={..deletionTimestamp}"))
	})
	c.webhookURL = "http://magos-webhook." + system + ".svc.cluster.local"
	awaitPage(t, c.webhookURL+"/healthz")
	awaitPage(t, "http://magos-console."+system+".svc.cluster.local/login")
}

// testUpgradeFromFormat1 leaves the standalone install behind, as a Helm release.
func (c *cluster) testUpgradeFromFormat1(t *testing.T) {
	earlier := filepath.Join(testtools.Root(t), "dist", "format1")
	for _, image := range []string{"magos", "console", "runner"} {
		run(t, "", "ctr", "-n", "k8s.io", "images", "import", filepath.Join(earlier, "dist", "images", image+".tar"))
	}
	objects := manifests.Render(t, filepath.Join(earlier, "deploy", "standalone")).Stream(t)
	run(t, strings.ReplaceAll(objects, `:dev"`, `:format1"`), "kubectl", "apply", "--server-side", "-f", "-")
	await(t, "--for=condition=Established", "crd", "--all")
	c.awaitStandalone(t)

	applying, resting, waiting := c.newStory(t, "applying"), c.newStory(t, "resting"), c.newStory(t, "waiting")
	applying.begin(t, applying.slowModule(`"across"`))
	resting.begin(t, moduleOf(`"one"`))
	waiting.begin(t, moduleOf(`"reviewed"`), func(spec *api.WorkspaceSpec) { spec.AutoApply = new(false) })
	pod := applying.awaitGate(t)
	require.Equal(t, "dev.local/magos/runner:format1", pod.Spec.Containers[0].Image)
	before := resting.awaitApplied(t, "one")
	plan := waiting.await(t, api.ReasonPlanSucceeded).CurrentRunID

	install(t, "standalone", "--take-ownership", "--force-conflicts")
	c.awaitStandalone(t)
	require.NotContains(t, kubectl(t, "-n", system, "get", "pods", "-o", "jsonpath={..image}"), "format1")

	applying.finishSlowApply(t, pod, "across")
	assert.Len(t, applying.state(t).Resources, 2)
	waiting.annotate(t, api.AnnotationApproved, plan)
	assert.Equal(t, plan, waiting.awaitApplied(t, "reviewed").CurrentRunID)
	for _, s := range []*story{applying, resting, waiting} {
		var runs api.RunList
		require.NoError(t, c.client.List(background, kube.Query{Namespace: s.namespace}, &runs))
		assert.Len(t, runs.Items, 1, "the upgrade starts no run in %s", s.namespace)
	}
	applying.annotate(t, api.AnnotationReconcileRequest, "now")
	resting.annotate(t, api.AnnotationReconcileRequest, "now")
	applying.await(t, api.ReasonNoChanges)
	assert.Equal(t, before.State.Lineage, resting.await(t, api.ReasonNoChanges).State.Lineage)
}

package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local/controlplane"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// cluster is an API server with nothing installed, for the real Helm and kubectl.
type cluster struct {
	*controlplane.Plane
	t   *testing.T
	env []string
}

func newCluster(t *testing.T) cluster {
	dir := t.TempDir()
	plane, err := controlplane.Start(t.Context(), controlplane.Options{
		Dir: dir, LogDir: dir, Disposable: true,
		APIServer: testtools.Path(t, "kube-apiserver"), ControllerManager: testtools.Path(t, "kube-controller-manager"),
	})
	require.NoError(t, err)
	t.Cleanup(plane.Stop)
	kubeconfig := filepath.Join(dir, "tests.kubeconfig")
	require.NoError(t, kube.WriteConfig(kubeconfig, plane.Admin, "default"))
	env := append(os.Environ(), "KUBECONFIG="+kubeconfig, "KUBECACHEDIR="+filepath.Join(dir, "cache"))
	return cluster{plane, t, env}
}

func (c cluster) try(input, program string, args ...string) (string, error) {
	command := exec.CommandContext(c.t.Context(), testtools.Path(c.t, program), args...)
	command.Env, command.Stdin = c.env, strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, output)
	}
	return string(output), err
}

func (c cluster) kubectl(input string, args ...string) string {
	c.t.Helper()
	output, err := c.try(input, "kubectl", append([]string{"--namespace", "magos-system"}, args...)...)
	require.NoError(c.t, err)
	return output
}

func (c cluster) upgrade(chart, values string) error {
	_, err := c.try(values, "helm", "upgrade", "--install", "magos", chart, "--namespace", "magos-system",
		"--create-namespace", "--values", "-")
	return err
}

func (c cluster) eventually(what string, holds func() bool) {
	c.t.Helper()
	require.Eventually(c.t, holds, 2*time.Minute, 200*time.Millisecond, what)
}

// serve adds a kind that takes any object.
func (c cluster) serve(group, version, kind, plural, scope string) {
	c.kubectl(fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[4]s.%[1]s}
spec:
  group: %[1]s
  scope: %[5]s
  names: {kind: %[3]s, plural: %[4]s}
  versions:
    - name: %[2]s
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, group, version, kind, plural, scope), "create", "-f", "-")
	c.kubectl("", "wait", "--for=condition=Established", "--timeout=2m", "crd/"+plural+"."+group)
}

// eventingRules are what Knative's webhook refuses in an update.
const eventingRules = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: eventing}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [eventing.knative.dev], apiVersions: [v1], operations: [UPDATE], resources: [brokers, triggers]}
  validations:
    - message: Immutable fields changed
      expression: >-
        object.spec.?broker == oldObject.spec.?broker && object.spec.?config == oldObject.spec.?config &&
        object.metadata.?annotations[?'eventing.knative.dev/broker.class'] ==
        oldObject.metadata.?annotations[?'eventing.knative.dev/broker.class']
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: eventing}
spec: {policyName: eventing, validationActions: [Deny]}
`

// The steps share one cluster, since an install takes longer than all else.
func TestUpgradesOnAnAPIServer(t *testing.T) {
	t.Parallel()
	c, chart := newCluster(t), manifests.Chart(t)
	for kind, group := range map[string]string{
		"Service": "serving", "Broker": "eventing", "Trigger": "eventing", "ApiServerSource": "sources",
		"PingSource": "sources",
	} {
		c.serve(group+".knative.dev", "v1", kind, strings.ToLower(kind)+"s", "Namespaced")
	}
	c.kubectl(eventingRules, "create", "-f", "-")

	t.Log("a release that bound everyone, with the default Broker")
	earlier := chartFromGit(t)
	rewrite(t, filepath.Join(earlier, "manifests", "rbac.yaml"),
		strings.NewReplacer(`"system:serviceaccounts"`, `"system:authenticated"`).Replace)
	require.NoError(t, c.upgrade(earlier, ""))
	seesFreezes := func(as ...string) bool {
		_, err := c.try("", "kubectl", append([]string{"--namespace", "magos-system", "get", "freezes"}, as...)...)
		return err == nil
	}
	c.eventually("a stranger to see Freezes", func() bool { return seesFreezes("--as=stranger") })
	c.eventually("Knative's rules to count", func() bool {
		refusal, _ := c.try("", "kubectl", "--namespace", "magos-system", "annotate", "--dry-run=server", "--overwrite",
			"broker", "magos", "eventing.knative.dev/broker.class=Kafka")
		return strings.Contains(refusal, "Immutable fields changed")
	})

	t.Log("Kafka is turned on, given another ConfigMap, and turned off")
	for _, step := range []struct{ values, broker string }{
		{"kafka: {enabled: true}", `^magos-kafka$`},
		{"kafka: {enabled: true, configMap: {name: ours}}", `^magos-kafka-\w{6}$`},
		{"", `^magos$`},
	} {
		require.NoError(t, c.upgrade(chart, "freezeReaders: [developers]\n"+step.values))
		broker := c.kubectl("", "get", "brokers", "--output=jsonpath={.items[*].metadata.name}")
		require.Regexp(t, step.broker, broker)
		named := strings.Fields(c.kubectl("", "get", "triggers,apiserversources,pingsources",
			"--output=jsonpath={.items[*].spec.broker} {.items[*].spec.sink.ref.name}"))
		assert.Equal(t, []string{broker}, slices.Compact(named))
		assert.Regexp(t, "/magos-system/"+broker+"$",
			c.kubectl("", "get", "configmap", "magos-settings", "--output=jsonpath={.data.K_SINK}"))
	}

	t.Log("the upgrade took the right from strangers, and left it to runners and to the named group")
	assert.False(t, seesFreezes("--as=stranger"))
	assert.True(t, seesFreezes("--as=system:serviceaccount:team:magos-run-app-r1"))
	assert.True(t, seesFreezes("--as=someone", "--as-group=developers"))

	t.Log("the plain manifests turn Kafka on too")
	c.kubectl(manifests.Render(t, "overlays/knative-kafka").Where(manifests.IsEventing).Stream(t),
		"apply", "--server-side", "--force-conflicts", "-f", "-")

	t.Log("nothing advises or does the replacing of an older Kyverno's CRD")
	operator, err := operate.New(c.Admin)
	require.NoError(t, err)
	advice := func() string {
		findings := operator.Check(t.Context(),
			operate.CheckOptions{Namespace: "default", SystemNamespace: "magos-system"})
		at := slices.IndexFunc(findings, func(finding operate.Finding) bool { return finding.Check == "Policy checks" })
		return findings[at].Message
	}
	assert.Contains(t, advice(), "Install Kyverno 1.17 or later, or config/policy")
	c.serve("policies.kyverno.io", "v1alpha1", "ValidatingPolicy", "validatingpolicies", "Cluster")
	c.eventually("the advice to change", func() bool { return strings.Contains(advice(), "Upgrade Kyverno to 1.17") })
	assert.ErrorContains(t, c.upgrade(chart, "policyCRD: true"), "would replace the CRD of this cluster's Kyverno")
	_, err = c.try("", "kubectl", "create", "-k", filepath.Join(testtools.Root(t), "config", "policy"))
	assert.ErrorContains(t, err, "already exists")
}

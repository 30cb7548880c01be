package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// chartFromGit is the chart as Flux takes it: the folder's plain files, and nothing around it.
func chartFromGit(t *testing.T) string {
	chart, source := t.TempDir(), os.DirFS(manifests.Chart(t))
	require.NoError(t, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		require.Zero(t, entry.Type()&fs.ModeSymlink, "Flux would drop the link %s", name)
		return nil
	}))
	require.NoError(t, os.CopyFS(chart, source))
	return chart
}

func rewrite(t *testing.T, file string, change func(string) string) {
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, []byte(change(string(content))), 0o600))
}

func TestTheGuidesReleaseForFluxIsWhole(t *testing.T) {
	t.Parallel()
	blocks := testtools.GuideBlocks(t, "install.md", "yaml")
	var release struct {
		Spec struct{ Values map[string]any }
	}
	isRelease := func(block string) bool { return strings.Contains(block, "kind: HelmRelease") }
	require.NoError(t, yaml.Unmarshal([]byte(blocks[slices.IndexFunc(blocks, isRelease)]), &release))
	values, err := yaml.Marshal(release.Spec.Values)
	require.NoError(t, err)

	objects, err := manifests.RenderChartIn(t, chartFromGit(t), string(values))
	require.NoError(t, err)
	assert.Len(t, objects, len(byName(t, manifests.Render(t, "standalone"))))
	assert.NotContains(t, objects.Stream(t), "dev.local")
}

func TestAChartThatIsNotWholeFails(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"crd", "rbac", "admission", "policy", "knative"} {
		chart := chartFromGit(t)
		file := filepath.Join(chart, "manifests", name+".yaml")
		rewrite(t, file, func(text string) string { return text[:strings.LastIndex(text, "\n---\n")] })
		_, err := manifests.RenderChartIn(t, chart, "policyCRD: true")
		assert.ErrorContains(t, err, "not whole, since manifests/"+name+".yaml")
		require.NoError(t, os.Remove(file))
		_, err = manifests.RenderChartIn(t, chart, "policyCRD: true")
		assert.ErrorContains(t, err, "not whole, since manifests/"+name+".yaml")
	}
}

func TestNothingIsBoundToEveryone(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"knative", "standalone"} {
		assert.NotRegexp(t, `system:(authenticated|unauthenticated|anonymous)`, manifests.Render(t, folder).Stream(t))
	}
}

func TestTheWebhookReachesDNSOnOpenShiftAndLittleElse(t *testing.T) {
	t.Parallel()
	policies := manifests.Render(t, "knative").OfKind("NetworkPolicy").Where(
		func(policy *unstructured.Unstructured) bool { return policy.GetName() == "webhook" })
	require.Len(t, policies, 1)
	reaches := func(namespace string, protocol corev1.Protocol, port int) bool {
		isPeer := func(peer networkingv1.NetworkPolicyPeer) bool {
			selector, err := metav1.LabelSelectorAsSelector(peer.NamespaceSelector)
			require.NoError(t, err)
			return selector.Matches(labels.Set{corev1.LabelMetadataName: namespace})
		}
		isPort := func(p networkingv1.NetworkPolicyPort) bool {
			return *p.Protocol == protocol && p.Port.IntValue() == port
		}
		return slices.ContainsFunc(specOf[networkingv1.NetworkPolicySpec](t, policies[0]).Egress,
			func(rule networkingv1.NetworkPolicyEgressRule) bool {
				return (rule.To == nil || slices.ContainsFunc(rule.To, isPeer)) &&
					(rule.Ports == nil || slices.ContainsFunc(rule.Ports, isPort))
			})
	}
	for _, protocol := range []corev1.Protocol{corev1.ProtocolUDP, corev1.ProtocolTCP} {
		assert.True(t, reaches("kube-system", protocol, 53))
		assert.True(t, reaches("openshift-dns", protocol, 5353))
		assert.False(t, reaches("team", protocol, 5353))
		assert.False(t, reaches("openshift-dns", protocol, 9154))
	}
}

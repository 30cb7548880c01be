// Package install tests what users install: the manifests, and the released CLI.
package install

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func specOf[Spec any](t *testing.T, object *unstructured.Unstructured) (spec Spec) {
	encoded, err := json.Marshal(object.Object["spec"])
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &spec))
	return spec
}

func settingsOf(t *testing.T, objects manifests.Objects) (name string, data map[string]string) {
	configMaps := objects.OfKind("ConfigMap")
	require.Len(t, configMaps, 1)
	data, _, err := unstructured.NestedStringMap(configMaps[0].Object, "data")
	require.NoError(t, err)
	return configMaps[0].GetName(), data
}

type destination struct{ Ref struct{ Kind, Name string } }

type sourceSpec struct {
	Mode              routes.Mode
	NamespaceSelector *metav1.LabelSelector
	Resources         []struct {
		Kind     string
		Selector metav1.LabelSelector
	}
	CEOverrides struct{ Extensions map[string]string }
	Data        string
}

type triggerSpec struct {
	Filters    []filter
	Subscriber destination
	Delivery   struct {
		Retry          int
		DeadLetterSink destination
	}
}

// filter is the part of the CloudEvents Subscriptions API that the Triggers use.
type filter struct {
	Any, All []filter
	Exact    routes.Filter
}

func (f filter) passes(e event.Event) bool {
	return f.Exact.Matches(e) && !slices.ContainsFunc(f.All, func(part filter) bool { return !part.passes(e) }) &&
		(f.Any == nil || slices.ContainsFunc(f.Any, func(part filter) bool { return part.passes(e) }))
}

func TestEveryEventThatAFunctionNeedsHasARoute(t *testing.T) {
	t.Parallel()
	objects := manifests.Render(t, "knative")
	woken := func(eventType string, extensions ...map[string]string) (functions []string) {
		e := event.New()
		e.SetType(eventType)
		for _, some := range extensions {
			for name, value := range some {
				e.SetExtension(name, value)
			}
		}
		for _, trigger := range objects.OfKind("Trigger") {
			if spec := specOf[triggerSpec](t, trigger); (filter{All: spec.Filters}).passes(e) {
				functions = append(functions, spec.Subscriber.Ref.Name)
			}
		}
		assert.ElementsMatch(t, routes.Subscribers(e), functions, "the relay and the Triggers agree")
		return functions
	}

	for name, change := range map[string]struct {
		verb, kind, labels string
		wakes              []string
	}{
		"a new Workspace":     {"add", "Workspace", "", []string{"workspace"}},
		"a deleted Workspace": {"delete", "Workspace", "", []string{"workspace", "claim"}},
		"a Workspace that waits": {
			"update", "Workspace", api.LabelAwaitingApproval + "=true", []string{"workspace", "approval"},
		},
		"a member of a Rollout": {
			"update", "Workspace", api.LabelInRollout + "=true", []string{"workspace", "project"},
		},
		"a consumer of variables": {
			"update", "Workspace", api.LabelUsesVariables + "=true", []string{"workspace", "variableset"},
		},
		"a runner's Job": {"update", "Job", api.LabelJobType + "=plan", []string{"workspace"}},
		"a preview's Job": {
			"update", "Job", api.LabelJobType + "=preview," + api.LabelPullRequest + "=pr-1", []string{"pullrequest"},
		},
		"a Workspace with previews": {
			"update", "Workspace", api.LabelPreviewed + "=true", []string{"workspace", "pullrequest"},
		},
		"a runner's pod":      {"update", "Pod", api.LabelJobType + "=apply", []string{"workspace"}},
		"a Project":           {"add", "Project", "", []string{"project", "workspace"}},
		"a Rollout":           {"delete", "Rollout", "", []string{"project", "workspace"}},
		"a ProviderConfig":    {"update", "ProviderConfig", "", []string{"workspace"}},
		"a VariableSet":       {"update", "VariableSet", "", []string{"variableset"}},
		"a ClaimSource":       {"add", "ClaimSource", "", []string{"claim"}},
		"a WorkspaceSet":      {"add", "WorkspaceSet", "", []string{"claim"}},
		"a LocalPlan":         {"delete", "LocalPlan", "", []string{"pullrequest"}},
		"a LocalPlan's files": {"add", "LocalPlanPart", "", []string{"pullrequest"}},
		"a Notifier":          {"add", "Notifier", "", []string{"notify"}},
		"a rotated Secret":    {"update", "Secret", "", []string{"variableset"}},
		"a changed ConfigMap": {"update", "ConfigMap", "", []string{"variableset"}},
		"a repository's Secret": {
			"add", "Secret", api.LabelSecretType + "=repository", []string{"variableset", "workspace", "claim"},
		},
		"a new Job wakes nothing":     {"add", "Job", api.LabelJobType + "=plan", nil},
		"a new pod wakes nothing":     {"add", "Pod", api.LabelJobType + "=preview", nil},
		"another Job wakes nothing":   {"update", "Job", "", nil},
		"another pod wakes nothing":   {"update", "Pod", "", nil},
		"state wakes nothing":         {"update", "Secret", "tfstate=true", nil},
		"a saved plan wakes nothing":  {"add", "Secret", api.LabelRunID + "=r1", nil},
		"a Workspace's outputs":       {"update", "Secret", api.LabelManagedBy + "=magos", []string{"variableset"}},
		"a stored log wakes nothing":  {"add", "ConfigMap", api.LabelManagedBy + "=magos", nil},
		"a Run's report wakes nobody": {"update", "Run", "", nil},
	} {
		carried, err := labels.ConvertSelectorToLabelsMap(change.labels)
		require.NoError(t, err)
		var functions []string
		for _, source := range objects.OfKind("ApiServerSource") {
			spec := specOf[sourceSpec](t, source)
			for _, resource := range spec.Resources {
				selector, err := metav1.LabelSelectorAsSelector(&resource.Selector)
				require.NoError(t, err)
				if resource.Kind == change.kind && selector.Matches(carried) {
					assert.False(t, change.kind == "Secret" && spec.Mode != routes.Reference,
						"a Secret's data is in no event")
					functions = append(functions, woken(spec.Mode.EventType(change.verb), spec.CEOverrides.Extensions,
						map[string]string{"kind": change.kind})...)
				}
			}
		}
		assert.ElementsMatch(t, change.wakes, functions, name)
	}

	assert.Equal(t, []string{"gitpush"}, woken(events.TypePush))
	assert.Equal(t, []string{"claim"}, woken(events.TypeSourcePushed))
	assert.Equal(t, []string{"pullrequest"}, woken(events.TypeBasePushed))
	assert.Equal(t, []string{"pullrequest"}, woken(events.TypePullRequest))
	assert.Equal(t, []string{"pullrequest"}, woken(events.TypePreviewsDue))
	assert.Equal(t, []string{"notify"}, woken(events.TypeDue))
	assert.Equal(t, []string{"schedule"}, woken(events.TypeProbeStarted))
	assert.Empty(t, woken(events.TypeRunApplied))
	var pings []host.Ping
	for _, source := range objects.OfKind("PingSource") {
		spec, ping := specOf[sourceSpec](t, source), host.Ping{}
		assert.Equal(t, []string{"schedule"}, woken(host.TypePing, spec.CEOverrides.Extensions))
		require.NoError(t, json.Unmarshal([]byte(spec.Data), &ping))
		pings = append(pings, ping)
	}
	assert.ElementsMatch(t, []host.Ping{{PeriodSeconds: 60}, {PeriodSeconds: 300, Sweep: true}}, pings)
}

func TestEveryReferenceResolves(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{
		"knative", "standalone", "overlays/knative-kafka", "overlays/knative-labelled", "overlays/standalone-labelled",
	} {
		objects := manifests.Render(t, folder)
		exists := func(kind, name string) {
			assert.Len(t,
				objects.OfKind(kind).Where(func(o *unstructured.Unstructured) bool { return o.GetName() == name }), 1,
				"%s: %s %s", folder, kind, name)
		}
		for kind, reference := range map[string]string{
			"ConfigMap": `"configMapRef":{"name":"(.+?)"`, "ServiceAccount": `"serviceAccountName":"(.+?)"`,
		} {
			found := regexp.MustCompile(reference).FindAllStringSubmatch(objects.Stream(t), -1)
			assert.NotEmpty(t, found)
			for _, match := range found {
				exists(kind, match[1])
			}
		}
		for _, trigger := range objects.OfKind("Trigger") {
			spec := specOf[triggerSpec](t, trigger)
			assert.Positive(t, spec.Delivery.Retry)
			exists(spec.Subscriber.Ref.Kind, spec.Subscriber.Ref.Name)
			exists(spec.Delivery.DeadLetterSink.Ref.Kind, spec.Delivery.DeadLetterSink.Ref.Name)
		}
	}
}

func TestAUsersOverlayCombinesComponentsImagesAndSettings(t *testing.T) {
	t.Parallel()
	overlay := t.TempDir()
	deploy, err := filepath.Rel(overlay, filepath.Join(testtools.Root(t), "deploy"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), fmt.Appendf(nil, `
resources: [%[1]s/knative]
components: [%[1]s/components/kafka, %[1]s/components/labelled-namespaces]
images:
  - {name: dev.local/magos/runner, newName: registry.example.com/runner, newTag: v1}
  - {name: dev.local/magos/workspace, newName: registry.example.com/workspace, newTag: v1}
configMapGenerator:
  - {name: magos-settings, namespace: magos-system, behavior: merge, literals: [MAGOS_MAX_RUNNERS=50]}
`, deploy), 0o600))
	objects := manifests.Render(t, overlay)

	name, settings := settingsOf(t, objects)
	plainName, _ := settingsOf(t, manifests.Render(t, "knative"))
	assert.NotEqual(t, plainName, name, "other settings make new revisions")
	assert.Contains(t, objects.OfKind("Service").Stream(t), name)
	assert.Contains(t, objects.OfKind("Service").Stream(t), "registry.example.com/workspace:v1")
	assert.Equal(t, "registry.example.com/runner:v1", settings["MAGOS_RUNNER_IMAGE"])
	assert.Equal(t, "50", settings["MAGOS_MAX_RUNNERS"])
	assert.Contains(t, settings["K_SINK"], "//kafka-broker-ingress.")
	assert.Equal(t, map[string]string{"eventing.knative.dev/broker.class": "Kafka"},
		objects.OfKind("Broker")[0].GetAnnotations())
	require.NotEmpty(t, settings["MAGOS_NAMESPACE_SELECTOR"])
	for _, source := range objects.OfKind("ApiServerSource") {
		assert.Equal(t, settings["MAGOS_NAMESPACE_SELECTOR"],
			metav1.FormatLabelSelector(specOf[sourceSpec](t, source).NamespaceSelector))
	}
}

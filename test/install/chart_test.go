package install

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/kelseyhightower/envconfig"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/manifests"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func renderChart(t *testing.T, values string, flags ...string) manifests.Objects {
	objects, err := manifests.RenderChart(t, values, flags...)
	require.NoError(t, err)
	return objects
}

// byName leaves out the two things that each tool does in its own way: renewing pods, and keeping data on uninstall.
func byName(t *testing.T, objects manifests.Objects) map[string]string {
	named := map[string]string{}
	for _, object := range objects {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "helm.sh/resource-policy")
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "argocd.argoproj.io/sync-options")
		unstructured.RemoveNestedField(object.Object, "spec", "template", "metadata", "annotations",
			"magosproject.io/settings")
		encoded, err := json.Marshal(object)
		require.NoError(t, err)
		plain := func(text string) string { return settingsHash.ReplaceAllString(text, "magos-settings") }
		if object.GetKind() != "Namespace" {
			named[object.GetKind()+" "+plain(object.GetName())] = layout.Replace(plain(string(encoded)))
		}
	}
	return named
}

var (
	settingsHash = regexp.MustCompile(`magos-settings-\w{10}`)
	// Kustomize doubles some line breaks in folded text.
	layout = strings.NewReplacer(`"annotations":{},`, "", `\n\n`, `\n`)
)

func TestTheChartAndTheKustomizationsRenderTheSameObjects(t *testing.T) {
	t.Parallel()
	const labelled = "\nnamespaceSelector: {magosproject.io/enabled: 'true'}"
	for folder, values := range map[string]string{
		"knative": "", "standalone": "install: standalone", "overlays/knative-kafka": "kafka: {enabled: true}",
		"overlays/knative-labelled": labelled, "overlays/standalone-labelled": "install: standalone" + labelled,
	} {
		want, got := byName(t, manifests.Render(t, folder)), byName(t, renderChart(t, values))
		assert.Len(t, got, len(want), folder)
		for name := range want {
			require.Contains(t, got, name, folder)
			assert.JSONEq(t, want[name], got[name], "%s: %s", folder, name)
		}
	}
}

func TestValuesReachTheirObjects(t *testing.T) {
	t.Parallel()
	objects := renderChart(t, `
install: standalone
image: {registry: "registry.example.com:5000/magos", tag: v1, pullSecrets: [pull]}
settings: {MAGOS_MAX_RUNNERS: 1000000, MAGOS_PATH_FILTER: false, NO_PROXY: "a: {{ b }}\nc"}
resources: {all: {limits: {memory: 2Gi}}, serve: {requests: {cpu: 1}}}
nodeSelector: {pool: system}
tolerations: [{operator: Exists}]
priorityClassName: high
webhook: {ingress: {host: hooks.example.com, tlsSecret: hooks, className: nginx}}
console:
  ingress: {host: console.example.com}
  oidc: {issuer: "https://id.example.com", clientID: magos, scopes: [email, groups]}
policyCRD: true`, "--api-versions", "security.openshift.io/v1")

	_, data := settingsOf(t, objects)
	assert.Equal(t, map[string]string{
		"MAGOS_RUNNER_IMAGE": "registry.example.com:5000/magos/runner:v1", "MAGOS_TOOL_DIR": "/opt/magos/tools",
		"MAGOS_MAX_RUNNERS": "1000000", "MAGOS_PATH_FILTER": "false", "NO_PROXY": "a: {{ b }}\nc",
		"MAGOS_CLUSTER_ASSIGNS_USERS": "true", "MAGOS_CONSOLE_URL": "https://console.example.com",
		"MAGOS_CONSOLE_OIDC_ISSUER": "https://id.example.com", "MAGOS_CONSOLE_OIDC_CLIENT_ID": "magos",
		"MAGOS_CONSOLE_OIDC_SCOPES": "email,groups",
	}, data)

	plain := renderChart(t, "install: standalone").OfKind("Deployment")
	require.Len(t, objects.OfKind("Deployment"), 2)
	for i, deployment := range objects.OfKind("Deployment") {
		template := specOf[appsv1.DeploymentSpec](t, deployment).Template
		pod, container := template.Spec, template.Spec.Containers[0]
		assert.Equal(t, "registry.example.com:5000/magos/"+container.Name+":v1", container.Image)
		assert.Equal(t, []string{"pull", "system", "Exists", "high", "2Gi"}, []string{
			pod.ImagePullSecrets[0].Name, pod.NodeSelector["pool"], string(pod.Tolerations[0].Operator),
			pod.PriorityClassName, container.Resources.Limits.Memory().String(),
		})
		assert.Equal(t, map[string]string{"magos": "1", "console": "25m"}[container.Name],
			container.Resources.Requests.Cpu().String())
		assert.NotEqual(t, specOf[appsv1.DeploymentSpec](t, plain[i]).Template.Annotations, template.Annotations,
			"other settings make new pods")
	}

	pullSecrets := map[string]any{}
	for _, account := range objects.OfKind("ServiceAccount") {
		if secrets := account.Object["imagePullSecrets"]; secrets != nil {
			pullSecrets[account.GetName()] = secrets
		}
	}
	assert.Equal(t, map[string]any{"magos-packages": []any{map[string]any{"name": "pull"}}}, pullSecrets)

	routed := map[string]string{}
	for _, ingress := range objects.OfKind("Ingress") {
		rule := specOf[networkingv1.IngressSpec](t, ingress).Rules[0]
		routed[rule.Host+rule.HTTP.Paths[0].Path] = rule.HTTP.Paths[0].Backend.Service.Name
	}
	assert.Equal(t,
		map[string]string{"hooks.example.com/hooks": "magos-webhook", "console.example.com/": "magos-console"}, routed)

	crds := objects.OfKind("CustomResourceDefinition")
	assert.Contains(t, crds.Stream(t), "validatingpolicies.policies.kyverno.io")
	for _, crd := range crds {
		assert.Equal(t, "keep", crd.GetAnnotations()["helm.sh/resource-policy"], crd.GetName())
	}
}

func TestDefaultsAProxyAndAnAuthorityReachTheSettingsOfEitherTool(t *testing.T) {
	certificate, _, err := cert.GenerateSelfSignedCertKey("git.invalid", nil, nil)
	require.NoError(t, err)
	blocks, overlay := testtools.GuideBlocks(t, "defaults.md", "yaml"), t.TempDir()
	deploy, err := filepath.Rel(overlay, filepath.Join(testtools.Root(t), "deploy"))
	require.NoError(t, err)
	var values struct{ Defaults json.RawMessage }
	require.NoError(t, yaml.Unmarshal([]byte(blocks[1]), &values))
	for name, content := range map[string]string{
		"kustomization.yaml": "resources: [" + deploy + "/standalone]\n" + blocks[2],
		"defaults.yaml":      string(values.Defaults), "ca.pem": string(certificate),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(overlay, name), []byte(content), 0o600))
	}

	for _, objects := range []manifests.Objects{
		renderChart(t, blocks[1], "--set-file", "caBundle="+filepath.Join(overlay, "ca.pem")),
		manifests.Render(t, overlay),
	} {
		_, data := settingsOf(t, objects)
		defaults, err := settings.ParseDefaults(data[settings.EnvDefaults])
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"pool": "runners"}, defaults.Pod.NodeSelector)
		outward, err := egress.Read(func(name string) string { return data[name] })
		require.NoError(t, err)
		assert.Equal(t, egress.Settings{
			Proxy: "http://proxy.example.com:3128", NoProxy: ".corp.example.com,10.0.0.0/8",
			CABundle: strings.TrimSpace(string(certificate)),
		}, outward)
	}
}

func TestTheSchemaKnowsEveryDefault(t *testing.T) {
	t.Parallel()
	schema, err := os.ReadFile(filepath.Join(manifests.Chart(t), "values.schema.json"))
	require.NoError(t, err)
	for _, part := range []any{api.Defaults{}, api.JobSettings{}, api.PodOverrides{}, api.DefaultSync{}} {
		for field := range reflect.TypeOf(part).Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			assert.Contains(t, string(schema), `"`+name+`":`)
		}
	}
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for values, want := range map[string]string{
		"defaults: {pod: {variables: []}}":                  "variables",
		"defaults: {pod: {env: [{name: A, value: 1}]}}":     "/defaults/pod/env/0/value",
		"proxy: {url: 'proxy.invalid:3128'}":                "/proxy/url",
		"caBundle: ca.pem":                                  "/caBundle",
		"install: kubernetes":                               "/install",
		"namespaceSelecter: {a: b}":                         "namespaceSelecter",
		"settings: {MAGOS_MAX_RUNNER: 3}":                   "MAGOS_MAX_RUNNER",
		"image: {tag: 1.10}":                                "/image/tag",
		"webhook: {ingress: {host: 'https://a.b'}}":         "/webhook/ingress/host",
		"{install: standalone, kafka: {enabled: true}}":     "has no Broker",
		"webhook: {ingress: {host: a.b, className: nginx}}": "leave out webhook.ingress.className",
		"monitoring: {podMonitor: true}":                    "cannot be scraped",
		"console: {oidc: {clientID: magos}}":                "OIDC needs",
	} {
		_, err := manifests.RenderChart(t, values)
		assert.ErrorContains(t, err, want, values)
	}
	_, err := manifests.RenderChart(t, "", "--namespace", "other")
	assert.ErrorContains(t, err, "pass --namespace magos-system")
	_, err = manifests.RenderChart(t, "", "--kube-version", "1.30.9")
	assert.ErrorContains(t, err, "kubeVersion")
}

func TestTheSchemaKnowsEverySettingAndFunction(t *testing.T) {
	t.Parallel()
	schema, err := os.ReadFile(filepath.Join(manifests.Chart(t), "values.schema.json"))
	require.NoError(t, err)
	var names bytes.Buffer
	require.NoError(t, envconfig.Usagef("magos", &settings.Settings{}, &names, "{{range .}}{{.Key}} {{end}}"))
	functions, err := os.ReadDir(filepath.Join(testtools.Root(t), "cmd", "functions"))
	require.NoError(t, err)
	for _, function := range functions {
		names.WriteString(function.Name() + " ")
	}
	for _, name := range strings.Fields(names.String()) {
		// Other objects must agree with these two, so the chart sets them itself.
		ofTheChart := name == "MAGOS_SYSTEM_NAMESPACE" || name == "MAGOS_NAMESPACE_SELECTOR"
		assert.Equal(t, !ofTheChart, bytes.Contains(schema, []byte(`"`+name+`"`)), name)
	}
}

func TestNoPodNamesAUser(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"knative", "standalone"} {
		objects := manifests.Render(t, folder)
		pods := append(objects.OfKind("Service"), objects.OfKind("Deployment")...).Stream(t)
		require.Contains(t, pods, `"runAsNonRoot":true`)
		assert.NotRegexp(t, "runAsUser|runAsGroup|fsGroup", pods, "OpenShift's restricted-v2 rejects these")
	}
}

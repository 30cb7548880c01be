package rootmodule_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func TestSetBackend(t *testing.T) {
	own := func(block string) string { return "terraform {\n" + block + "\n}\n" }
	spec := func(kind, config string) *api.Backend {
		return &api.Backend{Type: kind, Config: &runtime.RawExtension{Raw: []byte(config)}}
	}
	shared := func(config, inline string) *api.NamedProviderConfig {
		return &api.NamedProviderConfig{
			Name: "shared", Spec: api.ProviderConfigSpec{Type: "s3", Config: config, Inline: inline},
		}
	}
	for _, test := range []struct {
		name                              string
		files                             files
		spec                              *api.Backend
		config                            *api.NamedProviderConfig
		wantType, wantSettings, wantError string
		wantWarning                       bool
	}{
		{name: "a module with none gets the default", wantType: "http"},
		{name: "so does a type of kubernetes alone", spec: spec("kubernetes", ""), wantType: "http"},
		{name: "settings make it the engine's own", spec: spec("", `{"insecure": false}`), wantType: "kubernetes",
			wantSettings: `in_cluster_config = true insecure = false namespace = "team" secret_suffix = "` +
				names.StateSuffix("key") + `"`},
		{name: "the module's own is left as it is", files: files{"app/b.tf": own(`backend "gcs" {}`)}, wantType: "gcs"},
		{
			name: "one in JSON counts", files: files{"app/b.tf.json": `{"terraform": {"backend": {"s3": {}}}}`},
			wantType: "s3",
		},
		{name: "a cloud block counts", files: files{"app/b.tf": own("cloud {}")}, wantType: "cloud"},
		{
			name: "a tofu file hides its twin", files: files{
				"app/b.tf": own(`backend "local" {}`), "app/b.tofu": own(`backend "pg" {}`),
			}, wantType: "pg",
		},
		{
			name: "an override file wins", files: files{
				"app/b.tf": own(`backend "s3" {}`), "app/a_override.tf": own(`backend "local" {}`),
			}, wantError: "the pod's disk",
		},
		{name: "config alone completes the module's own", files: files{"app/b.tf": own(`backend "gcs" {}`)},
			spec:     spec("", `{"bucket": "${b}"}`),
			wantType: "gcs", wantSettings: `bucket = "$${b}"`},
		{name: "a type replaces the module's own and gets a location",
			files: files{"app/b.tf": own(`backend "local" {}`)}, spec: spec("gcs", ""),
			wantType: "gcs", wantSettings: `prefix = "team/key"`},
		{name: "a schema's name stays as format 1 has it", spec: spec("pg", ""),
			wantType: "pg", wantSettings: `schema_name = "magos_e799f4da5b5d09dc"`},
		{name: "a type of local is refused", spec: spec("local", ""), wantError: "the pod's disk"},
		{
			name: "nested blocks are blocks", spec: spec("remote", `{"workspaces": {"name": "w"}}`),
			wantType: "remote", wantSettings: `workspaces { name = "w" }`,
		},
		{
			name: "a ProviderConfig places the state key", config: shared(`{"key": "s/{{ tfStateKey }}"}`, ""),
			wantType: "s3", wantSettings: `key = "s/key"`,
		},
		{
			name: "a ProviderConfig with no key gets one", config: shared("", `backend "s3" { bucket = "b" }`),
			wantType: "s3", wantSettings: `key = "team/key/terraform.tfstate"`,
		},
		{
			name: "a fixed key is warned of", config: shared("", own(`backend "s3" { key = "k" }`)), wantType: "s3",
			wantWarning: true,
		},
		{name: "the spec wins over a ProviderConfig", config: shared(`{"bucket": "b", "key": "k"}`, ""),
			spec:     spec("", `{"key": "mine"}`),
			wantType: "s3", wantSettings: `bucket = "b" key = "mine"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.files == nil {
				test.files = files{"app/main.tf": resource}
			}
			module := open(t, api.EngineOpenTofu, test.files)
			backend, err := module.SetBackend(rootmodule.BackendOrder{
				Spec: test.spec, ProviderConfig: test.config, Namespace: "team", StateKey: "key",
				Cluster: map[string]any{"in_cluster_config": true},
			})
			if test.wantError != "" {
				require.ErrorContains(t, err, test.wantError)
				return
			}
			require.NoError(t, err)
			settings := ""
			if backend.SettingsFile != "" {
				settings = strings.Join(strings.Fields(read(t, module, backend.SettingsFile)), " ")
			}
			assert.Equal(t, []any{test.wantType, test.wantSettings, test.wantWarning},
				[]any{backend.Type, settings, backend.Warning != ""})
		})
	}
}

func TestTheProvidersVariablesCannotRedirectTheKubernetesBackend(t *testing.T) {
	t.Setenv("KUBE_HOST", "https://127.0.0.1:1")
	_, err := open(t, api.EngineOpenTofu, files{"app/main.tf": resource}).SetBackend(rootmodule.BackendOrder{
		Spec: &api.Backend{Config: &runtime.RawExtension{Raw: []byte(`{"secret_suffix": "mine"}`)}},
	})
	assert.ErrorContains(t, err, "KUBE_HOST would send the kubernetes backend's requests elsewhere")
}

package runs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// serveCloud answers as HCP Terraform does for one workspace that runs locally, and returns what it stores.
func serveCloud(t *testing.T) (address string, stored func() string) {
	var state atomic.Value
	state.Store("")
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	answer := func(pattern, kind, attributes string) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var posted struct {
				Data struct{ Attributes struct{ State []byte } }
			}
			if _ = json.NewDecoder(r.Body).Decode(&posted); posted.Data.Attributes.State != nil {
				state.Store(string(posted.Data.Attributes.State))
			}
			w.Header().Set("Tfp-Api-Version", "2.6")
			if r.Method == http.MethodGet && kind == "state-versions" && state.Load() == "" {
				w.WriteHeader(http.StatusNotFound)
				return
			}
			_, _ = fmt.Fprintf(w, `{"data": {"id": "ws-1", "type": %q, "attributes": {%s}}}`, kind, attributes)
		})
	}
	const workspace = `"name": "app", "execution-mode": "local", "terraform-version": "latest"`
	version := fmt.Sprintf(`"hosted-state-download-url": "%s/state", "hosted-state-upload-url": "%[1]s/state",
		"hosted-json-state-upload-url": "%[1]s/json"`, server.URL)
	answer("/api/v2/ping", "pings", "")
	answer("/api/v2/organizations/acme/entitlement-set", "entitlement-sets", `"state-storage": true`)
	answer("/api/v2/organizations/acme/workspaces/app", "workspaces", workspace)
	answer("/api/v2/workspaces/ws-1/actions/", "workspaces", workspace)
	answer("/api/v2/workspaces/ws-1/", "state-versions", version)
	answer("/api/v2/state-versions/", "state-versions", version)
	answer("/json", "", "")
	routes.HandleFunc("/state", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPut {
			state.Store(string(body))
		}
		_, _ = io.WriteString(w, state.Load().(string))
	})
	return server.URL, func() string { return state.Load().(string) }
}

func TestACloudBlockKeepsTheState(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		address, stored := serveCloud(t)
		config := filepath.Join(t.TempDir(), "cli.tfrc")
		require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `
			host "%s.localhost" { services = { "tfe.v2" = "%s/api/v2/" } }
			credentials "%[1]s.localhost" { token = "token" }`, f.Namespace, address), 0o600))
		f.spec.Pod = &api.PodOverrides{Env: []corev1.EnvVar{{Name: "TF_CLI_CONFIG_FILE", Value: config}}}
		f.inline(oneResource + fmt.Sprintf(`
			terraform {
			  cloud {
			    hostname     = "%s.localhost"
			    organization = "acme"
			    workspaces { name = "app" }
			  }
			}`, f.Namespace))
		f.start()
		assert.Equal(t, "cloud", f.endedAs(1, api.ResultApplied).Status.State.Backend)
		assert.Contains(t, stored(), `"first"`)
	})
}

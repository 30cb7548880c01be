package runs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// hosted stands in for HCP Terraform, with the workspaces app and other.
type hosted struct {
	// state is the text that it stores, and mode is the workspace's execution mode.
	state, mode atomic.Value
	// remoteRuns counts the attempts to upload a module or to start a run.
	remoteRuns atomic.Int32
}

// serveCloud points the fixture's pod at a stand-in. more is added to the workspace's attributes.
func serveCloud(t *testing.T, f *fixture, mode, more string) *hosted {
	service := &hosted{}
	state := &service.state
	state.Store("")
	service.mode.Store(mode)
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
			_, _ = fmt.Fprintf(w, `{"data": {"id": "ws-1", "type": %q, "attributes": {%s}}}`, kind,
				strings.ReplaceAll(attributes, "MODE", service.mode.Load().(string)))
		})
	}
	workspace := `"name": "app", "execution-mode": "MODE", "terraform-version": "latest", "tag-names": ["team"],
		"permissions": {"can-queue-run": true, "can-queue-apply": true}` + more
	if mode != "local" {
		workspace += `, "operations": true`
	}
	version := fmt.Sprintf(`"hosted-state-download-url": "%s/state", "hosted-state-upload-url": "%[1]s/state",
		"hosted-json-state-upload-url": "%[1]s/json"`, server.URL)
	answer("/api/v2/ping", "pings", "")
	answer("/api/v2/organizations/acme/entitlement-set", "entitlement-sets",
		`"state-storage": true, "operations": true`)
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
	routes.HandleFunc("/api/v2/organizations/acme/workspaces", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"meta": {"pagination": {"current-page": 1, "total-pages": 1}}, "data": [
			{"id": "ws-1", "type": "workspaces", "attributes": {"name": "app"}},
			{"id": "ws-2", "type": "workspaces", "attributes": {"name": "other"}}]}`)
	})
	for _, pattern := range []string{"/api/v2/workspaces/ws-1/configuration-versions", "/api/v2/runs"} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			service.remoteRuns.Add(1)
			w.WriteHeader(http.StatusForbidden)
		})
	}
	config := filepath.Join(t.TempDir(), "cli.tfrc")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `
		host "%s.localhost" {
		  services = { "tfe.v2" = "%s/api/v2/", "tfe.v2.1" = "%[2]s/api/v2/", "state.v2" = "%[2]s/api/v2/" }
		}
		credentials "%[1]s.localhost" { token = "token" }`, f.Namespace, server.URL), 0o600))
	f.spec.Pod = &api.PodOverrides{Env: []corev1.EnvVar{{Name: "TF_CLI_CONFIG_FILE", Value: config}}}
	return service
}

func (f *fixture) inCloud(block, workspaces string) {
	f.inline(oneResource + fmt.Sprintf(`
		terraform {
		  %s {
		    hostname     = "%s.localhost"
		    organization = "acme"
		    workspaces { %s }
		  }
		}`, block, f.Namespace, workspaces))
}

func TestACloudBlockKeepsTheState(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		service := serveCloud(t, f, "local", "")
		f.inCloud("cloud", `name = "app"`)
		f.start()
		assert.Equal(t, "cloud", f.endedAs(1, api.ResultApplied).Status.State.Backend)
		assert.Contains(t, service.state.Load(), `"first"`)
	})
}

func TestACloudBlockThatSelectsByTagsNeedsAWorkspace(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		service := serveCloud(t, f, "local", "")
		f.inCloud("cloud", `tags = ["team"]`)
		f.start()
		assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Message, "set terraform.workspace")
		f.edit(func(spec *api.WorkspaceSpec) { spec.Terraform.Workspace = "app" })
		f.endedAs(2, api.ResultApplied)
		assert.Contains(t, service.state.Load(), `"first"`)
	})
}

const remoteRemedy = "execution mode to Local, or TF_FORCE_LOCAL_BACKEND=1"

func TestRemoteExecutionIsRefusedUntilItIsTurnedOff(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		block, mode, more string
		parallelism       int32
	}{
		"a cloud block":    {block: "cloud", mode: "remote"},
		"a remote backend": {block: `backend "remote"`, mode: "remote"},
		"a repository":     {block: "cloud", mode: "agent", more: `, "vcs-repo": {"branch": "main"}`, parallelism: 10},
	} {
		t.Run(name, func(t *testing.T) {
			onBothEngines(t, func(t *testing.T, f *fixture) {
				service := serveCloud(t, f, test.mode, test.more)
				f.inCloud(test.block, `name = "app"`)
				f.spec.Terraform.Parallelism = test.parallelism
				f.start()
				assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Message, remoteRemedy)
				assert.NotContains(t, service.state.Load(), `"first"`)

				f.edit(func(spec *api.WorkspaceSpec) {
					spec.Pod.Env = append(spec.Pod.Env, corev1.EnvVar{Name: "TF_FORCE_LOCAL_BACKEND", Value: "1"})
				})
				f.endedAs(2, api.ResultApplied)
				assert.Contains(t, service.state.Load(), `"first"`)
				assert.Zero(t, service.remoteRuns.Load())
			})
		})
	}
}

func TestAPlanIsNotAppliedOnceItsWorkspaceRunsRemotely(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		service := serveCloud(t, f, "local", "")
		f.inCloud("cloud", `name = "app"`)
		f.spec.AutoApply = new(false)
		f.start()
		run := f.parked()
		service.mode.Store("remote")
		f.approve(run)
		assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Message, remoteRemedy)
		assert.Zero(t, service.remoteRuns.Load())
	})
}

package runs_test

import (
	"archive/zip"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestTheRecipeForSops(t *testing.T) {
	f, repo := newFixture(t, tofu), gitserver.NewRepo(t)
	key, err := exec.Command(testtools.Path(t, "age-keygen")).Output()
	require.NoError(t, err)
	plain := filepath.Join(t.TempDir(), "secrets.env")
	require.NoError(t, os.WriteFile(plain, []byte("TF_VAR_password=correct horse\n"), 0o600))
	encrypted, err := exec.Command(testtools.Path(t, "sops"), "encrypt", "--age",
		regexp.MustCompile(`age1\w+`).FindString(string(key)), plain).Output()
	require.NoError(t, err)
	repo.Commit(files{"app/secrets.env": string(encrypted), "app/main.tf": `
variable "password" {}
resource "terraform_data" "login" { input = var.password }
output "password" { value = terraform_data.login.output }`})
	f.git(repo, "app")
	f.secret("sops", map[string]string{"age": string(key)})
	f.spec.Steps = []api.Step{story.WithProgram(f.H, story.Recipe(f.H, "sops"))}
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, "correct horse", f.outputs()["password"])
	assert.True(t, run.Status.Outputs[0].Sensitive)
	assert.NotContains(t, f.read(run.Status.Plan.Log)+f.read(run.Status.Apply.Log)+f.read(run.Status.ReadablePlan),
		"horse")
	assert.True(t, story.CheckDrift(f.H, name).Status.Run.IsProbe(), "a probe has the value too, and finds nothing")
}

// privateRegistry serves the module acme/greeting/any to whoever has the token that login gives.
func privateRegistry(t *testing.T) (login, registry *httptest.Server) {
	const token = "short-lived-token"
	login = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != "ci-client" || secret != "client-secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprint(w, token)
	}))
	registry = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/.well-known/terraform.json":
			_, _ = fmt.Fprint(w, `{"modules.v1": "/modules/"}`)
		case r.URL.Path == "/module.zip":
			archive := zip.NewWriter(w)
			file, _ := archive.Create("main.tf")
			_, _ = fmt.Fprint(file, oneResource+"\n"+`output "greeting" { value = "hello" }`)
			_ = archive.Close()
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/versions"):
			_, _ = fmt.Fprint(w, `{"modules": [{"versions": [{"version": "1.0.0"}]}]}`)
		default:
			w.Header().Set("X-Terraform-Get", "/module.zip")
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	t.Cleanup(login.Close)
	t.Cleanup(registry.Close)
	return login, registry
}

func TestTheRecipeForARegistrysToken(t *testing.T) {
	f := newFixture(t, tofu)
	login, registry := privateRegistry(t)
	host, trusted := registry.Listener.Addr().String(), filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(trusted,
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: registry.Certificate().Raw}), 0o600))
	f.spec.Pod = &api.PodOverrides{Env: []corev1.EnvVar{{Name: "SSL_CERT_FILE", Value: trusted}}}
	f.secret("registry-client", map[string]string{"CLIENT_ID": "ci-client", "CLIENT_SECRET": "client-secret"})
	f.spec.Steps = []api.Step{story.Recipe(f.H, "registry-token", "https://login.example.com", login.URL,
		"modules_example_com", strings.ReplaceAll(host, ".", "_"))}

	direct := f.named("direct")
	direct.spec.Source = api.Source{Module: host + "/acme/greeting/any?version=1.0.0"}
	direct.start()
	f.inline(fmt.Sprintf(`module "it" { source = "%s/acme/greeting/any" }
output "greeting" { value = module.it.greeting }`, host))
	f.start()
	for _, each := range []*fixture{f, direct} {
		each.endedAs(1, api.ResultApplied)
		assert.Equal(t, "hello", each.outputs()["greeting"])
	}
}

func TestTheRecipeForPython(t *testing.T) {
	f := newFixture(t, tofu)
	inImage := filepath.Dir(filepath.Dir(testtools.Path(t, "python3")))
	f.spec.Steps = []api.Step{story.Recipe(f.H, "python", "-RP /python", "-RP "+inImage)}
	f.inline(`resource "terraform_data" "package" {
  provisioner "local-exec" {
    interpreter = ["python3", "-c"]
    command     = "import json, zipfile; print(json.__file__)"
  }
}`)
	f.start()
	assert.Contains(t, f.read(f.endedAs(1, api.ResultApplied).Status.Apply.Log), "/work/home/python/lib/")
}

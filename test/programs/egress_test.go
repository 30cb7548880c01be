package programs_test

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/story"
)

// outside is a server on loopback that has its name only at its proxy, and an authority of its own.
type outside struct {
	egress.Settings
	asked sync.Map
}

const outsideHost, proxyPassword = "outside.invalid", "proxy-password"

func startOutside(t *testing.T, handler http.Handler) *outside {
	certificate, key, err := cert.GenerateSelfSignedCertKey(outsideHost, nil, nil)
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(certificate, key)
	require.NoError(t, err)
	o := &outside{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.asked.Store(strings.Split(r.URL.Path, "/")[1], true)
		handler.ServeHTTP(w, r)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)

	signedIn := "Basic " + base64.StdEncoding.EncodeToString([]byte("magos:"+proxyPassword))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != signedIn || r.Host != outsideHost+":443" {
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		to, unreachable := net.Dial("tcp", server.Listener.Addr().String())
		from, _, err := http.NewResponseController(w).Hijack()
		if unreachable != nil || err != nil {
			return
		}
		_, _ = io.WriteString(from, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
		_, _ = io.Copy(from, to)
		_ = from.Close()
	}))
	t.Cleanup(proxy.Close)
	o.Proxy, o.CABundle = strings.Replace(proxy.URL, "//", "//magos:"+proxyPassword+"@", 1), string(certificate)
	return o
}

func (o *outside) wasAskedFor(folder string) bool {
	_, was := o.asked.Load(folder)
	return was
}

func TestTheInstallsProxyAuthorityAndDefaultsReachFunctionsRunnersAndSteps(t *testing.T) {
	t.Parallel()
	h, git, sites := harness.New(t), gitserver.New(t), http.NewServeMux()
	sites.Handle("/", git.Handler())
	sites.HandleFunc("/chat", func(http.ResponseWriter, *http.Request) {})
	sites.HandleFunc("/steps", func(http.ResponseWriter, *http.Request) {})
	sites.HandleFunc("/engine", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Terraform-Get", "git::https://"+outsideHost+"/modules/m.git")
	})
	out, root, module := startOutside(t, sites), git.NewRepo("roots/r"), git.NewRepo("modules/m")
	module.Commit(map[string]string{"main.tf": `output "v" { value = "from-outside" }`})
	root.Commit(map[string]string{"main.tf": fmt.Sprintf(`
variable "who" {}
module "m" { source = "https://%s/engine" }
resource "terraform_data" "tells" {
  provisioner "local-exec" { command = "echo proxy is $https_proxy" }
}
output "v" { value = "${module.m.v} for ${var.who}" }`, outsideHost)})

	h.Kubectl("label", "namespace", h.Namespace, "proxied=true")
	env := []string{
		"MAGOS_NAMESPACE_SELECTOR=proxied=true", "MAGOS_TOOL_DIR=" + h.Settings.ToolDir, program.NoDriftChecks,
		"MAGOS_DEFAULTS=pod: {env: [{name: TF_VAR_who, value: everyone}]}",
	}
	for name, value := range out.Variables() {
		env = append(env, name+"="+value)
	}
	const fetch = `test "$https_proxy"; curl --fail --silent --show-error https://` + outsideHost + "/steps; "
	const hasDefault, lacksDefault = `test "$TF_VAR_who" = everyone`, `test -z "$TF_VAR_who$KUBECONFIG"`
	project := story.Project(h)
	project.Spec.Steps = []api.Step{
		story.Shell("online", api.AfterPlan, fetch+lacksDefault),
		story.Shell("offline", api.AfterPlan, lacksDefault+"; ! env | grep -i _proxy"),
		story.Shell("before", api.BeforeInit, fetch+hasDefault), story.Shell("after", api.AfterApply, fetch+hasDefault),
	}
	project.Spec.Steps[0].Allow = []api.Allowance{api.AllowNetwork}
	project.Spec.Steps[2].Env = []corev1.EnvVar{{Name: "SSL_CERT_FILE", Value: os.DevNull}} // As an image may.
	h.Create(project, story.Git(h, "app", "https://"+outsideHost+"/roots/r.git"))
	story.Notifier(h, "chat", api.NotifierWebhook, "https://"+outsideHost+"/chat")
	serve := start(t, "./cmd/magos", env, "serve", "--kubeconfig", h.KubeconfigFor(h.AsFunction("serve")),
		"--webhook-addr", "127.0.0.1:0")

	ws := story.AwaitEnd(h, "app", 1)
	require.Equal(t, api.PhaseApplied, ws.Status.Phase, ws.Status.Message)
	assert.NotContains(t, ws.Status.Message, "failed afterwards")
	h.AwaitOutput("app", "v", "from-outside for everyone")
	assert.Equal(t, []api.Setting{{Name: "pod.env[TF_VAR_who]", From: api.LayerInstall}}, ws.Status.Inherited.Settings)
	h.Eventually("the notification", func() bool { return out.wasAskedFor("chat") })
	logs := magos(t, "logs", "app", "--kubeconfig", h.KubeconfigFor(h.Config), "-n", h.Namespace)
	logs.AwaitExit()
	assert.Contains(t, logs.Output(), "proxy is http://magos:")
	assert.NotContains(t, logs.Output()+serve.Output(), proxyPassword)

	t.Log("the Job that makes a package")
	install := settings.Settings{Egress: out.Settings, OpentofuMirrorURL: "https://" + outsideHost + "/mirror",
		ToolPackageDir: t.TempDir(), SystemNamespace: h.Namespace, RunnerImage: h.Settings.RunnerImage}
	h.Kubectl("-n", h.Namespace, "create", "serviceaccount", "magos-packages")
	h.Kubectl("-n", h.Namespace, "create", "role", "catalog", "--verb=get", "--resource=configmaps")
	h.Kubectl("-n", h.Namespace, "create", "rolebinding", "catalog", "--role=catalog",
		"--serviceaccount="+h.Namespace+":magos-packages")
	h.Create(runjob.Packer(install, toolpackage.Make,
		api.Tool{Name: "opentofu", Version: "1.9.0", Platform: runtime.GOOS + "_" + runtime.GOARCH}))
	h.Eventually("a download", func() bool { return out.wasAskedFor("mirror") })
}

package runs_test

import (
	"crypto/rand"
	"crypto/rsa"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/keyutil"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
)

// serveOutage answers 503 until it is ended, and then passes requests on to target.
func serveOutage(t *testing.T, target string) (address string, end func()) {
	parsed, err := url.Parse(target)
	require.NoError(t, err)
	var ended atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !ended.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		httputil.NewSingleHostReverseProxy(parsed).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() { ended.Store(true) }
}

func TestAnApplyKeepsItsApprovalWhileGitHubGivesNoToken(t *testing.T) {
	f, server, ledger := newFixture(t, tofu), gitserver.NewHTTPS(t), filepath.Join(t.TempDir(), "ledger")
	server.Username = "x-access-token"
	repo := server.NewRepo("acme/infra")
	repo.Commit(files{"main.tf": ledgered(ledger, "a")})
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	pem, err := keyutil.MarshalPrivateKeyToPEM(key)
	require.NoError(t, err)
	gitHub := serveGitHubApp(t, &key.PublicKey, server.Password)
	secret := &corev1.Secret{ObjectMeta: f.Meta("github-app"), StringData: files{
		"url": server.URL + "/acme", "type": "github", "appID": "7", "privateKey": string(pem),
		"apiURL": gitHub, "caBundle": server.CABundle,
	}}
	secret.Labels = files{api.LabelSecretType: api.SecretTypeForge}
	f.Create(secret)
	f.git(repo, ".")
	f.spec.AutoApply = new(false)
	f.start()
	run := f.parked()

	// The plan's token would be reused for some minutes, but not for another address.
	failing, endOutage := serveOutage(t, gitHub)
	f.Edit(secret, func() { secret.Data["apiURL"] = []byte(failing) })
	f.approve(run)
	harness.Await(f.H, f.name, "the apply to wait for GitHub", func(ws *api.Workspace) bool {
		require.True(t, ws.Status.Run.Open(), ws.Status.Message)
		return ws.Status.Run.Stage == api.StageApplying && strings.Contains(ws.Status.Message, "Waiting for GitHub")
	})
	assert.Empty(t, entriesOf(ledger))

	endOutage()
	f.endedAs(1, api.ResultApplied)
	assert.Len(t, entriesOf(ledger), 1)
}

func TestAStateReadThatAQuotaRefusesEndsAndSaysWhy(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(`resource "terraform_data" "a" {}`)
	f.start()
	f.endedAs(1, api.ResultApplied)

	for name, resource := range map[string]string{"run": "count/runs.magosproject.io", "job": "count/jobs.batch"} {
		f.Kubectl("create", "quota", name, "--hard="+resource+"=0")
		quota := harness.Await(f.H, name, "the quota to count",
			func(quota *corev1.ResourceQuota) bool { return len(quota.Status.Used) > 0 })
		f.Create(&api.Operation{
			ObjectMeta: f.Meta(name),
			Spec:       api.OperationSpec{Workspace: f.name, Type: api.OperationRead, RequestedBy: "admin"},
		})
		read := harness.Await(f.H, name, "the read to end",
			func(read *api.Operation) bool { return read.Status.Result != "" })
		assert.Equal(t, api.ResultFailed, read.Status.Result)
		assert.Regexp(t, "could not be created.*exceeded quota.*"+resource, read.Status.Message)
		f.remove(quota)
	}
}

package remote_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func relayTo(t *testing.T, repoURL string, credentials address.Credentials) string {
	u, err := address.ParseURL(repoURL)
	require.NoError(t, err)
	credentials.URL = u
	relay, err := remote.NewRelay([]remote.Remote{{URL: u, Credentials: credentials}})
	require.NoError(t, err)
	t.Cleanup(relay.Close)
	return relay.Address(0)
}

func TestTheRelayFetchesAndDoesNotPush(t *testing.T) {
	for _, server := range []*gitserver.Server{gitserver.NewHTTPS(t), gitserver.NewSSH(t)} {
		library := server.NewRepo("acme/library")
		library.CommitMany("files", 300)
		library.Git("config", "http.receivepack", "true")
		credentials := address.Credentials{
			Username: server.Username, Password: server.Password, CABundle: server.CABundle,
			SSHPrivateKey: server.SSHPrivateKey,
		}
		if server.SSHPrivateKey != "" {
			credentials.KnownHosts = server.KnownHosts()
		}
		relayed, dir := relayTo(t, server.URL+"/acme/infra.git", credentials), t.TempDir()
		git := func(args ...string) (string, error) {
			output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
			return string(output), err
		}
		output, _ := git("clone", relayed+"acme/missing.git", ".")
		assert.Contains(t, output, server.URL[strings.LastIndex(server.URL, ":"):], "it names the real server")
		output, err := git("clone", relayed+"acme/library.git", ".")
		require.NoError(t, err, output)
		output, _ = git("push", "origin", "HEAD:refs/heads/pushed")
		assert.Contains(t, output, "may only fetch")
		assert.Empty(t, library.Git("branch", "--list", "pushed"))
	}
}

func TestTheRelayOpensNoAPIAndFollowsNoRedirectWithThePassword(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
	}))
	defer elsewhere.Close()
	forge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method)
		if strings.HasPrefix(r.URL.Path, "/moved/") {
			http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusFound)
		}
		_, password, _ := r.BasicAuth()
		_, _ = io.WriteString(w, password)
	}))
	defer forge.Close()
	relayed := relayTo(t, forge.URL+"/acme/infra.git", address.Credentials{Password: "the-token"})
	for _, call := range []string{
		"GET api/v1/user", "GET api/contents/info/refs?service=git-upload-pack", "POST api/contents/git-upload-pack",
		"GET moved/info/refs?service=git-upload-pack", "POST acme/infra.git/git-receive-pack",
	} {
		method, path, _ := strings.Cut(call, " ")
		request, err := http.NewRequest(method, relayed+path, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, _ := io.ReadAll(response.Body)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusForbidden, response.StatusCode, call)
		assert.NotContains(t, string(body), "the-token", call)
	}
}

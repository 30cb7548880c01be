package runs_test

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/keyutil"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

// serveGitHubApp gives the token only to a request that GitHub's documentation would accept, and that asks to read.
func serveGitHubApp(t *testing.T, key *rsa.PublicKey, token string) string {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /repos/acme/{repository}/installation", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"id": 42}`)
	})
	routes.HandleFunc("POST /app/installations/42/access_tokens", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.JSONEq(t, `{"permissions": {"contents": "read"}}`, string(body))
		w.WriteHeader(http.StatusCreated)
		_, _ = fmt.Fprintf(w, `{"token": %q}`, token)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var claims jwt.Claims
		proof, err := jwt.ParseSigned(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
			[]jose.SignatureAlgorithm{jose.RS256})
		if err != nil || proof.Claims(key, &claims) != nil || claims.Validate(jwt.Expected{Issuer: "7"}) != nil ||
			time.Until(claims.Expiry.Time()) > 10*time.Minute {
			http.Error(w, "the body is never shown", http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAGitHubAppOpensAnOwnersRepositoriesAndItsKeyEntersNoPod(t *testing.T) {
	f := newGitFixture(t)
	server := gitserver.NewHTTPS(t)
	server.Username = "x-access-token"
	library, repo := server.NewRepo("acme/library"), server.NewRepo("acme/infra")
	library.Commit(f.module("one"))
	overSSH := `module "library" { source = "git::ssh://git@127.0.0.1/acme/library.git" }`
	first := repo.Commit(files{"main.tf": overSSH})
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	pem, err := keyutil.MarshalPrivateKeyToPEM(key)
	require.NoError(t, err)
	secret := &corev1.Secret{ObjectMeta: f.Meta("github-app"), StringData: files{
		"url": server.URL + "/acme", "type": "github", "appID": "8", "privateKey": string(pem),
		"apiURL": serveGitHubApp(t, &key.PublicKey, server.Password), "caBundle": server.CABundle,
	}}
	secret.Labels = files{api.LabelSecretType: api.SecretTypeForge}
	f.Create(secret)
	f.workspace("app", repo.URL)
	assert.Contains(t, f.failed("app", 1), "GitHub answered 401: check appID and privateKey")

	f.Edit(secret, func() { secret.Data["appID"] = []byte("7\n") })
	f.settled("app", first)
	library.Commit(f.module("two"))
	second := repo.Commit(files{"main.tf": overSSH + "\n"})
	f.Push(repo.URL, mainRef, second)
	f.settled("app", second)
	assert.Equal(t, []string{"one", "two"}, f.applies())
	assert.NotContains(t, f.Kubectl("get", "jobs", "-o", "yaml"), "github-app")
	assert.NotContains(t, f.Dump(), server.Password)
	f.Eventually("the tokens to go", func() bool { return !strings.Contains(f.Kubectl("get", "secrets"), "-git-") })
}

func TestModulesGetTheirRepositoriesCredentials(t *testing.T) {
	f := newGitFixture(t)
	server := gitserver.NewHTTPS(t)
	withUser := func(repo *gitserver.Repo, user string) string {
		return strings.Replace(repo.URL, "//", "//"+user+"@", 1)
	}
	library, other, repo := server.NewRepo("acme/library"), gitserver.NewSSH(t).NewRepo("acme/other"),
		server.NewRepo("acme/infra")
	library.Commit(f.module("library"))
	other.Commit(f.module("other"))
	commit := repo.Commit(files{"main.tf": fmt.Sprintf(`module "m" { source = "git::%s" }`, library.URL)})
	nameless := repo.Secret(f.Namespace, "infra")
	delete(nameless.Data, "username")
	f.Create(library.Secret(f.Namespace, "library"), other.Secret(f.Namespace, "other"), nameless)

	f.workspace("user-in-url", withUser(repo, server.Username))
	f.workspace("module", "", func(ws *api.Workspace) {
		ws.Spec.Source = api.Source{Module: "git::" + withUser(library, "organisation")}
	})
	f.workspace("inline", "", func(ws *api.Workspace) {
		ws.Spec.Source = api.Source{Inline: &api.InlineModule{Files: files{"main.tf": fmt.Sprintf(
			"module \"a\" { source = \"git::%s\" }\nmodule \"b\" { source = \"git::%s\" }", library.URL, other.URL)}}}
	})
	f.settled("user-in-url", commit)
	f.settled("module", "")
	f.settled("inline", "")
	assert.ElementsMatch(t, []string{"library", "library", "library", "other"}, f.applies())
}

func TestOnlyThePartsThatAModuleUsesCanFailIt(t *testing.T) {
	f := newGitFixture(t)
	repo := gitserver.NewRepo(t)
	first := repo.Commit(files{
		"app/main.tf": f.module("one")["main.tf"], "big.bin": strings.Repeat("x", 2<<20), "broken/main.tf": "{",
		"needy/main.tf": `locals { policies = fileset("../theme", "*") }`,
	})
	repo.Symlink("app/docs", "/usr/share/doc")
	commit := repo.Submodule("theme", repo.Server.URL+"/acme/gone.git", first)
	for _, dir := range []string{"app", "needy"} {
		f.workspace(dir, repo.URL, func(ws *api.Workspace) { ws.Spec.Source.Path = dir })
	}
	f.settled("app", commit)
	assert.Contains(t, f.failed("needy", 1), "submodule theme")
}

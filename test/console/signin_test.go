package console_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// startFunction runs the real program with its own account.
// It must be told its public address before it has a port, so a proxy stands in front, as an ingress would.
func (f *fixture) startFunction() (address string) {
	ingress := httptest.NewUnstartedServer(nil)
	address = "http://" + ingress.Listener.Addr().String()
	log, err := os.Create(filepath.Join(f.t.TempDir(), "log"))
	require.NoError(f.t, err)
	defer func() { _ = log.Close() }()
	logged := func() string {
		content, _ := os.ReadFile(log.Name())
		return string(content)
	}

	command := exec.CommandContext(f.t.Context(), testtools.Build(f.t, "./cmd/functions/console"))
	command.Env = append(os.Environ(), "KUBECONFIG="+f.KubeconfigFor(f.AsFunction("console")),
		"MAGOS_BIND_ADDRESS=127.0.0.1", "PORT=0",
		"SSL_CERT_FILE="+issuer.authority,
		"MAGOS_CONSOLE_URL="+address, "MAGOS_CONSOLE_NAMESPACES=default,"+f.Namespace,
		"MAGOS_CONSOLE_OIDC_ISSUER="+issuer.URL,
		"MAGOS_CONSOLE_OIDC_CLIENT_ID="+clientID, "MAGOS_CONSOLE_OIDC_CLIENT_SECRET="+clientSecret)
	command.Stderr = log
	require.NoError(f.t, command.Start())
	f.t.Cleanup(func() {
		ingress.Close()
		_ = command.Wait()
		f.t.Log(logged())
	})
	var listening []string
	f.Eventually("the console to listen", func() bool {
		listening = regexp.MustCompile(`"listening".*"address":"([^"]+)"`).FindStringSubmatch(logged())
		return listening != nil
	})
	ingress.Config.Handler = httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: listening[1]})
	ingress.Start()
	return address
}

const refuseUnluckySessions = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: unlucky}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [magosproject.io], apiVersions: ["*"], operations: [CREATE], resources: [consolesessions]}
  validations: [{expression: "!object.user.endsWith(':unlucky')"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: unlucky}
spec: {policyName: unlucky, validationActions: [Deny]}
`

func TestSigningInToTheFunction(t *testing.T) {
	f := newFixture(t).seeded("")
	run := f.seed(waitingPlan("app", smallPlan)).Status.CurrentRunID
	address := f.startFunction()

	t.Run("a stranger sees only the sign-in page", func(t *testing.T) {
		c := newClient(t, address)
		for _, got := range []answer{
			c.get(f.path("app")), c.get("/", "Authorization", "Bearer wrong"),
			c.post(f.path("app")+"/approve", url.Values{"run": {run}}),
		} {
			assert.Equal(t, http.StatusUnauthorized, got.status)
			assert.Contains(t, got.body, "Sign in with your identity provider")
		}
		assert.Contains(t, c.post("/login", url.Values{"token": {"wrong"}}).body, "does not accept the token")
		assert.Contains(t, c.post("/login", url.Values{"token": {""}}).body, "no bearer token")
	})

	t.Run("a token gives its own rights until signing out", func(t *testing.T) {
		f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("reader")})
		f.grant("system:serviceaccount:"+f.Namespace+":reader", "view")
		c, token := newClient(t, address), f.Kubectl("create", "token", "reader")
		assert.Equal(t, http.StatusOK, c.get(f.path("app"), "Authorization", "Bearer "+strings.TrimSpace(token)).status)

		home := c.post("/login",
			url.Values{"token": {token + "\r\n"}, "next": {"//" + issuer.Listener.Addr().String() + "/elsewhere"}})
		assert.Equal(t, "/", home.path)
		assert.Contains(t, home.body, f.path("app"))
		assert.Equal(t, http.StatusForbidden, c.post(f.path("app")+"/approve", url.Values{"run": {run}}).status)

		t.Log("the cookie is no token, works on another replica, and dies on all of them")
		cookie := c.cookie("__Host-magos-session")
		assert.NotContains(t, token, cookie.Value)
		asToken := rest.AnonymousClientConfig(f.Config)
		asToken.BearerToken = cookie.Value
		refusal := f.ClientFor(asToken).Get(t.Context(), f.Namespace, "app", &api.Workspace{})
		assert.True(t, apierrors.IsUnauthorized(refusal), refusal)
		stored := f.Kubectl("get", "consolesessions", "-n", f.Settings.SystemNamespace, "-o", "json")
		assert.Contains(t, stored, f.Namespace+":reader")
		for _, secret := range []string{
			cookie.Value, token[:40], base64.StdEncoding.EncodeToString([]byte(token[:39])),
		} {
			assert.NotContains(t, stored, secret)
		}
		copied := newClient(t, f.startFunction())
		assert.Equal(t, http.StatusOK, copied.get(f.path("app"), "Cookie", cookie.String()).status)
		c.post("/logout", nil)
		assert.Equal(t, http.StatusUnauthorized, c.get("/").status)
		for _, got := range []answer{
			copied.get(f.path("app"), "Cookie", cookie.String()),
			copied.post(f.path("app")+"/suspend", nil, "Cookie", cookie.String(), "Referer", address+f.path("app")),
		} {
			assert.Equal(t, http.StatusUnauthorized, got.status)
			assert.Contains(t, got.body, "your session has ended")
			assert.Contains(t, got.body, `name="next" value="`+f.path("app"))
		}
	})

	t.Run("a sign-in that cannot be stored leaves the earlier session", func(t *testing.T) {
		f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("kept")},
			&corev1.ServiceAccount{ObjectMeta: f.Meta("unlucky")})
		f.grant("system:serviceaccount:"+f.Namespace+":kept", "view")
		f.Apply(refuseUnluckySessions)
		c, unlucky := newClient(t, address), url.Values{"token": {f.Kubectl("create", "token", "unlucky")}}
		f.Eventually("the policy to count", func() bool {
			return newClient(t, address).post("/login", unlucky).status == http.StatusBadGateway
		})
		c.post("/login", url.Values{"token": {f.Kubectl("create", "token", "kept")}})
		assert.Equal(t, http.StatusBadGateway, c.post("/login", unlucky).status)
		assert.Equal(t, http.StatusOK, c.get(f.path("app")).status)
	})

	t.Run("one user cannot fill the cluster with sessions", func(t *testing.T) {
		f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("eager")})
		token := url.Values{"token": {f.Kubectl("create", "token", "eager")}, "next": {"/login"}}
		for range 22 {
			newClient(t, address).post("/login", token)
		}
		assert.Equal(t, 20, strings.Count(f.Kubectl("get", "consolesessions", "-n", f.Settings.SystemNamespace),
			f.Namespace+":eager"))
	})

	t.Run("OIDC signs in a user whom the API server vouches for", func(t *testing.T) {
		f.grant("user@example.com", "edit")
		issuer.issue(map[string]any{"padding": strings.Repeat("more than a cookie holds ", 200)})
		c := newClient(t, address)
		f.Eventually("the API server to have met the issuer", func() bool {
			return c.get("/oidc/start").status == http.StatusOK
		})
		assert.Equal(t, f.path("app"), c.get("/oidc/start?next="+f.path("app")).path)
		assert.Contains(t, c.get("/").body, f.path("app"))
		c.post(f.path("app")+"/approve", url.Values{"run": {run}})
		assert.Equal(t, run+"/user@example.com", f.workspace("app").Annotations[api.AnnotationApprovedBy])
	})

	for name, claims := range map[string]map[string]any{
		"another sign-in's token is refused": {"nonce": "other"},
		"another client's token is refused":  {"aud": "other"}, "an expired token is refused": {"exp": 1},
	} {
		t.Run(name, func(t *testing.T) {
			issuer.issue(claims)
			c := newClient(t, address)
			assert.Contains(t, c.get("/oidc/start").body, "token is not valid")
			assert.Equal(t, http.StatusUnauthorized, c.get("/").status)
		})
	}

	t.Run("a callback that this browser did not ask for is refused", func(t *testing.T) {
		assert.Contains(t, newClient(t, address).get("/oidc/callback?code=x&state=").body, "did not start that sign-in")
	})
}

func (c *client) cookie(name string) *http.Cookie {
	address, err := url.Parse(c.address)
	require.NoError(c.t, err)
	cookies := c.Jar.Cookies(address)
	return cookies[slices.IndexFunc(cookies, func(cookie *http.Cookie) bool { return cookie.Name == name })]
}

func TestAnOpenPageFollowsItsSession(t *testing.T) {
	f := newFixture(t).seeded("")
	f.seed(waitingPlan("app", smallPlan))
	tokens := map[string]string{}
	for _, name := range []string{"first", "second"} {
		f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta(name)})
		f.grant("system:serviceaccount:"+f.Namespace+":"+name, "edit")
		tokens[name] = strings.TrimSpace(f.Kubectl("create", "token", name))
	}
	b := f.browserOf(f.Config)
	b.address = f.startFunction()
	signIn := func(name string) {
		b.await("h1", "Sign in")
		b.eval("document.getElementById('token').value = " + strconv.Quote(tokens[name]))
		b.click("form button")
		b.await(".user", name)
	}
	inAnotherTab := func(path, body string) {
		b.eval(fmt.Sprintf("fetch(%q, {method: 'POST', body: new URLSearchParams(%q)})", path, body))
	}
	b.look("login", f.path("app")+"/variables")
	signIn("first")
	assert.Equal(t, f.path("app")+"/variables", b.eval("location.pathname"))

	t.Log("someone else signs in")
	inAnotherTab("/login", "token="+tokens["second"])
	b.await("#connection", "you are now signed in as system:serviceaccount:"+f.Namespace+":second")
	assert.Equal(t, "true", b.eval("document.querySelector('main').inert"))
	b.eval("document.getElementById('suspend').form.requestSubmit()")
	b.await("#notice", "Not done: the page was opened as")
	assert.False(t, f.workspace("app").Spec.Suspend)

	t.Log("the session ends")
	b.click("#connection a")
	b.await("main:not([inert])", "Variables")
	inAnotherTab("/logout", "")
	signIn("first")
	assert.Equal(t, f.path("app")+"/variables", b.eval("location.pathname"))
}

func TestWhatMeetsAnEndedSessionIsNotLost(t *testing.T) {
	f := newFixture(t).seeded("")
	f.seed(waitingPlan("east", smallPlan))
	f.seed(waitingPlan("west", smallPlan))
	f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("person")})
	f.grant("system:serviceaccount:"+f.Namespace+":person", "edit")
	token := strings.TrimSpace(f.Kubectl("create", "token", "person"))
	b := f.browserOf(f.Config)
	b.address = f.startFunction()
	signIn := func() {
		b.await("h1", "Sign in")
		b.eval("document.getElementById('token').value = " + strconv.Quote(token))
		b.click(".login button")
		b.await(".user", "person")
	}
	// Both happen in one step, so that no update of the page comes between.
	signOutThen := func(script string) {
		b.eval(`((request) => { request.open("POST", "/logout", false); request.send(); ` + script +
			` })(new XMLHttpRequest())`)
	}
	const address = "document.getElementById('address').value"
	b.open(f.path("east") + "/operations")
	signIn()

	t.Log("a form that is sent in place")
	b.eval("document.getElementById('type').value = 'Remove', " + address + " = 'a.b'")
	signOutThen("document.getElementById('ask').click()")
	b.await("h1", "Sign in")
	assert.Contains(t, b.text("#notice:not([hidden])"), "was not done")
	b.photograph("session-ended")
	signIn()
	assert.Contains(t, b.text("#notice:not([hidden])"), "your session had ended")
	assert.Equal(t, "Remove a.b", b.eval("document.getElementById('type').value + ' ' + "+address))
	assert.Contains(t, b.text("#operations"), "No Operations")
	b.photograph("session-resumed")

	t.Log("one that is being filled in")
	b.eval(address + " = 'c.d'")
	signOutThen("")
	signIn()
	assert.Equal(t, "c.d", b.eval(address))
	b.assertAbsent("#notice:not([hidden])")

	t.Log("one that leaves its page")
	b.open("/approvals?namespace=" + f.Namespace)
	b.click(".members input")
	signOutThen("document.querySelector('.primary').click()")
	b.await("#notice", "was not done")
	signIn()
	assert.Equal(t, "false,true", b.eval("[...document.querySelectorAll('.members input')].map((box) => box.checked)"))

	t.Log("an export")
	b.open("/history?by=someone&namespace=" + f.Namespace)
	signOutThen("document.getElementById('csv').click()")
	b.await("#notice", "Nothing was exported")
	signIn()
	assert.Equal(t, "?by=someone&namespace="+f.Namespace, b.eval("location.search"))
}

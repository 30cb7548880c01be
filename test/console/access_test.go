package console_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAReaderSeesOnlyTheirNamespacesAndCannotApprove(t *testing.T) {
	f := newFixture(t)
	own, second, foreign := f.seeded(""), f.seeded(""), f.seeded("")
	run := own.seed(waitingPlan("own-app", smallPlan)).Status.CurrentRunID
	second.seed(waitingPlan("second-app", smallPlan))
	foreign.seed(waitingPlan("foreign-app", smallPlan))
	own.grant("reader", "magos-view")
	second.grant("reader", "view")
	c := own.clientOf(f.As("reader"))

	page := c.get("/").body
	assert.Contains(t, page, "own-app")
	assert.NotContains(t, page, "second-app")
	assert.Contains(t, page, "You may not list namespaces")
	assert.Contains(t, c.get("/?namespace=+"+strings.ToUpper(second.Namespace)+"+").body, "second-app")
	assert.Contains(t, c.get("/approvals").body, "second-app", "the browser remembers the namespace")
	stranger := own.clientOf(f.As("stranger"))
	for _, path := range []string{
		"/", "/approvals", "/rollouts", "/graph", "/pulls", "/freezes", "/secrets", "/history",
	} {
		assert.Contains(t, stranger.get(path).body, "in the namespaces that were read", path)
		assert.Contains(t, stranger.get(path+"?namespace="+own.Namespace).body, "Your Kubernetes user may not", path)
	}

	own.letListNamespaces("reader")
	c = own.clientOf(f.As("reader"))
	f.Eventually("both namespaces to show", func() bool { return strings.Contains(c.get("/").body, "second-app") })
	for _, path := range []string{"/", "/approvals"} {
		page := c.get(path).body
		assert.Contains(t, page, "own-app")
		assert.NotContains(t, page, "foreign-app")
		assert.NotContains(t, page, foreign.Namespace)
		assert.NotContains(t, page, `class="primary"`)
	}
	assert.Equal(t, http.StatusForbidden, c.get(foreign.path("foreign-app")).status)
	assert.Equal(t, http.StatusForbidden, c.get("/?namespace="+foreign.Namespace).status)

	page = c.get(own.path("own-app")).body
	assert.Contains(t, page, "aws_instance.web")
	assert.Contains(t, page, "You may not approve it")
	assert.NotContains(t, page, "<button")
	for _, action := range []string{"approve", "reject", "reconcile", "suspend"} {
		assert.Equal(t, http.StatusForbidden,
			c.post(own.path("own-app")+"/"+action, url.Values{"run": {run}}).status, action)
	}
	assert.Contains(t, c.post("/approvals", url.Values{"plan": {own.Namespace + "/own-app/" + run}}).body,
		"may not approve")

	t.Log("editing is not approving")
	own.grant("reader", "magos-edit")
	assert.Equal(t, http.StatusForbidden, c.post(own.path("own-app")+"/approve", url.Values{"run": {run}}).status)
	assert.Empty(t, own.workspace("own-app").Annotations)
	assert.Contains(t, c.post(own.path("own-app")+"/suspend", nil).body, `id="resume"`)
	assert.Contains(t, c.post(own.path("own-app")+"/resume", nil).body, `id="suspend"`)
	assert.Equal(t, http.StatusOK, c.post(own.path("own-app")+"/reconcile", url.Values{"run": {run}}).status)
	assert.NotEmpty(t, own.workspace("own-app").Annotations[api.AnnotationReconcileRequest])
}

func TestAnotherSiteCannotApprove(t *testing.T) {
	f := newFixture(t).seeded("")
	form := url.Values{"run": {f.seed(waitingPlan("app", smallPlan)).Status.CurrentRunID}}
	c, approve := f.clientOf(f.Config), f.path("app")+"/approve"

	assert.Equal(t, http.StatusForbidden, c.post(approve, form, "Sec-Fetch-Site", "cross-site").status)
	assert.Equal(t, http.StatusForbidden, c.post(approve, form, "Sec-Fetch-Site", "same-site").status,
		"another port of this machine")
	assert.Equal(t, http.StatusForbidden, c.post(approve, form, "Origin", "https://elsewhere.example").status)
	assert.Equal(t, http.StatusNotFound, c.get(approve+"?"+form.Encode()).status)
	require.Empty(t, f.workspace("app").Annotations)

	done := c.post(approve, form, "Sec-Fetch-Site", "same-origin")
	assert.Equal(t, form.Get("run"), f.workspace("app").Annotations[api.AnnotationApproved])
	assert.Contains(t, done.header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
	assert.Contains(t, done.header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
}

func TestBadRequestsGetClearAnswers(t *testing.T) {
	f := newFixture(t).seeded("")
	run := f.seed(waitingPlan("app", smallPlan)).Status.CurrentRunID
	c := f.clientOf(f.Config)
	for path, status := range map[string]int{
		"/nowhere": 404, f.path("missing"): 404, f.path("Not%2FValid"): 400, "/?namespace=a/b": 400,
		"/?page=-3&namespace=" + f.Namespace: 200,
		f.path("app") + "/runs/r9-gone":      404, f.path("app") + "/runs/" + run + "/logs/apply": 404,
		f.path("app") + "/runs/" + run + "/logs/plan": 200,
	} {
		assert.Equal(t, status, c.get(path).status, path)
	}
	assert.Equal(t, http.StatusBadRequest, c.post(f.path("app")+"/approve", nil).status)
	assert.Equal(t, http.StatusBadRequest, c.post("/approvals", url.Values{"plan": {"app"}}).status)
	assert.Equal(t, http.StatusBadRequest,
		c.post("/approvals", url.Values{"plan": {strings.Repeat("x", 1<<20)}}).status)
}

func TestLocalModesLinkWorksOnce(t *testing.T) {
	f := newFixture(t)
	noted := func() (address, path string) {
		var info local.Info
		content, err := os.ReadFile(filepath.Join(f.Dir, "local.json"))
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(content, &info))
		link, err := url.Parse(info.ConsoleURL)
		require.NoError(t, err)
		return "http://" + link.Host, link.RequestURI()
	}
	address, link := noted()
	first, second := newClient(t, address), newClient(t, address)
	assert.Contains(t, first.get("/rollouts?namespace=default").body, filepath.Join(f.Dir, "local.json"))
	assert.Equal(t, http.StatusUnauthorized, first.get("/login").status)
	assert.Equal(t, "/rollouts?namespace=default", first.get(link).path)
	assert.Equal(t, http.StatusOK, first.get(link).status, "the browser that used it stays in")
	assert.Equal(t, http.StatusUnauthorized, second.get(link).status)

	_, link = noted()
	assert.Equal(t, http.StatusOK, second.get(link).status)
}

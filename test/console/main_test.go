// Package console_test drives the console in real Chromium, against local mode and a mock identity provider.
package console_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/functions/console"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// seededLabel keeps the functions out of a namespace whose statuses a test writes itself.
const seededLabel = "seeded"

func TestMain(m *testing.M) {
	flags, err := issuer.start()
	if err != nil {
		log.Fatal(err)
	}
	harness.Main(m, harness.Options{
		APIServerFlags: flags, Settings: func(s *settings.Settings) { s.NamespaceSelector = "!" + seededLabel },
		Tick: 20 * time.Second, // Each one lists the 500 seeded Workspaces.
	})
}

type fixture struct {
	*harness.H
	t *testing.T
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	return &fixture{harness.New(t), t}
}

// gated creates a Workspace whose plans wait for approval.
func (f *fixture) gated(name, mainTF string, edits ...func(*api.WorkspaceSpec)) {
	f.Create(&api.Project{ObjectMeta: f.Meta(name)})
	ws := &api.Workspace{ObjectMeta: f.Meta(name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: name}, AutoApply: new(false),
		Terraform: api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
		Source:    api.Source{Inline: &api.InlineModule{Files: map[string]string{"main.tf": mainTF}}},
	}}
	for _, edit := range edits {
		edit(&ws.Spec)
	}
	f.Create(ws)
}

// parked waits for the run with this number to need approval, and returns its ID.
func (f *fixture) parked(name string, number int64) string {
	return harness.Await(f.H, name, "a plan to wait", func(ws *api.Workspace) bool {
		require.NotEqual(f.t, api.PhaseFailed, ws.Status.Phase, ws.Status.Message)
		return ws.Status.AwaitingApproval != nil && ws.Status.Run.Number == number
	}).Status.CurrentRunID
}

func (f *fixture) workspace(name string) *api.Workspace {
	var ws api.Workspace
	f.Get(name, &ws)
	return &ws
}

func (f *fixture) path(name string) string { return "/workspaces/" + f.Namespace + "/" + name }

// grant gives a user a ClusterRole in the test's namespace, and waits for it to count.
func (f *fixture) grant(user, role string) {
	f.Create(&rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{GenerateName: role + "-"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: "User", Name: user}},
	})
	verb := map[string]string{"view": "list", "edit": "approve", "magos-edit": "update", "magos-view": "list",
		"magos-approve": "approve"}[role]
	f.Eventually(user+" to hold "+role, func() bool {
		_, err := f.TryKubectl("", "auth", "can-i", verb, "workspaces.magosproject.io", "--as", user)
		return err == nil
	})
}

func (f *fixture) letListNamespaces(user string) {
	f.Apply(fmt.Sprintf(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %[1]s}, rules: [{apiGroups: [""],
  resources: [namespaces], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %[1]s},
  roleRef: {kind: ClusterRole, name: %[1]s}, subjects: [{kind: User, name: %[2]q}]}
`, f.Namespace, user))
}

// serve starts a console as magos console would, and returns its address and link.
func (f *fixture) serve(config *rest.Config) (address, link string) {
	server := httptest.NewUnstartedServer(nil)
	pages := console.NewLoopback(config, server.Listener.Addr(), f.Namespace,
		console.LinkKeeper{Place: "nowhere", Keep: func(string) {}})
	server.Config.Handler = pages
	server.Start()
	f.t.Cleanup(server.Close)
	return server.URL, pages.Link()
}

// client is a browser without pages.
type client struct {
	*http.Client
	t       *testing.T
	address string
}

func newClient(t *testing.T, address string) *client {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &client{&http.Client{Jar: jar, Transport: issuer.Client().Transport}, t, address}
}

func (f *fixture) clientOf(config *rest.Config) *client {
	address, link := f.serve(config)
	c := newClient(f.t, address)
	require.Equal(f.t, http.StatusOK, c.get(strings.TrimPrefix(link, address)).status)
	return c
}

type answer struct {
	status     int
	header     http.Header
	path, body string
}

func (c *client) get(path string, headers ...string) answer {
	return c.send(http.MethodGet, path, nil, headers...)
}

func (c *client) post(path string, form url.Values, headers ...string) answer {
	return c.send(http.MethodPost, path, form, append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func (c *client) send(method, path string, form url.Values, headers ...string) answer {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.address+path, strings.NewReader(form.Encode()))
	require.NoError(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.Do(request)
	require.NoError(c.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return answer{response.StatusCode, response.Header, response.Request.URL.RequestURI(), string(body)}
}

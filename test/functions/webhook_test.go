package functions_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/functions/webhook"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

const recordedKey = "example-webhook-secret"

// recorded returns a request that a real Gitea made.
func (f *fixture) recorded(name string) *http.Request {
	text, err := os.ReadFile("../../shared/git/forge/testdata/gitea-" + name + ".json")
	require.NoError(f.t, err)
	var capture struct {
		Headers files
		RawBody string
	}
	require.NoError(f.t, json.Unmarshal(text, &capture))
	request := httptest.NewRequest(http.MethodPost, "/hooks/"+f.Namespace, strings.NewReader(capture.RawBody))
	for name, value := range capture.Headers {
		request.Header.Set(name, value)
	}
	return request
}

func (f *fixture) hookSecret(keys files) {
	f.Create(&corev1.Secret{ObjectMeta: f.Meta(api.WebhookSecretName), StringData: keys})
}

func answerOf(handler http.Handler, request *http.Request) (status int, text string) {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response.Code, response.Body.String()
}

func TestRecordedGiteaHooksReachTheirWorkspaces(t *testing.T) {
	f := newFixture(t)
	f.hookSecret(files{"old": "retired", "new": recordedKey})
	for name, target := range (files{"main": "main", "feature": "feature", "tag": "v1.0.0"}) {
		f.applied(name, func(s *api.Source) {
			s.RepoURL, s.TargetRevision = "git@git.example.com:acme/infra.git", target
		})
	}
	f.repo.Commit(files{"app/main.tf": "# B"})
	f.repo.Branch("feature")
	f.repo.AnnotatedTag("v1.0.0")

	// The recordings name a host that does not exist, so the test's repository answers for it.
	tracker := f.tracker()
	git := tracker.Git
	tracker.Git = gitFunc(func(ctx context.Context, remote remote.Remote) (reftracker.Repository, error) {
		remote.URL, _ = address.ParseURL(f.repo.URL)
		return git.Open(ctx, remote)
	})
	env := f.Env(routes.Webhook)
	env.Send = func(ctx context.Context, e event.Event) error {
		if e.Type() == events.TypePullRequest {
			return e.Validate()
		}
		var push events.Push
		return errors.Join(e.Validate(), e.DataAs(&push), tracker.Push(ctx, push))
	}
	for _, c := range []struct {
		capture string
		status  int
		started []string
	}{
		{"pull_request-opened", http.StatusAccepted, nil},
		{"create-new-branch", http.StatusOK, nil},
		{"push-new-branch", http.StatusAccepted, []string{"feature"}},
		{"push-branch-form", http.StatusAccepted, []string{"feature", "main"}},
		{"push-force", http.StatusAccepted, []string{"feature", "main"}},
		{"push-annotated-tag", http.StatusAccepted, []string{"feature", "main", "tag"}},
	} {
		status, text := answerOf(webhook.New(env), f.recorded(c.capture))
		assert.Equal(t, c.status, status, text)
		assert.ElementsMatch(t, c.started, f.started(), c.capture)
	}
}

func TestRefusalsLookAlikeAndSendNothing(t *testing.T) {
	f := newFixture(t)
	empty, wrong := newNamespace(t, f.repo), newNamespace(t, f.repo)
	empty.hookSecret(files{"token": "\n"})
	wrong.hookSecret(files{"token": "another"})
	noNamespace, unsigned := f.recorded("push-branch"), wrong.recorded("push-branch")
	noNamespace.URL.Path = "/hooks/no-such-namespace"
	unsigned.Header.Del("X-Gitea-Signature")

	handler := webhook.New(f.Env(routes.Webhook))
	answers := map[string]bool{}
	for _, request := range []*http.Request{
		f.recorded("push-branch"), empty.recorded("push-branch"), wrong.recorded("push-branch"), noNamespace, unsigned,
	} {
		status, text := answerOf(handler, request)
		assert.Equal(t, http.StatusUnauthorized, status)
		assert.Contains(t, text, api.WebhookSecretName)
		answers[text] = true
	}
	assert.Len(t, answers, 1)
	for namespace, cause := range map[*fixture]string{
		f: "has no Secret", empty: "has no value", wrong: "no value of the Secret magos-webhook matches",
	} {
		assert.Empty(t, namespace.Sent())
		assert.Len(t, f.Logs(namespace.Namespace, cause), 1, "the operator's log tells them apart")
	}
}

func TestEachOtherAnswerSaysWhatHappened(t *testing.T) {
	f := newFixture(t)
	f.hookSecret(files{"token": recordedKey})
	handler := webhook.New(f.Env(routes.Webhook))
	const push = `{"ref":"refs/heads/main","project":{"git_http_url":"https://git.example.com/acme/infra.git"}}`
	padded := func(size int) *strings.Reader { return strings.NewReader(push + strings.Repeat(" ", size-len(push))) }
	hook := "/hooks/" + f.Namespace
	for _, c := range []struct {
		name, method, path string
		body               io.Reader
		status             int
		says               string
	}{
		{"a body at the limit", http.MethodPost, hook + "/", padded(25 << 20), http.StatusAccepted, "accepted"},
		{
			"a body over the limit", http.MethodPost, hook, padded(25<<20 + 1), http.StatusRequestEntityTooLarge,
			"at most 25 MiB",
		},
		{
			"one that hides its length", http.MethodPost, hook, io.MultiReader(padded(26 << 20)),
			http.StatusRequestEntityTooLarge, "at most 25 MiB",
		},
		{
			"broken JSON", http.MethodPost, hook, strings.NewReader("{"), http.StatusBadRequest,
			"not the JSON that gitlab sends",
		},
		{"a GET", http.MethodGet, hook, nil, http.StatusMethodNotAllowed, "POST"},
		{"no namespace", http.MethodPost, "/hooks/", nil, http.StatusNotFound, "/hooks/<namespace>"},
		{"an impossible namespace", http.MethodPost, "/hooks/a%2Fb", nil, http.StatusNotFound, "/hooks/<namespace>"},
	} {
		request := httptest.NewRequest(c.method, c.path, c.body)
		request.Header.Set("X-Gitlab-Event", "Push Hook")
		request.Header.Set("X-Gitlab-Token", recordedKey)
		status, text := answerOf(handler, request)
		assert.Equal(t, c.status, status, c.name)
		assert.Contains(t, text, c.says, c.name)
	}

	ping := httptest.NewRequest(http.MethodPost, hook, strings.NewReader(push))
	ping.Header.Set("X-Event-Key", "diagnostics:ping")
	status, _ := answerOf(handler, ping)
	assert.Equal(t, http.StatusOK, status)
	assert.Len(t, f.Sent(), 1, "only the first request was a push")

	env := f.Env(routes.Webhook)
	env.Send = func(context.Context, event.Event) error { return errors.New("the Broker is down") }
	status, _ = answerOf(webhook.New(env), f.recorded("push-branch"))
	assert.Equal(t, http.StatusServiceUnavailable, status)
}

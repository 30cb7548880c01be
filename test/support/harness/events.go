package harness

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// WebhookToken is the key that Push signs with.
const WebhookToken = "harness-webhook-token"

// concerns says whether an event is about the test's namespace. A ping is about none.
func (h *H) concerns(e event.Event) bool {
	if namespace := routes.Attribute(e, "namespace"); namespace != "" {
		return namespace == h.Namespace
	}
	var data struct{ Namespace string }
	return json.Unmarshal(e.Data(), &data) == nil && data.Namespace == h.Namespace
}

// Sent returns the outgoing CloudEvents about the test's namespace, of these types or of any. Delivery is at least
// once, so it leaves out repeats, as a subscriber would.
func (h *H) Sent(types ...string) []event.Event {
	seen := map[string]bool{}
	return recorded(&shared.recorder, &shared.sent, func(e event.Event) bool {
		repeat := seen[e.Source()+e.ID()]
		seen[e.Source()+e.ID()] = true
		return !repeat && h.concerns(e) && (len(types) == 0 || slices.Contains(types, e.Type()))
	})
}

// Deliveries returns the events about the test's namespace that the relay has finished with.
func (h *H) Deliveries() []Delivery {
	return recorded(&shared.recorder, &shared.deliveries, func(d Delivery) bool { return h.concerns(d.Event) })
}

// Drop loses the events about the test's namespace that match, until restore is called or the test ends. It returns
// once no function is still handling one. A nil match loses them all. Pings still arrive.
func (h *H) Drop(match func(function string, e event.Event) bool) (restore func()) {
	h.T.Helper()
	added := &filter{drop: func(function string, e event.Event) bool {
		return h.concerns(e) && (match == nil || match(function, e))
	}}
	record(&shared.recorder, &shared.filters, added)
	restore = func() { forget(&shared.recorder, &shared.filters, added) }
	h.T.Cleanup(restore)
	h.Eventually("the deliveries under way to end", func() bool {
		return len(recorded(&shared.recorder, &shared.underWay, func(d *Delivery) bool {
			return added.drop(d.Function, d.Event)
		})) == 0
	})
	return restore
}

// Send calls a function with an event, past the relay and any Drop, and returns when the function does.
func (h *H) Send(function string, e event.Event) error {
	h.T.Helper()
	require.Contains(h.T, h.Server.Handlers, function)
	return h.Server.Handlers[function](h.T.Context(), e)
}

// Event returns the event that the named source sends when the object is added, updated or deleted.
func (h *H) Event(source, verb string, object kube.Object) event.Event {
	h.T.Helper()
	index := slices.IndexFunc(routes.Sources, func(s routes.Source) bool { return s.Name == source })
	require.GreaterOrEqual(h.T, index, 0, "no source is named %s", source)
	data, err := json.Marshal(object)
	require.NoError(h.T, err)
	change := kube.Change{Verb: verb, Namespace: object.GetNamespace(), Name: object.GetName(), Object: data}
	return relay.ObjectEvent(h.Config.Host, routes.Sources[index], kube.KindOf(object), change)
}

// Sweep runs one sweep, of the whole cluster, to its end.
func (h *H) Sweep() error {
	h.T.Helper()
	sweep := routes.Pings[slices.IndexFunc(routes.Pings, func(p routes.Ping) bool { return p.Sweep })]
	return h.Send(routes.Schedule, relay.PingEvent(h.Settings.SystemNamespace, sweep))
}

// HookURL is the address of the namespace's webhook.
func (h *H) HookURL() string { return h.WebhookURL + "/hooks/" + h.Namespace }

// Push sends the namespace's hook a signed GitHub push of a ref, such as refs/heads/main, and requires a 2xx.
// It creates the Secret that holds WebhookToken, if there is none.
func (h *H) Push(repoURL, ref, commit string) {
	h.T.Helper()
	secret := &corev1.Secret{
		ObjectMeta: h.Meta(api.WebhookSecretName), StringData: map[string]string{"token": WebhookToken},
	}
	require.NoError(h.T, kube.IgnoreExists(h.Client.Create(h.T.Context(), secret)))
	body, err := json.Marshal(map[string]any{
		"ref": ref, "before": strings.Repeat("1", 40), "after": commit,
		"repository": map[string]string{"clone_url": repoURL},
	})
	require.NoError(h.T, err)
	signature := hmac.New(sha256.New, []byte(WebhookToken))
	signature.Write(body)

	request, err := http.NewRequestWithContext(h.T.Context(), http.MethodPost, h.HookURL(), bytes.NewReader(body))
	require.NoError(h.T, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", "push")
	request.Header.Set("X-GitHub-Delivery", rand.Text())
	request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(signature.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	require.NoError(h.T, err)
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(response.Body)
	require.Less(h.T, response.StatusCode, http.StatusMultipleChoices, "%s", answer)
}

// Package webhook faces the forges: it verifies a hook, hands it on, and answers at once.
package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/forge"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// timeout is as long as the most patient forge waits.
const timeout = 20 * time.Second

// answer is a status and a line for the forge's delivery log.
type answer struct {
	status int
	text   string
}

var (
	// refused is the same whether the namespace, the Secret or only the right key is missing.
	refused = answer{http.StatusUnauthorized,
		"not verified: the hook's secret must equal a value of the Secret " + api.WebhookSecretName +
			" in the namespace that the path names"}
	notFound    = answer{http.StatusNotFound, "not found: send webhooks to /hooks/<namespace>"}
	unavailable = answer{http.StatusServiceUnavailable, "unavailable: the hook was not handed on; send it again"}
)

type handler struct {
	env    host.Env
	bodies bodyReader
}

// New returns the handler of POST /hooks/<namespace>.
func New(env host.Env) http.Handler {
	h := handler{env: env, bodies: newBodyReader()}
	mux := http.NewServeMux()
	mux.Handle("/hooks/{namespace}", h)
	mux.Handle("/hooks/{namespace}/{$}", h)
	mux.Handle("/", notFound)
	return mux
}

func (a answer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if a.status == http.StatusMethodNotAllowed {
		w.Header().Set("Allow", http.MethodPost)
	}
	w.WriteHeader(a.status)
	_, _ = fmt.Fprintln(w, a.text)
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	h.receive(ctx, w, r).ServeHTTP(w, r)
}

func (h handler) receive(ctx context.Context, w http.ResponseWriter, r *http.Request) answer {
	namespace := r.PathValue("namespace")
	if len(validation.IsDNS1123Label(namespace)) > 0 {
		return notFound
	}
	if r.Method != http.MethodPost {
		return answer{http.StatusMethodNotAllowed, "method not allowed: a webhook is a POST"}
	}
	body, release, err := h.bodies.read(ctx, w, r)
	defer release()
	switch {
	case errors.Is(err, errTooLarge):
		return answer{http.StatusRequestEntityTooLarge, err.Error()}
	case ctx.Err() != nil:
		return unavailable
	case err != nil:
		return answer{http.StatusBadRequest, "bad request: the body could not be read"}
	}

	hook := forge.Identify(r.Header, body)
	log := slog.With("namespace", namespace, "forge", hook.Forge)
	if hook.IsUnsignedPing() {
		return answer{
			http.StatusOK, "reachable: this test is unsigned, so it says nothing about the namespace or the secret",
		}
	}
	if !hook.HasProof() {
		log.WarnContext(ctx, "webhook refused", "cause", "it carries no signature or token; give the hook a secret")
		return refused
	}
	secret, err := kube.Find[corev1.Secret](ctx, h.env.Client, namespace, api.WebhookSecretName)
	if err != nil {
		log.ErrorContext(ctx, "cannot read the webhook Secret", "error", err)
		return unavailable
	}
	verified, cause := verify(hook, secret)
	if cause != "" {
		log.WarnContext(ctx, "webhook refused", "cause", cause)
		return refused
	}

	eventType, data, err := read(verified, namespace)
	if err != nil {
		log.WarnContext(ctx, "webhook unreadable", "error", err)
		return answer{http.StatusBadRequest, "bad request: " + err.Error()}
	}
	if data == nil {
		return answer{http.StatusOK, "verified, and ignored: only pushes and pull requests start runs"}
	}
	if err := h.send(ctx, namespace, eventType, data); err != nil {
		log.ErrorContext(ctx, "cannot hand the hook on", "error", err)
		return unavailable
	}
	return answer{http.StatusAccepted, "accepted"}
}

// read returns no data for a hook that starts nothing.
func read(hook forge.Verified, namespace string) (eventType string, data any, _ error) {
	if push, err := hook.Push(); err != nil {
		return "", nil, err
	} else if push != nil {
		push.Namespace = namespace
		return events.TypePush, push, nil
	}
	hint, err := hook.PullRequest()
	if hint == nil {
		return "", nil, err
	}
	hint.Namespace = namespace
	return events.TypePullRequest, hint, nil
}

// verify returns the cause of a refusal, which is for the operator's log alone.
func verify(hook forge.Hook, secret *corev1.Secret) (verified forge.Verified, cause string) {
	if secret == nil {
		return verified, "the namespace has no Secret " + api.WebhookSecretName
	}
	keys := forge.Keys(secret.Data)
	if len(keys) == 0 {
		return verified, "the Secret " + api.WebhookSecretName + " has no value"
	}
	verified, ok := hook.Verify(keys)
	if !ok {
		return verified, "no value of the Secret " + api.WebhookSecretName + " matches"
	}
	return verified, ""
}

func (h handler) send(ctx context.Context, namespace, eventType string, data any) error {
	e := event.New()
	e.SetID(rand.Text()) // A forge repeats its own ID when a person sends a delivery again, and that must count.
	e.SetType(eventType)
	e.SetSource("/hooks/" + namespace)
	e.SetTime(h.env.Now())
	if err := e.SetData(event.ApplicationJSON, data); err != nil {
		return err
	}
	return h.env.Send(ctx, e) // routes.Triggers says which functions it wakes.
}

// Package deadletter logs the events that Knative could not deliver. The next sweep does their work.
package deadletter

import (
	"context"
	"log/slog"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/platform/host"
)

// New returns the handler. It leaves out the event's data, which may hold a Workspace's values.
func New(host.Env) host.Handler {
	return func(ctx context.Context, e event.Event) error {
		slog.ErrorContext(ctx, "an event was not delivered", "subject", e.Subject(),
			"destination", e.Extensions()["knativeerrordest"], "status", e.Extensions()["knativeerrorcode"])
		return nil
	}
}

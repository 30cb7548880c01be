// Package gitpush handles the pushes that the webhook function hands on.
package gitpush

import (
	"context"
	"log/slog"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/host"
)

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return WithTracker(reftracker.New(env))
}

// WithTracker is New with another way to ask git.
func WithTracker(tracker *reftracker.Tracker) host.Handler {
	return func(ctx context.Context, e event.Event) error {
		if e.Type() != events.TypePush {
			return nil
		}
		var push events.Push
		if err := e.DataAs(&push); err != nil {
			slog.WarnContext(ctx, "push ignored: its data is not a push")
			return nil // No retry would mend it.
		}
		return tracker.Push(ctx, push)
	}
}

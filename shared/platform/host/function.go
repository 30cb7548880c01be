// Package host holds what every function shares: its surroundings, and how it is served.
package host

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Handler does all the work that an event hints at before it returns. An error asks for the event again;
// a permanent fault belongs on an object's status and is no error.
type Handler func(ctx context.Context, e event.Event) error

// Env is everything outside a function that it may touch.
type Env struct {
	Client   kube.Client
	Settings settings.Settings
	// Send hands an event to the Broker or the relay.
	Send func(ctx context.Context, e event.Event) error
	// Sink takes the events that are meant for users. It is nil when nobody listens.
	Sink func(ctx context.Context, e event.Event) error
	Now  func() time.Time
}

// Wake asks another function for work in a request of its own. If that is lost, the next ping asks again.
func (e Env) Wake(ctx context.Context, eventType string, data any) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := e.HandOn(ctx, eventType, data); err != nil {
		slog.WarnContext(ctx, "could not wake another function", "eventType", eventType, "error", err)
	}
}

// HandOn is Wake for a caller whose own event should come again if this one is not taken.
func (e Env) HandOn(ctx context.Context, eventType string, data any) error {
	hint := event.New()
	hint.SetType(eventType)
	hint.SetID(shorthash.Of(fmt.Sprint(eventType, data, e.Now())))
	hint.SetSource("/magos/functions")
	_ = hint.SetData(event.ApplicationJSON, data) // The events' data always encodes.
	return e.Send(ctx, hint)
}

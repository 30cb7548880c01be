// Package host holds what every function shares: its surroundings, and how it is served.
package host

import (
	"context"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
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

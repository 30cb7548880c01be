// Package notify is the function that drains the Workspaces' outboxes, and sends each receiver its events.
package notify

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/shared/control/delivery"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

type handler struct {
	env        host.Env
	dispatcher outbox.Dispatcher
	sender     delivery.Sender
	turns      *parallel.Turns
}

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return handler{env, outbox.New(env), delivery.New(env), &parallel.Turns{}}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	if e.Type() == events.TypeDue {
		return h.handleDue(ctx, e)
	}
	if hint, ok := host.HintOf(e); ok && !hint.Gone && hint.Kind == "Notifier" {
		return h.inTurn(ctx, "Notifier", hint.Namespace+"/"+hint.Name, h.sender.Attend)
	}
	return nil
}

func (h handler) handleDue(ctx context.Context, e event.Event) error {
	var due events.Due
	if e.DataAs(&due) != nil || len(validation.IsValidLabelValue(due.Receiver)) > 0 {
		slog.WarnContext(ctx, "ignored an event that cannot be read")
		return nil
	}
	if due.Receiver != "" {
		return h.sender.Flush(ctx, due.Receiver)
	}
	return errors.Join(
		parallel.ForEach(ctx, due.Workspaces, func(key *string) error {
			return h.inTurn(ctx, "Workspace", *key, h.dispatcher.Drain)
		}),
		parallel.ForEach(ctx, due.Notifiers, func(key *string) error {
			return h.inTurn(ctx, "Notifier", *key, h.sender.Attend)
		}))
}

func (h handler) inTurn(ctx context.Context, kind, key string, work func(context.Context, string, string) error) error {
	namespace, name, _ := strings.Cut(key, "/")
	if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil
	}
	if managed, err := h.env.Manages(ctx, namespace); !managed {
		return err
	}
	return h.turns.Take(kind+"/"+key, func() error { return work(ctx, namespace, name) })
}

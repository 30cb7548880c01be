package schedule

import (
	"context"
	"errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// queues wakes each in a request of its own, so that a receiver that hangs holds up no other.
func (h handler) queues(ctx context.Context) error {
	receivers, err := outbox.New(h.env).Queues.Receivers(ctx)
	return errors.Join(err, parallel.ForEach(ctx, receivers, func(receiver *string) error {
		h.env.Wake(ctx, events.TypeDue, events.Due{Receiver: *receiver})
		return nil
	}))
}

func (h handler) notifiers(ctx context.Context) error {
	var notifiers api.NotifierList
	err := h.env.Client.List(ctx, kube.Query{}, &notifiers)
	var due events.Due
	for _, notifier := range notifiers.Items {
		if notifier.NeedsAttention() {
			due.Notifiers = append(due.Notifiers, notifier.Namespace+"/"+notifier.Name)
		}
	}
	if due.Notifiers != nil {
		h.env.Wake(ctx, events.TypeDue, due)
	}
	return err
}

func (h handler) expireHistory(ctx context.Context) error {
	if h.env.Settings.HistoryDays <= 0 {
		return nil
	}
	memo := kube.NewMemo(h.env.Client)
	return history.Expire(ctx, h.env.Client, h.env.Now().AddDate(0, 0, -h.env.Settings.HistoryDays),
		func(namespace string) (bool, error) {
			if namespace == h.env.Settings.SystemNamespace {
				return true, nil // It has the Records of the whole install's Freezes.
			}
			return h.env.ManagesAsRead(ctx, memo, namespace)
		})
}

package outbox

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// SinkReceiver names the queue of K_SINK.
	SinkReceiver = "sink"
	// SinkLosses names the ConfigMap that has the count of the events that it lost, and the time of the last.
	SinkLosses = "magos-events-lost"

	labelReceiver = "magosproject.io/receiver"
	// labelHeld lets a held queue be told from the others without reading it.
	labelHeld = "magosproject.io/held"
	itemKey   = "item.json"
)

// Queues keep each receiver's events until it has taken them. Each event is a ConfigMap in the system namespace, out of
// reach of the Workspaces' owners.
type Queues struct {
	Client    kube.Client
	Namespace string
}

// Item is one event for one receiver. Its JSON is stored.
type Item struct {
	Event Event `json:"event"`
	// Notifier is a name in the event's namespace, or empty for the sink.
	Notifier string      `json:"notifier,omitempty"`
	Queued   metav1.Time `json:"queued"`
	Attempts int         `json:"attempts,omitempty"`
	// HeldUntil stops the whole queue: after a failure, or while a replica is sending.
	HeldUntil metav1.Time `json:"heldUntil,omitzero"`

	stored corev1.ConfigMap
}

// ReceiverOf names a Notifier's queue.
func ReceiverOf(notifier *api.Notifier) string {
	return shorthash.Of(notifier.Namespace, notifier.Name)
}

func (i *Item) encode() *corev1.ConfigMap {
	text, _ := json.Marshal(i) // It always encodes.
	i.stored.Data = map[string]string{itemKey: string(text)}
	kube.SetOrDelete(i.stored.Labels, labelHeld, kube.Flag(!i.HeldUntil.IsZero()))
	return &i.stored
}

func (q Queues) add(ctx context.Context, receiver string, item Item) error {
	item.stored.ObjectMeta = metav1.ObjectMeta{
		Namespace: q.Namespace, Name: "magos-event-" + shorthash.Of(receiver, item.Event.ID),
		Labels: map[string]string{api.LabelManagedBy: api.ManagedBy, labelReceiver: receiver},
	}
	return kube.IgnoreExists(q.Client.Create(ctx, item.encode()))
}

// Save is conditional on the Item being as it was read.
func (q Queues) Save(ctx context.Context, item *Item) error {
	return q.Client.Update(ctx, item.encode())
}

// Remove takes an Item out.
func (q Queues) Remove(ctx context.Context, item *Item) error {
	return kube.IgnoreNotFound(q.Client.Delete(ctx, &item.stored))
}

func (q Queues) read(ctx context.Context, selector string, limit int64) (items []*Item, _ error) {
	var list corev1.ConfigMapList
	query := kube.Query{Namespace: q.Namespace, Labels: selector, Limit: limit}
	if err := q.Client.List(ctx, query, &list); err != nil {
		return nil, err
	}
	for _, stored := range list.Items {
		item := &Item{stored: stored}
		_ = json.Unmarshal([]byte(stored.Data[itemKey]), item) // A damaged one has no time, and so expires.
		items = append(items, item)
	}
	return items, nil
}

// Ready returns a queue in order, or nothing while it is held.
func (q Queues) Ready(ctx context.Context, receiver string, now time.Time) (items []*Item, err error) {
	for _, selector := range []string{"," + labelHeld, ""} {
		items, err = q.read(ctx, labelReceiver+"="+receiver+selector, 0)
		if err != nil || slices.ContainsFunc(items, func(item *Item) bool { return item.HeldUntil.After(now) }) {
			return nil, err
		}
	}
	slices.SortStableFunc(items, func(a, b *Item) int { return a.Event.compare(b.Event) })
	return items, nil
}

// Receivers names the queues that are not empty.
func (q Queues) Receivers(ctx context.Context) (receivers []string, _ error) {
	seen := map[string]bool{}
	err := kube.EachMetadata(ctx, q.Client, &corev1.ConfigMap{},
		kube.Query{Namespace: q.Namespace, Labels: labelReceiver},
		func(item metav1.ObjectMeta) { seen[item.Labels[labelReceiver]] = true })
	return slices.Sorted(maps.Keys(seen)), err
}

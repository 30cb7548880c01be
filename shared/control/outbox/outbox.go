// Package outbox moves a Workspace's Notices into its History and into each receiver's queue. It waits for no
// Notifier, so none can hold up a Workspace or another receiver.
package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// sinkPatience is how long the sink may take before its events are queued instead.
const sinkPatience = time.Second

// Dispatcher takes Notices.
type Dispatcher struct {
	env    host.Env
	Queues Queues
}

// New returns a Dispatcher that acts through env.
func New(env host.Env) Dispatcher {
	return Dispatcher{env: env, Queues: Queues{Client: env.Client, Namespace: env.Settings.SystemNamespace}}
}

// Drain dispatches what is in a Workspace's outbox, and then takes it out.
func (d Dispatcher) Drain(ctx context.Context, namespace, name string) error {
	ws, err := kube.Find[api.Workspace](ctx, d.env.Client, namespace, name)
	if ws == nil || !ws.Status.Outbox.Pending() {
		return err
	}
	notices := slices.DeleteFunc(slices.Clone(ws.Status.Outbox.Notices), func(n api.Notice) bool { return n.Routine })
	// What nobody wanted can leave together with the run's later Notices.
	if wanted, err := d.Dispatch(ctx, ws, notices); err != nil || (!wanted && ws.Status.Run.HasJob()) {
		return err
	}
	recordedLoss := ws.Status.Outbox.Lost
	return kube.IgnoreNotFound(kube.RetryConflicts(func() error {
		box, before := &ws.Status.Outbox, len(ws.Status.Outbox.Notices)
		box.Notices = slices.DeleteFunc(box.Notices, func(held api.Notice) bool {
			return slices.ContainsFunc(notices, func(n api.Notice) bool {
				return n.ID == held.ID && n.Number == held.Number
			})
		})
		if box.Lost = max(0, box.Lost-recordedLoss); len(box.Notices) == before {
			return nil
		}
		ws.Status.Due = due.Key(ws, &ws.Status, d.env.Now())
		err := d.env.Client.UpdateStatus(ctx, ws)
		if apierrors.IsConflict(err) {
			ws = &api.Workspace{}
			return cmp.Or(d.env.Client.Get(ctx, namespace, name, ws), err)
		}
		return err
	}))
}

// Dispatch may be repeated: a Record is stored once, and an event may come again. It reports whether any was wanted.
func (d Dispatcher) Dispatch(ctx context.Context, ws *api.Workspace, notices []api.Notice) (wanted bool, _ error) {
	var all, forNotifiers []Event
	var records []api.Record
	if lost := ws.Status.Outbox.Lost; lost > 0 && len(notices) > 0 {
		records = append(records, api.Record{
			ID: notices[0].ID, Time: notices[0].Time, Action: api.ActionLoss,
			Message: fmt.Sprintf("%d events or records did not fit while the notify function was away.", lost),
		})
	}
	for _, notice := range notices {
		e := eventOf(ws, notice, d.env.Settings.ConsoleURL)
		if all = append(all, e); !notice.SinkOnly {
			forNotifiers = append(forNotifiers, e)
		}
		if notice.Action != "" {
			records = append(records, recordOf(notice))
		}
	}
	for _, record := range records {
		wanted = true
		// Nothing can be created in a namespace that is being deleted, and its History goes with it.
		if err := history.Append(ctx, d.env.Client, ws.Namespace, ws.Name, record); err != nil &&
			!apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return false, fmt.Errorf("record the %s: %w", record.Action, err)
		}
	}
	var notifiers api.NotifierList
	if err := kube.IgnoreNotFound(d.env.Client.List(ctx, kube.Query{Namespace: ws.Namespace}, &notifiers)); err != nil {
		return false, err
	}
	for i := range notifiers.Items {
		notifier := &notifiers.Items[i]
		own := slices.DeleteFunc(slices.Clone(forNotifiers), func(e Event) bool { return !wants(notifier, ws, e) })
		due := slices.ContainsFunc(own, func(e Event) bool { return IsDue(notifier, e, d.env.Now()) })
		if err := d.enqueue(ctx, ReceiverOf(notifier), Item{Notifier: notifier.Name}, own, due); err != nil {
			return false, err
		}
		wanted = wanted || len(own) > 0
	}
	rest, refusal := d.offer(ctx, all)
	var held Item
	if refusal.RetryAfter > 0 {
		held.HeldUntil = metav1.NewTime(d.env.Now().Add(min(refusal.RetryAfter, Patience)))
	}
	return wanted || d.env.Sink != nil, d.enqueue(ctx, SinkReceiver, held, rest, true)
}

// Patience is how long an event is tried.
const Patience = 24 * time.Hour

// recordOf leaves out what another field, or the apply's own Record, says too.
func recordOf(notice api.Notice) api.Record {
	record := *notice.Record.DeepCopy()
	if record.Summary != nil {
		record.Summary.Digest = ""
	}
	if record.Result.Succeeded() || record.Action == api.ActionRejection {
		record.Message = ""
	}
	if record.Action == api.ActionApproval {
		record.Message, record.Subject, record.Author, record.Changes, record.MoreChanges = "", "", "", nil, 0
	}
	return record
}

// Offer gives Notices straight to the sink, with no write, and reports whether none is left for it.
func (d Dispatcher) Offer(ctx context.Context, ws *api.Workspace, notices []api.Notice) bool {
	var all []Event
	for _, notice := range notices {
		all = append(all, eventOf(ws, notice, d.env.Settings.ConsoleURL))
	}
	rest, _ := d.offer(ctx, all)
	return len(rest) == 0
}

// offer returns the events that the sink did not take. None may overtake one that is queued.
func (d Dispatcher) offer(ctx context.Context, all []Event) (rest []Event, refusal host.ResponseError) {
	if d.env.Sink == nil || len(all) == 0 {
		return nil, refusal
	}
	if queued, err := d.Queues.read(ctx, labelReceiver+"="+SinkReceiver, 1); err != nil || len(queued) > 0 {
		return all, refusal
	}
	ctx, cancel := context.WithTimeout(ctx, sinkPatience)
	defer cancel()
	for i, e := range all {
		if err := d.env.Sink(ctx, e.CloudEvent()); err != nil {
			refusal, _ = errors.AsType[host.ResponseError](err)
			return all[i:], refusal
		}
	}
	return nil, refusal
}

func (d Dispatcher) enqueue(ctx context.Context, receiver string, item Item, all []Event, due bool) error {
	for _, e := range all {
		item.Event, item.Queued = e, metav1.NewTime(d.env.Now())
		if err := d.Queues.add(ctx, receiver, item); err != nil {
			return fmt.Errorf("queue an event: %w", err)
		}
	}
	if len(all) > 0 && due {
		d.env.Wake(ctx, events.TypeDue, events.Due{Receiver: receiver})
	}
	return nil
}

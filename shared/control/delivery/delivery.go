// Package delivery sends each receiver its queue, in order.
//
// A replica first holds the queue, by a conditional write to its oldest event. A failure holds it again, for longer
// each time. An event leaves the queue only after the receiver has taken it, or when it is given up.
package delivery

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	// MaxQueued is how many events wait for one receiver. Past it the oldest are given up.
	MaxQueued = 5000

	firstPause, longestPause = 30 * time.Second, 10 * time.Minute
	// A round of sending ends well within its hold.
	roundLength, holdLength = 30 * time.Second, 2 * time.Minute
	roundSize               = 100
	// flushLength ends within a request's time. The next tick goes on.
	flushLength = 3 * time.Minute
)

// Sender sends queues.
type Sender struct {
	env    host.Env
	queues outbox.Queues
}

// New returns a Sender that acts through env.
func New(env host.Env) Sender { return Sender{env, outbox.New(env).Queues} }

// Flush sends what is due. A receiver's fault goes on its status, and is no error.
func (s Sender) Flush(ctx context.Context, receiver string) error {
	for end := s.env.Now().Add(flushLength); s.env.Now().Before(end); {
		items, err := s.queues.Ready(ctx, receiver, s.env.Now())
		if len(items) == 0 {
			return err
		}
		r := &round{Sender: s, items: items}
		if more, err := r.run(ctx); !more {
			// Another replica has the queue.
			if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
				return nil
			}
			return err
		}
	}
	return nil
}

// round is one hold of one queue.
type round struct {
	Sender
	items []*outbox.Item
	// notifier is nil for the sink.
	notifier *api.Notifier

	sent, lost []*outbox.Item
	failure    error
}

func (r *round) run(ctx context.Context) (more bool, err error) {
	now, newest := r.env.Now(), r.items[len(r.items)-1]
	if newest.Notifier != "" {
		r.notifier, err = kube.Find[api.Notifier](ctx, r.env.Client, newest.Event.Data.Namespace, newest.Notifier)
		if err != nil {
			return false, err
		}
	}
	if r.notifier == nil && (newest.Notifier != "" || r.env.Sink == nil) {
		return false, r.remove(ctx, r.items) // Nobody listens any more.
	}
	if r.notifier != nil && !slices.ContainsFunc(r.items, func(item *outbox.Item) bool {
		return outbox.IsDue(r.notifier, item.Event, now)
	}) {
		return false, nil
	}
	held := r.items[0]
	held.HeldUntil = metav1.NewTime(now.Add(holdLength))
	if err := r.queues.Save(ctx, held); err != nil {
		return false, err
	}
	var fresh []*outbox.Item
	for i, item := range r.items {
		if now.Sub(item.Queued.Time) > outbox.Patience || len(r.items)-i > MaxQueued {
			r.lost = append(r.lost, item)
		} else {
			fresh = append(fresh, item)
		}
	}
	if stuck := r.send(ctx, fresh); stuck != nil {
		refusal, _ := errors.AsType[host.ResponseError](r.failure)
		pause := max(min(firstPause<<min(stuck.Attempts, 8), longestPause), min(refusal.RetryAfter, outbox.Patience))
		stuck.Attempts, stuck.HeldUntil = stuck.Attempts+1, metav1.NewTime(r.env.Now().Add(pause))
		err = r.queues.Save(ctx, stuck)
	}
	// The loss is shown before the events go, and the one that holds the queue goes last.
	if err := cmp.Or(r.report(ctx), err); err != nil {
		return false, err
	}
	done := slices.Concat(r.lost, r.sent)
	if at := slices.Index(done, held); at >= 0 {
		err = cmp.Or(r.remove(ctx, slices.Delete(done, at, at+1)), r.queues.Remove(ctx, held))
	} else {
		err = r.remove(ctx, done)
	}
	return err == nil, err
}

// send returns the event that must be tried again, if one must.
func (r *round) send(ctx context.Context, items []*outbox.Item) (stuck *outbox.Item) {
	if len(items) == 0 {
		return nil
	}
	post := func(all []outbox.Event) error { return r.env.Sink(ctx, all[0].CloudEvent()) }
	if r.notifier != nil {
		var to *endpoint
		if to, r.failure = openEndpoint(ctx, r.env.Client, r.notifier); r.failure != nil {
			return items[0]
		}
		post = func(all []outbox.Event) error { return to.send(ctx, all, r.env.Now()) }
	}
	together, end := len(items), r.env.Now().Add(roundLength)
	if !r.isChat() {
		together, items = 1, items[:min(len(items), roundSize)]
	}
	for batch := range slices.Chunk(items, together) {
		switch r.failure = post(eventsOf(batch)); {
		case r.failure == nil:
			r.sent = append(r.sent, batch...)
		case r.isFinal():
			r.lost = append(r.lost, batch...)
			return nil
		default:
			return batch[0]
		}
		if r.env.Now().After(end) {
			break
		}
	}
	return nil
}

func (r *round) isChat() bool {
	return r.notifier != nil && r.notifier.Spec.Type != api.NotifierWebhook
}

// isFinal reports an answer that is about the message, so that it would hold up all that follow. One that is about
// the address is not, since a person may yet mend that.
func (r *round) isFinal() bool {
	refusal, _ := errors.AsType[host.ResponseError](r.failure)
	return refusal.Status == http.StatusGone || refusal.Status == http.StatusRequestEntityTooLarge ||
		(refusal.Status == http.StatusBadRequest && r.isChat())
}

func eventsOf(items []*outbox.Item) (all []outbox.Event) {
	for _, item := range items {
		all = append(all, item.Event)
	}
	return all
}

func (r *round) remove(ctx context.Context, items []*outbox.Item) error {
	return parallel.ForEach(ctx, items, func(item **outbox.Item) error { return r.queues.Remove(ctx, *item) })
}

func (r *round) report(ctx context.Context) error {
	if len(r.lost) > 0 {
		slog.ErrorContext(ctx, "gave up on events", "notifier", r.lost[0].Notifier, "count", len(r.lost))
	}
	if r.notifier == nil {
		return r.reportOnSink(ctx)
	}
	return r.editStatus(ctx, r.notifier, func(status *api.NotifierStatus) {
		if now := r.env.Now(); len(r.sent) > 0 {
			if r.isChat() {
				outbox.NoteChat(status, eventsOf(r.sent), now)
			}
			r.noteAttempt(status, nil)
		}
		if r.failure != nil {
			r.noteAttempt(status, r.failure)
		}
		status.Lost += int64(len(r.lost))
	})
}

// reportOnSink counts in a ConfigMap, since the sink has no object of its own.
func (r *round) reportOnSink(ctx context.Context) error {
	if r.failure != nil {
		slog.WarnContext(ctx, "the sink did not take an event, which stays queued", "error", r.failure)
	}
	if len(r.lost) == 0 {
		return nil
	}
	losses := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: r.queues.Namespace, Name: outbox.SinkLosses,
		Labels: map[string]string{api.LabelManagedBy: api.ManagedBy},
	}}
	if err := kube.IgnoreNotFound(r.env.Client.Get(ctx, losses.Namespace, losses.Name, losses)); err != nil {
		return err
	}
	before, _ := strconv.Atoi(losses.Data["count"]) // There may be none yet.
	losses.Data = map[string]string{
		"count": strconv.Itoa(before + len(r.lost)), "last": r.env.Now().UTC().Format(time.RFC3339),
	}
	return kube.Put(ctx, r.env.Client, losses)
}

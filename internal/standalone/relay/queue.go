package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/client-go/util/workqueue"

	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	workersPerFunction = 32
	maxWaiting         = 50_000
)

// errRefused marks a failure that another try would not mend.
var errRefused = errors.New("the event was refused")

// queue holds one function's events. It keeps only the newest event on each topic, which is enough because
// an event is a hint, and never handles two on one topic at once.
type queue struct {
	function string
	target   host.Handler
	topic    func(event.Event) string
	keys     workqueue.TypedRateLimitingInterface[string]

	mutex    sync.Mutex
	waiting  map[string]event.Event
	handling int
}

func newQueue(name string, target host.Handler, manner Manner) *queue {
	topic := subjectOf
	if manner == LikeEventing {
		topic = func(event.Event) string { return rand.Text() }
	}
	return &queue{
		function: name, target: target, topic: topic, waiting: map[string]event.Event{},
		keys: workqueue.NewTypedRateLimitingQueue(
			workqueue.NewTypedItemExponentialFailureRateLimiter[string](routes.FirstRetry, 2*time.Minute)),
	}
}

// subjectOf says what an event is about. A deletion stands apart, since no later read can replace what it carries.
func subjectOf(e event.Event) string {
	source := routes.Attribute(e, routes.SourceExtension)
	if hint, ok := host.HintOf(e); ok {
		return strings.Join([]string{source, hint.Kind, hint.Namespace, hint.Name, fmt.Sprint(hint.Gone)}, "/")
	}
	return shorthash.Of(source, e.Type(), string(e.Data()))
}

func (q *queue) add(e event.Event) error {
	key := q.topic(e)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.keys.ShuttingDown() {
		return errors.New("the relay is stopping")
	}
	if _, replaces := q.waiting[key]; !replaces && len(q.waiting) >= maxWaiting {
		return fmt.Errorf("%d events already wait for %s", maxWaiting, q.function)
	}
	q.waiting[key] = e
	q.keys.Add(key)
	return nil
}

func (q *queue) idle() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return len(q.waiting) == 0 && q.handling == 0
}

func (q *queue) work(ctx context.Context) {
	for ctx.Err() == nil {
		key, closed := q.keys.Get()
		if closed {
			return
		}
		if e, ok := q.take(key); ok {
			attempt, cancel := context.WithTimeout(ctx, host.HandlerTimeout)
			q.settle(ctx, key, e, q.target(attempt, e.Clone()))
			cancel()
		}
		q.keys.Done(key)
	}
}

func (q *queue) take(key string) (event.Event, bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	e, ok := q.waiting[key]
	if ok {
		delete(q.waiting, key)
		q.handling++
	}
	return e, ok
}

func (q *queue) settle(ctx context.Context, key string, e event.Event, err error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.handling--
	_, superseded := q.waiting[key]
	switch {
	case err == nil || superseded:
		q.keys.Forget(key)
	case errors.Is(err, errRefused) || q.keys.NumRequeues(key) >= routes.Retries:
		q.keys.Forget(key)
		slog.ErrorContext(ctx, "gave up on an event; the sweep will make up for it",
			"function", q.function, "eventType", e.Type(), "subject", e.Subject(), "error", err)
	default:
		q.waiting[key] = e
		q.keys.AddRateLimited(key)
	}
}

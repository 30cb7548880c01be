// Package relay stands in for Knative Eventing. It sends the CloudEvents that the sources in package routes would
// send, and delivers them as the Broker and its Triggers would.
package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	cehttp "github.com/cloudevents/sdk-go/v2/protocol/http"

	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

// drainTimeout fits in a pod's default grace period.
const drainTimeout = 20 * time.Second

// Manner says how much the relay spares the functions.
type Manner int

const (
	// Sparing merges the events about one object, delivers them in turn, and sweeps when a change may have been missed.
	Sparing Manner = iota
	// LikeEventing does none of that. Tests use it, so that nothing comes to depend on what Knative does not do.
	LikeEventing
)

// Relay is the Broker's part: it takes events at once, and delivers them later.
type Relay struct {
	queues map[string]*queue
}

// New makes a relay for targets, which are keyed by function. A function that has none gets no events.
func New(targets map[string]host.Handler, manner Manner) *Relay {
	relay := &Relay{queues: map[string]*queue{}}
	for name, target := range targets {
		relay.queues[name] = newQueue(name, target, manner)
	}
	return relay
}

// Publish queues an event for each function that it wakes. It fails only when a queue is full or closed.
func (r *Relay) Publish(ctx context.Context, e event.Event) error {
	e = telemetry.ToEvent(ctx, e)
	var errs []error
	for _, name := range routes.Subscribers(e) {
		if queue, ok := r.queues[name]; ok {
			errs = append(errs, queue.add(e))
		}
	}
	return errors.Join(errs...)
}

// Idle says whether no event is waiting, being handled or due for another try.
func (r *Relay) Idle() bool {
	for _, queue := range r.queues {
		if !queue.idle() {
			return false
		}
	}
	return true
}

// Run delivers events until ctx ends, and then gives those it has accepted a while to finish.
func (r *Relay) Run(ctx context.Context) {
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	var workers sync.WaitGroup
	for _, queue := range r.queues {
		for range workersPerFunction {
			workers.Go(func() { queue.work(work) })
		}
	}
	<-ctx.Done()
	for _, queue := range r.queues {
		queue.keys.ShutDown()
	}
	defer time.AfterFunc(drainTimeout, abandon).Stop()
	workers.Wait()
}

// Post returns a target that posts events to a URL in binary mode. A nil client means the default one.
func Post(client *http.Client, url string) host.Handler {
	if client == nil {
		client = http.DefaultClient
	}
	return func(ctx context.Context, e event.Event) error {
		request, err := cehttp.NewHTTPRequestFromEvent(ctx, url, e)
		if err != nil {
			return fmt.Errorf("%w: %w", errRefused, err)
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		_ = response.Body.Close()
		switch status := response.StatusCode; {
		case status < http.StatusMultipleChoices:
			return nil
		case status >= http.StatusInternalServerError, status == http.StatusNotFound,
			status == http.StatusRequestTimeout,
			status == http.StatusConflict, status == http.StatusTooManyRequests:
			return fmt.Errorf("%s answered %s", url, response.Status)
		default:
			return fmt.Errorf("%w: %s answered %s", errRefused, url, response.Status)
		}
	}
}

package harness

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/roundtrip"
)

// Request is a call that a function made to the API server.
type Request struct {
	Function, Method, Path, Query string
	Status                        int
}

// Delivery is an event that the relay had for a function.
type Delivery struct {
	Function string
	Event    event.Event
	Dropped  bool
	Err      error
}

// recorder sees all that the functions log, call, receive and send.
type recorder struct {
	only []string
	// finished has the namespaces whose tests have ended.
	finished sync.Map

	mutex      sync.Mutex
	logs       []string
	requests   []Request
	deliveries []Delivery
	sent       []event.Event
	filters    []*filter
	underWay   []*Delivery
}

type filter struct {
	drop func(function string, e event.Event) bool
}

func record[T any](r *recorder, list *[]T, item T) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	*list = append(*list, item)
}

func forget[T comparable](r *recorder, list *[]T, item T) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	*list = slices.DeleteFunc(*list, func(other T) bool { return other == item })
}

func recorded[T any](r *recorder, list *[]T, keep func(T) bool) []T {
	r.mutex.Lock()
	all := slices.Clone(*list)
	r.mutex.Unlock()
	return slices.DeleteFunc(all, func(item T) bool { return !keep(item) })
}

// Write takes one log record.
func (r *recorder) Write(line []byte) (int, error) {
	record(r, &r.logs, strings.TrimSpace(string(line)))
	return len(line), nil
}

func (r *recorder) sink(_ context.Context, e event.Event) error {
	record(r, &r.sent, e.Clone())
	return nil
}

func (r *recorder) intercept(name string, next host.Handler) host.Handler {
	return func(ctx context.Context, e event.Event) error {
		// It is listed before the filters are asked, so a new filter either drops it or finds it under way.
		delivery := &Delivery{Function: name, Event: e}
		record(r, &r.underWay, delivery)
		defer forget(r, &r.underWay, delivery)
		_, isFinished := r.finished.Load(routes.Attribute(e, "namespace"))
		delivery.Dropped = isFinished || r.only != nil && !slices.Contains(r.only, name) ||
			len(recorded(r, &r.filters, func(f *filter) bool { return f.drop(name, e) })) > 0
		if !delivery.Dropped {
			delivery.Err = next(ctx, e)
		}
		record(r, &r.deliveries, *delivery)
		return delivery.Err
	}
}

func (r *recorder) countRequests(account string, config *rest.Config) {
	if account == routes.EventsAccount {
		return
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundtrip.Func(func(request *http.Request) (*http.Response, error) {
			call := Request{
				Function: strings.TrimPrefix(account, routes.Account("")), Method: request.Method,
				Path: request.URL.Path, Query: request.URL.RawQuery,
			}
			response, err := next.RoundTrip(request)
			if err == nil {
				call.Status = response.StatusCode
			}
			record(r, &r.requests, call)
			return response, err
		})
	})
}

// Logs returns the JSON log lines, of the whole cluster, that hold all of these texts.
func (h *H) Logs(containing ...string) []string {
	return recorded(&shared.recorder, &shared.logs, func(line string) bool {
		return !slices.ContainsFunc(containing, func(text string) bool { return !strings.Contains(line, text) })
	})
}

// AllRequests returns every call that the functions have made, in any namespace or none.
func (h *H) AllRequests() []Request {
	return recorded(&shared.recorder, &shared.requests, func(Request) bool { return true })
}

// Reads returns the functions' gets and lists in the test's namespace.
func (h *H) Reads() []Request { return h.requests(true) }

// Writes returns the functions' writes in the test's namespace, refused ones included.
func (h *H) Writes() []Request { return h.requests(false) }

func (h *H) requests(reads bool) []Request {
	return recorded(&shared.recorder, &shared.requests, func(r Request) bool {
		return strings.Contains(r.Path, "/namespaces/"+h.Namespace+"/") && (r.Method == http.MethodGet) == reads
	})
}

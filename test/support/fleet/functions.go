// Package fleet holds what tests and measurements of many Workspaces share: replicas of the functions that can be
// stopped and started, Workspaces seeded at rest, and a runner's part played without an engine.
package fleet

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/internal/standalone"
	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/roundtrip"
	"github.com/magos-serverless/magos/test/support/story"
)

// MarkerPrefix names the Workspaces that Settle sends down the watches. No function sees them.
const MarkerPrefix = "marker-"

// Functions are replicas of all the functions, with h.Settings. Each replica gets every event, and none gets a ping
// unless Tick is called.
type Functions struct {
	// Stop ends the replicas, and with them all that they remember.
	Stop func()
	// HandedOn counts the deliveries that came from no watch.
	HandedOn atomic.Int64

	h        *harness.H
	replicas []*standalone.Server

	mutex    sync.Mutex
	requests Requests
	markers  map[string]int
}

// Start returns once the replicas are watching, behind a relay as unkind as Eventing. The last one takes h.Push.
func Start(h *harness.H, replicas int) *Functions {
	h.T.Helper()
	return start(h, replicas, relay.LikeEventing)
}

// Serve is Start for one replica that runs as magos serve does.
func Serve(h *harness.H) *Functions {
	h.T.Helper()
	return start(h, 1, relay.Sparing)
}

func start(h *harness.H, replicas int, manner relay.Manner) *Functions {
	h.T.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	f := &Functions{h: h, markers: map[string]int{}, Stop: func() { cancel(); running.Wait() }}
	h.T.Cleanup(f.Stop)
	for range replicas {
		server, err := standalone.New(standalone.Options{
			Settings: h.Settings, Credentials: f.credentials, Intercept: f.intercept, Pings: []routes.Ping{},
			Manner: manner,
		})
		require.NoError(h.T, err)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(h.T, err)
		running.Go(func() { assert.NoError(h.T, server.Run(ctx, listener)) })
		<-server.Ready()
		f.replicas, h.WebhookURL = append(f.replicas, server), "http://"+listener.Addr().String()
	}
	return f
}

func (f *Functions) credentials(account string) (*rest.Config, error) {
	config, err := f.h.Plane.ConfigForAccount(f.h.Settings.SystemNamespace, account)
	if err != nil || account == routes.EventsAccount {
		return config, err
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundtrip.Func(func(request *http.Request) (*http.Response, error) {
			f.mutex.Lock()
			f.requests = append(f.requests, describe(account, request))
			f.mutex.Unlock()
			return next.RoundTrip(request)
		})
	})
	return config, nil
}

func (f *Functions) intercept(name string, next host.Handler) host.Handler {
	return func(ctx context.Context, e event.Event) error {
		hint, ok := host.HintOf(e)
		if !ok {
			f.HandedOn.Add(1)
		}
		if !ok || !strings.HasPrefix(hint.Name, MarkerPrefix) {
			return next(ctx, e)
		}
		if name == routes.Workspace && hint.Gone {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			f.markers[hint.Name]++
		}
		return nil
	}
}

// Send calls a function of every replica at once.
func (f *Functions) Send(name string, e event.Event) {
	f.h.T.Helper()
	var calls errgroup.Group
	for _, replica := range f.replicas {
		calls.Go(func() error { return replica.Handlers[name](f.h.T.Context(), e.Clone()) })
	}
	require.NoError(f.h.T, calls.Wait())
}

// Tick has every replica handle a tick at once.
func (f *Functions) Tick() {
	f.h.T.Helper()
	f.Send(routes.Schedule, Ping(f.h, false))
}

// Ping is the event of a tick or a sweep.
func Ping(h *harness.H, sweep bool) event.Event {
	at := slices.IndexFunc(routes.Pings, func(ping routes.Ping) bool { return ping.Sweep == sweep })
	return relay.PingEvent(h.Settings.SystemNamespace, routes.Pings[at])
}

// Settle waits until every change to a Workspace has been handled, with all its echoes. It returns the requests
// that were made since it last returned.
func (f *Functions) Settle() Requests {
	f.h.T.Helper()
	var all Requests
	for {
		// A watch keeps its order, so once the marker has arrived, so has all that came before it.
		marker := story.Inline(f.h, MarkerPrefix+strings.ToLower(rand.Text()), "")
		marker.Spec.ProjectRef.Name = "none"
		f.h.Create(marker)
		story.Delete(f.h, marker)
		var fresh Requests
		f.h.Eventually("the functions to fall idle", func() bool {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			if f.markers[marker.Name] < len(f.replicas) ||
				slices.ContainsFunc(f.replicas, func(s *standalone.Server) bool { return !s.Relay.Idle() }) {
				return false
			}
			fresh, f.requests = f.requests, nil
			return true
		})
		if all = append(all, fresh...); fresh.Writes() == 0 {
			return all
		}
	}
}

// Markers counts those that Settle has made and deleted.
func (f *Functions) Markers() int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.markers)
}

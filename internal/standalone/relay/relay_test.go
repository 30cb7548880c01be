package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

func workspaceEvent(verb, name, data string) event.Event {
	change := kube.Change{Verb: verb, Namespace: "demo", Name: name, Object: []byte(data)}
	return ObjectEvent("https://api", routes.Sources[0], api.GroupVersion.WithKind("Workspace"), change)
}

// start runs a relay until stop is called or the test ends.
func start(t *testing.T, targets map[string]host.Handler) (relay *Relay, stop func()) {
	return startIn(t, Sparing, targets)
}

func startIn(t *testing.T, manner Manner, targets map[string]host.Handler) (relay *Relay, stop func()) {
	relay = New(targets, manner)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { relay.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return relay, stop
}

func TestEventsAboutABusyObjectAreCoalescedButItsDeletionIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seen, proceed := make(chan string, 10), make(chan struct{})
		relay, stop := start(t, map[string]host.Handler{routes.Workspace: func(_ context.Context, e event.Event) error {
			seen <- string(e.Data())
			<-proceed
			return nil
		}})
		for i, verb := range []string{kube.VerbAdd, kube.VerbUpdate, kube.VerbDelete, kube.VerbAdd, kube.VerbUpdate} {
			require.NoError(t, relay.Publish(t.Context(), workspaceEvent(verb, "network", strconv.Itoa(i))))
			synctest.Wait()
		}
		assert.False(t, relay.Idle())
		close(proceed)
		stop()
		require.Len(t, seen, 3)
		assert.Equal(t, []string{"0", "2", "4"}, []string{<-seen, <-seen, <-seen})
	})
}

func TestLikeEventingDeliversEveryEventAboutOneObjectAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var handling atomic.Int32
		proceed := make(chan struct{})
		relay, _ := startIn(t, LikeEventing, map[string]host.Handler{
			routes.Workspace: func(context.Context, event.Event) error { handling.Add(1); <-proceed; return nil },
		})
		for range 5 {
			require.NoError(t, relay.Publish(t.Context(), workspaceEvent(kube.VerbUpdate, "network", "{}")))
		}
		synctest.Wait()
		assert.EqualValues(t, 5, handling.Load())
		close(proceed)
	})
}

func TestASlowFunctionIsBoundedAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var slow, quick atomic.Int32
		proceed := make(chan struct{})
		relay, stop := start(t, map[string]host.Handler{
			routes.Workspace: func(context.Context, event.Event) error { slow.Add(1); <-proceed; return nil },
			routes.Claim:     func(context.Context, event.Event) error { quick.Add(1); return nil },
		})
		const events = 2 * workersPerFunction
		for i := range events {
			require.NoError(t, relay.Publish(t.Context(), workspaceEvent(kube.VerbDelete, fmt.Sprint("w", i), "{}")))
		}
		synctest.Wait()
		assert.EqualValues(t, workersPerFunction, slow.Load())
		assert.EqualValues(t, events, quick.Load())

		close(proceed)
		stop()
		assert.EqualValues(t, events, slow.Load(), "stopping finishes what was accepted")
		assert.ErrorContains(t, relay.Publish(t.Context(), workspaceEvent(kube.VerbAdd, "late", "{}")), "stopping")
	})
}

func TestRetries(t *testing.T) {
	for name, c := range map[string]struct {
		failures int32
		failure  error
		tries    int32
	}{
		"a passing failure is tried until it works": {3, errors.New("busy"), 4},
		"a lasting one is given up":                 {100, errors.New("broken"), 1 + routes.Retries},
		"a refusal is final":                        {100, errRefused, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var tries atomic.Int32
				relay, _ := start(t,
					map[string]host.Handler{routes.Workspace: func(context.Context, event.Event) error {
						if tries.Add(1) <= c.failures {
							return c.failure
						}
						return nil
					}})
				require.NoError(t, relay.Publish(t.Context(), workspaceEvent(kube.VerbAdd, "network", "{}")))
				time.Sleep(time.Hour) // On the bubble's clock.
				assert.Equal(t, c.tries, tries.Load())
				assert.True(t, relay.Idle())
			})
		})
	}
}

func TestPostRetriesWhatABrokerRetries(t *testing.T) {
	for status, retried := range map[int]bool{404: true, 429: true, 500: true, 503: true, 400: false, 413: false} {
		target := httptest.NewServer(
			http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		err := Post(nil, target.URL)(t.Context(), workspaceEvent(kube.VerbAdd, "network", "{}"))
		target.Close()
		require.Error(t, err)
		assert.Equal(t, retried, !errors.Is(err, errRefused), "status %d", status)
	}
}

func TestAPublishedEventIsPostedToItsFunction(t *testing.T) {
	arrived := make(chan event.Event, 1)
	target := httptest.NewServer(host.Receive("test", func(_ context.Context, e event.Event) error {
		arrived <- e
		return nil
	}))
	t.Cleanup(target.Close)
	relay, _ := start(t, map[string]host.Handler{routes.Workspace: Post(nil, target.URL)})

	sent := workspaceEvent(kube.VerbAdd, "network", "{}")
	require.NoError(t, relay.Publish(t.Context(), sent))
	assert.Equal(t, sent.ID(), (<-arrived).ID())
}

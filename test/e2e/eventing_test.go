//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

var background = context.Background()

// eventing is the relay in the place of Knative Eventing. It watches under the sources' own account, answers at
// the Broker's address, and delivers to the real Knative Services. It pings only when a test asks.
type eventing struct {
	*relay.Relay
	stop func()

	mutex sync.Mutex
	seen  []event.Event
	// undelivered holds the latest error of each delivery that has not yet succeeded.
	undelivered map[string]error
}

func functionURL(name string) string { return "http://" + name + "." + system + ".svc.cluster.local" }

func (c *cluster) as(account string) *rest.Config {
	config := rest.CopyConfig(c.config)
	config.Impersonate.UserName = "system:serviceaccount:" + system + ":" + account
	return config
}

// serve listens where pods can reach, until the test ends.
func (c *cluster) serve(t *testing.T, handler http.Handler) *httptest.Server {
	listener, err := net.Listen("tcp", net.JoinHostPort(c.ip, "0"))
	require.NoError(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	t.Cleanup(server.Close)
	return server
}

func (c *cluster) startEventing(t *testing.T) *eventing {
	e, targets := &eventing{undelivered: map[string]error{}}, map[string]host.Handler{}
	for _, trigger := range routes.Triggers {
		targets[trigger.Function] = e.deliverTo(trigger.Function)
	}
	e.Relay = relay.New(targets, relay.LikeEventing)
	sources, err := relay.NewSources(c.as(routes.EventsAccount), settings.Settings{SystemNamespace: system}, e.publish)
	require.NoError(t, err)
	sources.Pings, sources.Manner = nil, relay.LikeEventing

	broker := http.NewServeMux()
	broker.Handle("/"+system+"/magos", host.Receive("broker", e.publish))
	port := c.serve(t, broker).Listener.Addr().(*net.TCPAddr).Port
	run(t, fmt.Sprintf(brokerAddress, port, c.ip), "kubectl", "apply", "-f", "-")

	ctx, cancel := context.WithCancel(background)
	var running sync.WaitGroup
	running.Go(func() { e.Run(ctx) })
	running.Go(func() { sources.Run(ctx) })
	e.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(e.stop)
	select {
	case <-sources.Ready():
	case <-time.After(patience):
		require.Fail(t, "the sources cannot watch under their account")
	}
	return e
}

func (e *eventing) deliverTo(name string) host.Handler {
	post := relay.Post(nil, functionURL(name))
	return func(ctx context.Context, sent event.Event) error {
		err := post(ctx, sent)
		e.mutex.Lock()
		defer e.mutex.Unlock()
		key := name + " " + sent.Type() + " " + sent.Subject()
		if e.undelivered[key] = err; err == nil {
			delete(e.undelivered, key)
		}
		return err
	}
}

func (e *eventing) publish(ctx context.Context, sent event.Event) error {
	e.mutex.Lock()
	e.seen = append(e.seen, sent)
	e.mutex.Unlock()
	return e.Publish(ctx, sent)
}

func (e *eventing) events() []event.Event {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.Clone(e.seen)
}

// ping sends one event of each PingSource.
func (e *eventing) ping(t assert.TestingT) {
	for _, ping := range routes.Pings {
		assert.NoError(t, e.publish(background, relay.PingEvent(system, ping)))
	}
}

// tick sends the frequent ping, faster than it ships, until the test ends. Retries need it.
func (e *eventing) tick(t *testing.T) {
	ping := routes.Pings[slices.IndexFunc(routes.Pings, func(p routes.Ping) bool { return !p.Sweep })]
	ping.Period = 5 * time.Second
	e.pingEvery(t, ping)
}

func (e *eventing) pingEvery(t *testing.T, ping routes.Ping) {
	go func() {
		for {
			select {
			case <-t.Context().Done():
				return
			case <-time.After(time.Until(time.Now().Truncate(ping.Period).Add(ping.Period))):
				_ = e.publish(background, relay.PingEvent(system, ping)) // The next one makes up for it.
			}
		}
	}()
}

func (e *eventing) awaitIdle(t *testing.T) {
	t.Helper()
	eventually(t, "every event is delivered", func(t *assert.CollectT) {
		assert.True(t, e.Idle())
		e.mutex.Lock()
		defer e.mutex.Unlock()
		assert.Empty(t, e.undelivered)
	})
}

const brokerAddress = `
apiVersion: v1
kind: Namespace
metadata: {name: knative-eventing}
---
apiVersion: v1
kind: Service
metadata: {name: broker-ingress, namespace: knative-eventing}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: broker-ingress, namespace: knative-eventing, labels: {kubernetes.io/service-name: broker-ingress}}
addressType: IPv4
ports: [{name: "", port: %d}]
endpoints: [{addresses: [%s]}]
`

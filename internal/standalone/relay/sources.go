package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Sources is the part of the ApiServerSources and PingSources. Like them it replays nothing. If it is Sparing,
// it asks for a sweep at the start, and whenever it may have missed a change.
type Sources struct {
	// Pings starts as routes.Pings. Both may be changed before Run.
	Pings  []routes.Ping
	Manner Manner

	namespace string
	publish   host.Handler
	watches   []kube.Watch
	scope     *scope
	ready     chan struct{}
	missed    chan struct{}
}

// NewSources prepares the watches of routes.Sources, whose events go to publish.
func NewSources(config *rest.Config, install settings.Settings, publish host.Handler) (*Sources, error) {
	client, err := kube.New(config)
	if err != nil {
		return nil, err
	}
	s := &Sources{
		Pings: routes.Pings, namespace: install.SystemNamespace, publish: publish,
		ready: make(chan struct{}), missed: make(chan struct{}, 1),
	}
	if s.scope, err = newScope(client, install.NamespaceSelector, s.askForSweep); err != nil {
		return nil, err
	}
	if s.scope != nil {
		s.watches = append(s.watches, s.scope.watch)
	}
	for _, source := range routes.Sources {
		for _, watched := range source.Watches {
			selector, err := metav1.LabelSelectorAsSelector(watched.Selector)
			if err != nil {
				return nil, fmt.Errorf("source %s: %w", source.Name, err)
			}
			s.watches = append(s.watches, kube.Watch{
				Client: client, Kind: watched.GroupVersionKind(), Labels: selector.String(),
				MetadataOnly: source.Mode == routes.Reference,
				Started:      func([]json.RawMessage) {},
				Changed: func(change kube.Change) {
					if s.scope.includes(change.Namespace) {
						s.send(ObjectEvent(config.Host, source, watched.GroupVersionKind(), change))
					}
				},
			})
		}
	}
	return s, nil
}

// Ready is closed once no further change can go unseen.
func (s *Sources) Ready() <-chan struct{} { return s.ready }

// Run watches and pings until ctx ends.
func (s *Sources) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	started := make(chan struct{}, len(s.watches))
	for _, w := range s.watches {
		inner, announce := w.Started, sync.OnceFunc(func() { started <- struct{}{} })
		w.Started = func(existing []json.RawMessage) {
			inner(existing)
			s.askForSweep()
			announce()
		}
		running.Go(func() { w.Run(ctx) })
	}
	for range s.watches {
		select {
		case <-started:
		case <-ctx.Done():
			return
		}
	}
	close(s.ready)
	for _, ping := range s.Pings {
		running.Go(func() { s.ping(ctx, ping) })
	}
}

func (s *Sources) ping(ctx context.Context, ping routes.Ping) {
	ticker := time.NewTicker(ping.Period)
	defer ticker.Stop()
	var missed <-chan struct{}
	if ping.Sweep && s.Manner == Sparing {
		missed = s.missed
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-missed:
		case <-ticker.C:
		}
		s.send(PingEvent(s.namespace, ping))
	}
}

func (s *Sources) askForSweep() {
	select {
	case s.missed <- struct{}{}:
	default:
	}
}

func (s *Sources) send(e event.Event) {
	if err := s.publish(context.Background(), e); err != nil {
		slog.Warn("dropped an event; the sweep will make up for it", "eventType", e.Type(), "subject", e.Subject(),
			"error", err)
	}
}

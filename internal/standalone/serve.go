// Package standalone runs every function in one process, fed by the relay.
package standalone

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/functions/webhook"
	"github.com/magos-serverless/magos/internal/standalone/relay"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Options say what the functions may touch.
type Options struct {
	Settings settings.Settings
	// Credentials returns what a ServiceAccount of the system namespace connects with.
	Credentials func(account string) (*rest.Config, error)
	// Sink, when set, gets the events that are meant for users.
	Sink host.Handler
	// Pings, when set, replaces routes.Pings.
	Pings []routes.Ping
	// Manner is the relay's.
	Manner relay.Manner
	// Intercept, when set, wraps what the relay calls for each function.
	Intercept func(name string, next host.Handler) host.Handler
}

// Server is all the functions, and the relay between them.
type Server struct {
	Relay *relay.Relay
	// Handlers are the functions that receive events, by name.
	Handlers map[string]host.Handler

	options Options
	sources *relay.Sources
	webhook http.Handler
}

// New builds the functions. Nothing runs yet.
func New(options Options) (*Server, error) {
	s := &Server{options: options, Handlers: map[string]host.Handler{}}
	targets := map[string]host.Handler{}
	for name, build := range handlers {
		env, err := s.Env(name)
		if err != nil {
			return nil, err
		}
		s.Handlers[name] = host.Observe(name, build(env))
		if targets[name] = s.Handlers[name]; options.Intercept != nil {
			targets[name] = options.Intercept(name, targets[name])
		}
	}
	s.Relay = relay.New(targets, options.Manner)

	env, err := s.Env(routes.Webhook)
	if err != nil {
		return nil, err
	}
	s.webhook = host.ObserveHTTP(routes.Webhook, webhook.New(env))

	config, err := s.credentials(routes.EventsAccount)
	if err != nil {
		return nil, err
	}
	if s.sources, err = relay.NewSources(config, options.Settings, s.Relay.Publish); err != nil {
		return nil, err
	}
	s.sources.Manner = options.Manner
	if options.Pings != nil {
		s.sources.Pings = options.Pings
	}
	return s, nil
}

// Env returns a function's surroundings.
func (s *Server) Env(name string) (host.Env, error) {
	config, err := s.credentials(routes.Account(name))
	if err != nil {
		return host.Env{}, err
	}
	client, err := kube.New(config)
	return host.Env{
		Client: client, Settings: s.options.Settings, Send: s.send, Sink: s.options.Sink, Now: time.Now,
	}, err
}

func (s *Server) credentials(account string) (*rest.Config, error) {
	config, err := s.options.Credentials(account)
	if err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.UserAgent = account
	return config, nil
}

// send exists because the relay is made after the functions.
func (s *Server) send(ctx context.Context, e event.Event) error { return s.Relay.Publish(ctx, e) }

// Ready is closed once the watches are open.
func (s *Server) Ready() <-chan struct{} { return s.sources.Ready() }

// Run serves webhooks on listener and handles events until ctx ends. It stops taking work first, and then
// finishes what it has taken, so a push that was acknowledged is not lost.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	var delivering, watching sync.WaitGroup
	delivery, stopDelivery := context.WithCancel(context.WithoutCancel(ctx))
	delivering.Go(func() { s.Relay.Run(delivery) })
	ctx, stopWatching := context.WithCancel(ctx)
	watching.Go(func() { s.sources.Run(ctx) })

	mux := http.NewServeMux()
	mux.Handle("/", s.webhook)
	mux.HandleFunc("GET /healthz", s.health)
	err := host.Serve(ctx, listener, mux)

	stopWatching()
	watching.Wait()
	stopDelivery()
	delivering.Wait()
	return err
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	select {
	case <-s.Ready():
		w.WriteHeader(http.StatusOK)
	default:
		http.Error(w, "not yet watching the API server", http.StatusServiceUnavailable)
	}
}

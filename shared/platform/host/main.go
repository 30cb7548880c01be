package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/cloudevents/sdk-go/v2/event"
	"knative.dev/pkg/network/handlers"

	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

// quietPeriod is short because Knative's sidecar has already drained when the signal arrives.
const quietPeriod = 500 * time.Millisecond

// Main is the whole main of a function that handles events. Without K_SINK, nobody listens to its own events.
func Main(name string, build func(Env) Handler) {
	discard := func(context.Context, event.Event) error { return nil }
	exit(run(name, discard, func(env Env) http.Handler { return Receive(name, build(env)) }))
}

// MainHTTP is the whole main of a function that answers plain requests. Without K_SINK, it can hand nothing on.
func MainHTTP(name string, build func(Env) http.Handler) {
	refuse := func(context.Context, event.Event) error {
		return errors.New("K_SINK is not set: set it to the Broker's URL")
	}
	exit(run(name, refuse, func(env Env) http.Handler { return ObserveHTTP(name, build(env)) }))
}

func exit(err error) {
	if err != nil {
		slog.Error("cannot serve", "error", err)
		os.Exit(1)
	}
}

func run(name string, withoutSink func(context.Context, event.Event) error, build func(Env) http.Handler) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := telemetry.Start(ctx, name); err != nil {
		return err
	}
	_, _ = memlimit.Set() // It follows the container's limit, where there is one.
	env := Env{Send: withoutSink, Now: time.Now}
	if sink := os.Getenv("K_SINK"); sink != "" {
		env.Send = SendTo(sink)
		env.Sink = env.Send
	}
	config, err := kube.LoadConfig("")
	if err != nil {
		return err
	}
	if err := egress.Adopt(config.Host); err != nil {
		return err
	}
	config.UserAgent = "magos-" + name
	if env.Client, err = kube.New(config); err != nil {
		return err
	}
	if env.Settings, err = settings.FromEnvironment(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp",
		net.JoinHostPort(os.Getenv("MAGOS_BIND_ADDRESS"), cmp.Or(os.Getenv("PORT"), "8080")))
	if err != nil {
		return err
	}
	slog.InfoContext(ctx, "listening", "function", name, "address", listener.Addr().String())
	return Serve(ctx, listener, build(env))
}

// Serve answers requests and the kubelet's probes until ctx ends. It then fails the probes, waits for a quiet
// moment, and lets the requests in hand finish. Telemetry is pushed before each answer is complete.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	drainer := &handlers.Drainer{
		QuietPeriod: quietPeriod, Inner: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handler.ServeHTTP(w, r)
			telemetry.Flush(r.Context())
		})}
	server := &http.Server{
		Handler: drainer, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drainer.Drain()
	return server.Shutdown(context.WithoutCancel(ctx))
}

package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/internal/standalone"
	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

func newServeCommand() *cobra.Command {
	var kubeconfig, address, metricsAddress string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run every function in one process, for a cluster without Knative",
		Long: `Run every function in one process, for a cluster without Knative. Several replicas may run at once.

Settings come from MAGOS_* variables. Outgoing CloudEvents go to $K_SINK, when that is set.
GET /healthz on the webhook address answers 200 once the watches are open.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := untilSignal(command)
			defer stop()
			return runServe(ctx, kubeconfig, address, metricsAddress)
		},
	}
	command.Flags().StringVar(&kubeconfig, "kubeconfig", "",
		"kubeconfig `FILE` (default $KUBECONFIG, ~/.kube/config or the pod's account)")
	command.Flags().StringVar(&address, "webhook-addr", "127.0.0.1:8080", "`HOST:PORT` to take webhooks on")
	metricsFlag(command, &metricsAddress)
	return command
}

func metricsFlag(command *cobra.Command, address *string) {
	command.Flags().StringVar(address, "metrics-addr", "", "`HOST:PORT` to serve Prometheus /metrics on (default none)")
}

// serveMetrics has a port of its own, because the webhook's faces the internet.
func serveMetrics(ctx context.Context, address string) (stop func(), _ error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--metrics-addr: %w", err)
	}
	slog.InfoContext(ctx, "serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	server := &http.Server{Handler: standalone.Metrics(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	return func() { _ = server.Close() }, nil
}

func runServe(ctx context.Context, kubeconfig, address, metricsAddress string) error {
	_, _ = memlimit.Set() // It follows the container's limit, where there is one.
	if err := telemetry.Start(ctx, "serve"); err != nil {
		return err
	}
	defer telemetry.Flush(context.WithoutCancel(ctx))
	stopMetrics, err := serveMetrics(ctx, metricsAddress)
	if err != nil {
		return err
	}
	defer stopMetrics()
	options, err := functionOptions()
	if err != nil {
		return err
	}
	config, err := kube.LoadConfig(kubeconfig)
	if err != nil {
		return err
	}
	if err := egress.Adopt(config.Host); err != nil {
		return err
	}
	options.Credentials = func(string) (*rest.Config, error) { return config, nil }
	server, err := standalone.New(options)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("--webhook-addr: %w", err)
	}
	slog.InfoContext(ctx, "listening", "address", listener.Addr().String())
	return server.Run(ctx, listener)
}

// functionOptions reads what serve and local mode both take from the environment.
func functionOptions() (options standalone.Options, err error) {
	if sink := os.Getenv("K_SINK"); sink != "" {
		options.Sink = host.SendTo(sink)
	}
	options.Settings, err = settings.FromEnvironment()
	return options, err
}

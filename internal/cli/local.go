package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/internal/local"
	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

func newLocalCommand() *cobra.Command {
	var dir, metricsAddress string
	command := &cobra.Command{
		Use:   "local",
		Short: "Run Kubernetes and the functions on this machine, without root or containers",
		Long: `Run Kubernetes and the functions on this machine, without root or containers, until SIGINT or SIGTERM.

Everything listens on loopback. When it is ready, DIR/local.json names the kubeconfig, the webhook URL and a link to
the console.
Runs are ordinary processes with your rights, so apply only code that you trust.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := untilSignal(command)
			defer stop()
			if err := telemetry.Start(ctx, "local"); err != nil {
				return err
			}
			stopMetrics, err := serveMetrics(ctx, metricsAddress)
			if err != nil {
				return err
			}
			defer stopMetrics()
			out := command.OutOrStdout()
			return withLocalMode(ctx, out, dir, func(cluster *local.Cluster) error {
				_, _ = fmt.Fprintf(out,
					"Ready. Ctrl-C stops it.\n  kubeconfig  %s\n  kubectl     %s\n  webhooks    "+
						"%s/hooks/<namespace>\n  console     %s\n",
					cluster.Kubeconfig, cluster.Kubectl, cluster.WebhookURL, cluster.ConsoleURL)
				return cluster.Wait(ctx)
			})
		},
	}
	command.Flags().StringVar(&dir, "dir", ".magos", "`DIR` that keeps the cluster's data across restarts")
	metricsFlag(command, &metricsAddress)
	return command
}

// newReaperCommand is the process that local mode leaves behind itself.
func newReaperCommand() *cobra.Command {
	return &cobra.Command{
		Use: "reaper", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return local.Reap(args[0]) },
	}
}

// withLocalMode starts local mode, calls use and stops it again. A signal while it starts is no failure.
func withLocalMode(ctx context.Context, out io.Writer, dir string, use func(*local.Cluster) error) error {
	cluster, err := startLocalMode(ctx, out, dir)
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	err = use(cluster)
	_, _ = fmt.Fprintln(out,
		"Stopping. A running engine first saves its state; a second Ctrl-C does not wait for that.")
	cluster.Stop()
	telemetry.Flush(context.WithoutCancel(ctx))
	return err
}

func startLocalMode(ctx context.Context, out io.Writer, dir string) (*local.Cluster, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	functions, err := functionOptions()
	if err != nil {
		return nil, err
	}
	if err := egress.Adopt(""); err != nil {
		return nil, err
	}
	functions.Settings.LocalRepositories = true
	if functions.Settings.ToolPackageDir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if functions.Settings.ToolDir == "" {
		functions.Settings.ToolDir, err = toolDirWithTofu(ctx, out, dir, functions.Settings.OpentofuMirrorURL)
	} else {
		functions.Settings.ToolDir, err = filepath.Abs(functions.Settings.ToolDir)
	}
	if err != nil {
		return nil, err
	}
	return local.Start(ctx, local.Options{
		Dir: dir, Progress: out, Functions: &functions, Reaper: []string{self, "reaper"},
		Programs: map[string][]string{runprotocol.Command: {self, "runner"}},
	})
}

// toolDirWithTofu gives runs what the runner image would: a tool folder with one OpenTofu in it.
func toolDirWithTofu(ctx context.Context, out io.Writer, dir, mirrorURL string) (string, error) {
	tofu := programs.Tofu
	tofu.Download = func(ctx context.Context, _ io.Writer, target string) error {
		path, err := engine.Locate(ctx, engine.Request{
			Engine: api.EngineOpenTofu, Version: tofu.Version, MirrorURL: mirrorURL, DownloadDir: filepath.Dir(target),
			Env: environ.OfProcess(),
		})
		if err != nil {
			return err
		}
		return programs.Link(path, target)
	}
	paths, err := programs.Ensure(ctx, out, tofu)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("create the data folder: %w", err)
	}
	toolDir, err := filepath.Abs(filepath.Join(dir, "engines"))
	if err != nil {
		return "", err
	}
	link := filepath.Join(toolDir, string(api.EngineOpenTofu), programs.TofuVersion, engine.Program(api.EngineOpenTofu))
	return toolDir, programs.Link(paths[programs.Tofu.Name], link)
}

package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/internal/local"
	"github.com/magos-serverless/magos/internal/local/demo"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

func newDemoCommand() *cobra.Command {
	var dir string
	var stay bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Start local mode and show a push, a rotation, an approval, a claim and a pull request",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			ctx, stop := untilSignal(command)
			defer stop()
			temporary := dir == ""
			if temporary {
				if dir, err = os.MkdirTemp("", "magos-demo-"); err != nil {
					return err
				}
			}
			if err := runDemo(ctx, command.OutOrStdout(), dir, stay); err != nil {
				return err
			}
			if temporary {
				err = os.RemoveAll(dir)
			}
			if err == nil && ctx.Err() != nil && !stay {
				return exitInterrupted
			}
			return err
		},
	}
	command.Flags().StringVar(&dir, "dir", "", "`DIR` that keeps the cluster's data (default: a temporary folder)")
	command.Flags().BoolVar(&stay, "stay", false, "stay up afterwards, until SIGINT or SIGTERM")
	return command
}

func runDemo(ctx context.Context, out io.Writer, dir string, stay bool) error {
	logs := filepath.Join(dir, "logs")
	if err := os.MkdirAll(logs, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	log, err := os.OpenFile(filepath.Join(logs, "functions.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	slog.SetDefault(telemetry.NewLogger(log, slog.LevelInfo))

	return withLocalMode(ctx, out, dir, func(cluster *local.Cluster) error {
		show, err := demo.Start(cluster, out)
		if err != nil {
			return err
		}
		defer show.Close()
		if err := show.Play(ctx); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w\nThe logs are in %s", err, logs)
		}
		entries, err := show.History(ctx)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		newPrinter(out).history(entries, false)
		if !stay {
			show.SuggestStaying()
			return nil
		}
		staying, leave := context.WithCancel(ctx)
		defer leave()
		go show.Stay(staying)
		return cluster.Wait(ctx)
	})
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/internal/runner"
)

// newRunnerCommand is what local mode starts in place of the runner image.
func newRunnerCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "runner",
		Hidden:             true,
		DisableFlagParsing: true,
		RunE:               func(_ *cobra.Command, args []string) error { return exitStatus(runner.Main(args)) },
	}
}

// Package cli holds the commands of magos.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

// exitStatus is the error of a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Exit statuses beyond 0 and 1. Scripts depend on them.
const (
	exitFailed      = exitStatus(2)
	exitWaiting     = exitStatus(3)
	exitTimedOut    = exitStatus(4)
	exitInterrupted = exitStatus(130)
)

// Main runs the command that args name, and returns the exit status.
func Main(args []string) int {
	root := newRootCommand()
	root.SetArgs(asPlugin(root, filepath.Base(os.Args[0]), args))
	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "magos:", explain.Printable(err.Error()))
		return 1
	}
	return 0
}

// asPlugin adapts to the names under which kubectl calls a plugin and its completion.
func asPlugin(root *cobra.Command, program string, args []string) []string {
	switch strings.TrimSuffix(program, ".exe") {
	case "kubectl-magos":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl magos"}
	case "kubectl_complete-magos":
		return append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	return args
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "magos",
		Short:         "Magos Serverless keeps Terraform and OpenTofu Workspaces applied, with no resident controller",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error { return runsOn(runtime.GOOS, command) }
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
	})
	addGroup(root, "Look", newListCommand(), newWhyCommand(), newPlanCommand(), newLogsCommand(), newRunsCommand(),
		newApprovalsCommand(), newOutputsCommand(), newVariablesCommand(), newSecretsCommand(), newStateCommand(),
		newInventoryCommand(), newDriftCommand(),
		newHistoryCommand(), newPreviewsCommand(), newOperationsCommand(), newConsoleCommand())
	addGroup(root, "Act", newApproveCommand(), newRejectCommand(), newReconcileCommand(), newSuspendCommand(),
		newResumeCommand(), newImportCommand(), newFreezeCommand(), newUnfreezeCommand(), newOverrideFreezeCommand(),
		newWithdrawCommand(), newDestroyCommand(), newForgetCommand())
	addGroup(root, "Recover", newUnlockCommand(), newRestoreStateCommand(), newAcceptStateCommand(),
		newBackupCommand())
	addGroup(root, "Set up", newCheckCommand(), newWebhookCommand(), newTestNotifierCommand(), newPolicyCommand())
	root.AddCommand(
		newDemoCommand(),
		newLocalCommand(),
		newServeCommand(),
		newRenderCommand(),
		newDiscoverCommand(),
		newRunnerCommand(),
		newReaperCommand(),
		newToolsCommand(),
		newVersionCommand(),
	)
	return root
}

// untilSignal returns a context that the first SIGINT or SIGTERM ends. A second one ends the process.
func untilSignal(command *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

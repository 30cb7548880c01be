package cli

import (
	"context"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// requestCommand completes a command that asks for a run.
func requestCommand(
	command *cobra.Command, done string,
	request func(ctx context.Context, s *session, name string) (*api.Workspace, error),
) *cobra.Command {
	var waiting waitFlags
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		ws, err := request(ctx, s, args[0])
		if err != nil {
			return err
		}
		return waiting.followRequest(ctx, s, ws, done)
	}).withWorkspace()
	waiting.addTo(command)
	return command
}

func (f *waitFlags) followRequest(ctx context.Context, s *session, ws *api.Workspace, done string) error {
	s.say(plain, "Asked %s/%s %s.", ws.Namespace, ws.Name, done)
	return f.follow(ctx, s, ws, operate.Following{
		Number: operate.NextRun(ws), Successors: true, Phases: operate.Phases,
	})
}

func newUnlockCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "unlock NAME --lock ID", Short: "Release the state lock that stopped the last run, and run again",
		Long: "Release the state lock that stopped the last run, and run again.\n\nFirst make sure that its holder " +
			"has ended: two engines at work on one state can corrupt it.",
	}
	lock := command.Flags().String("lock", "", "the lock's `ID`, as magos why gives it")
	return requestCommand(command, "to release the lock and run",
		func(ctx context.Context, s *session, name string) (*api.Workspace, error) {
			return s.Unlock(ctx, s.namespace, name, *lock)
		})
}

const holdFlagUsage = "`ID` of the run that raised the hold, as magos why gives it"

func newRestoreStateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "restore-state NAME --run ID", Short: "Push a rescued state to the backend, and run again",
	}
	run := command.Flags().String("run", "", holdFlagUsage)
	return requestCommand(command, "to restore the rescued state and run",
		func(ctx context.Context, s *session, name string) (*api.Workspace, error) {
			return s.RestoreState(ctx, s.namespace, name, *run)
		})
}

func newAcceptStateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "accept-state NAME --run ID", Short: "Lift a hold, and take the backend's state as it is",
	}
	run := command.Flags().String("run", "", holdFlagUsage)
	return requestCommand(command, "to accept the backend's state and plan",
		func(ctx context.Context, s *session, name string) (*api.Workspace, error) {
			return s.AcceptState(ctx, s.namespace, name, *run)
		})
}

func newSuspendCommand() *cobra.Command {
	return suspension(&cobra.Command{Use: "suspend (NAME | -l LABELS | --project P)",
		Short: "Start nothing new; a running Job finishes"}, true,
		"Suspended")
}

func newResumeCommand() *cobra.Command {
	return suspension(&cobra.Command{Use: "resume (NAME | -l LABELS | --project P)",
		Short: "Let a suspended Workspace run again"}, false,
		"Resumed")
}

func suspension(command *cobra.Command, suspend bool, done string) *cobra.Command {
	var chosen selection
	command.Args = cobra.MaximumNArgs(1)
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		return chosen.each(ctx, s, args, func(ws *api.Workspace) error {
			if notice := explain.OnResume(ws); notice != "" && !suspend {
				s.say(yellow, "%s", notice)
			}
			_, err := s.Suspend(ctx, ws.Namespace, ws.Name, suspend)
			if err == nil {
				s.say(plain, "%s %s/%s.", done, ws.Namespace, ws.Name)
			}
			return err
		})
	}).withWorkspace().withAllNamespaces()
	chosen.addTo(command)
	return command
}

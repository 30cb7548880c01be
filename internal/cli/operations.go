package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func addresses(given ...string) (all []api.Address) {
	for _, address := range given {
		all = append(all, api.Address(strings.TrimSpace(address)))
	}
	return all
}

// ask creates an Operation and, with --wait, follows it until it ends or its plan waits.
func (f *waitFlags) ask(
	ctx context.Context, s *session, ws *api.Workspace, spec api.OperationSpec, state []byte,
) error {
	operation, isRepeat, err := s.Ask(ctx, ws, spec, state)
	if err != nil {
		return err
	}
	asked := "Asked"
	if isRepeat {
		asked = "You have already asked"
	}
	s.say(plain, "%s %s/%s for %s, as Operation %s.", asked, ws.Namespace, ws.Name, explain.Line(spec.String()),
		operation.Name)
	if ws.Spec.Suspend {
		s.say(yellow, "It starts when the Workspace is resumed, before any other run.")
	}
	if !f.wait {
		s.say(plain, "It will wait for approval: magos approve %s -n %s", ws.Name, ws.Namespace)
		return nil
	}
	err = f.limited(ctx, s, ws, func(ctx context.Context) error {
		if err := s.AwaitTurn(ctx, operation, s.note); err != nil {
			return err
		}
		if status := operation.Status; status.RunID == "" && status.Result != "" {
			s.say(red, "%s", explain.Line(status.Message))
			return exitFailed
		} else if status.RunID == "" {
			return exitWaiting
		}
		return s.follow(ctx, ws, operate.Following{
			Number: names.RunNumber(operation.Status.RunID), Phases: operate.Phases,
		})
	})
	if errors.Is(err, exitWaiting) {
		if now, _ := s.Workspace(ctx, ws.Namespace, ws.Name); now != nil && now.Status.AwaitingApproval != nil {
			s.say(plain, "")
			return cmp.Or(s.showWaiting(ctx, now), err)
		}
	}
	return err
}

// operationCommand completes a command whose arguments, after the Workspace's name, describe one Operation.
func operationCommand(
	command *cobra.Command, describe func(context.Context, *session, *api.Workspace, []string) (api.OperationSpec,
		[]byte, error),
) *cobra.Command {
	var waiting waitFlags
	s := onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		spec, state, err := describe(ctx, s, ws, command.Flags().Args()[1:])
		if err != nil {
			return err
		}
		return waiting.ask(ctx, s, ws, spec, state)
	})
	if workspaces := command.ValidArgsFunction; strings.Contains(command.Use, "ADDRESS") || command.Name() == "mv" {
		command.ValidArgsFunction = func(c *cobra.Command, args []string, start string) (
			[]string, cobra.ShellCompDirective,
		) {
			if len(args) == 1 || (len(args) > 1 && strings.HasSuffix(command.Use, "...")) {
				return s.completeAddress(c, args, start)
			}
			return workspaces(c, args, start)
		}
	}
	waiting.addTo(command)
	return command
}

// completeAddress suggests resources of the Workspace that the first argument names. A shell has no place for an error.
func (s *session) completeAddress(
	command *cobra.Command, args []string, start string,
) (found []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 && s.connect() == nil {
		if ws, err := s.Workspace(command.Context(), s.namespace, args[0]); err == nil {
			found, _ = s.Addresses(command.Context(), ws)
		}
	}
	return slices.DeleteFunc(found, func(address string) bool {
		return !strings.HasPrefix(address, start) || explain.Line(address) != address
	}), cobra.ShellCompDirectiveNoFileComp
}

func newImportCommand() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use: "import NAME ADDRESS ID", Short: "Adopt an existing object as a resource that the module declares",
		Example: "  magos import network aws_vpc.main vpc-0a1b2c3d --wait", Args: cobra.ExactArgs(3),
	}, func(_ context.Context, _ *session, _ *api.Workspace, args []string) (api.OperationSpec, []byte, error) {
		return api.OperationSpec{Type: api.OperationImport, Addresses: addresses(args[0]), ImportID: args[1]}, nil, nil
	})
}

func newStateMoveCommand() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use: "mv NAME FROM TO", Short: "Give a resource or a module another address", Args: cobra.ExactArgs(3),
	}, func(_ context.Context, _ *session, _ *api.Workspace, args []string) (api.OperationSpec, []byte, error) {
		return api.OperationSpec{Type: api.OperationMove, Addresses: addresses(args[0]), To: addresses(args[1])[0]},
			nil, nil
	})
}

func newStateRemoveCommand() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use: "rm NAME ADDRESS...", Short: "Forget resources, and leave them standing", Args: cobra.MinimumNArgs(2),
	}, func(_ context.Context, _ *session, _ *api.Workspace, args []string) (api.OperationSpec, []byte, error) {
		return api.OperationSpec{Type: api.OperationRemove, Addresses: addresses(args...)}, nil, nil
	})
}

func newStatePushCommand() *cobra.Command {
	return operationCommand(&cobra.Command{
		Use: "push NAME FILE", Short: "Replace the state by a file, or with - by the standard input",
		Args: cobra.ExactArgs(2),
	}, func(_ context.Context, s *session, _ *api.Workspace, args []string) (api.OperationSpec, []byte, error) {
		state, err := readStateFile(args[0], s.command.InOrStdin())
		return api.OperationSpec{Type: api.OperationPush}, state, err
	})
}

// readStateFile takes the byte order marks that an editor or a shell's redirection may have added.
func readStateFile(name string, in io.Reader) ([]byte, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	text := transform.NewReader(io.LimitReader(in, artifact.MaxContent+1), unicode.BOMOverride(transform.Nop))
	state, err := io.ReadAll(text)
	if err == nil && !statefile.IsEncrypted(state) {
		_, err = statefile.Version4(state)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return state, nil
}

func newStateRollbackCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "rollback NAME [--version VERSION]", Short: "Go back to the state from before an edit, or to a version",
	}
	version := command.Flags().String("version", "",
		"a `VERSION` from magos state versions (default: the state from before the latest edit)")
	return operationCommand(command,
		func(ctx context.Context, s *session, ws *api.Workspace, _ []string) (api.OperationSpec, []byte, error) {
			spec, err := s.RollbackTo(ctx, ws, *version)
			return spec, nil, err
		})
}

func newOperationsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "operations [NAME]", Short: "List the Operations, and what became of them", Args: cobra.MaximumNArgs(1),
	}
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		all, err := s.Operations(ctx, s.namespace, append(args, "")[0])
		if err != nil {
			return err
		}
		var rows []row
		for _, o := range all {
			rows = append(rows, row{stateColours[explain.StateOfSummary(&o.Status.Summary)], s.columns(
				o.Namespace, o.Name, o.Spec.Workspace, fmt.Sprintf("%.60s", o.Describe()), o.Spec.RequestedBy,
				o.Status.RunID,
				o.Status.Reason, ago(o.CreationTimestamp))})
		}
		return s.show(append([]api.Operation{}, all...), func() {
			s.table(s.columns("NAMESPACE", "NAME", "WORKSPACE", "WHAT", "BY", "RUN", "REASON", "ASKED"), rows)
		})
	}).withWorkspace().withOutput().withAllNamespaces()
	return command
}

func newWithdrawCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "withdraw OPERATION", Short: "Take back an Operation that has not begun to apply",
		Example: "  magos withdraw app-replace-3f9a1c20", Args: cobra.ExactArgs(1),
	}
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		operation, err := s.Withdraw(ctx, s.namespace, args[0])
		switch {
		case err != nil:
			return err
		case operation == nil:
			return fmt.Errorf("%s has no Operation %s: magos operations lists them", s.scope(), args[0])
		}
		s.say(plain, "Withdrew Operation %s of %s/%s. It changes nothing.", operation.Name, operation.Namespace,
			operation.Spec.Workspace)
		return nil
	})
	return command
}

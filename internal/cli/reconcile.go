package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

type reconcileFlags struct {
	waitFlags
	selection
	replace, targets []string
	refreshOnly      bool
}

func newReconcileCommand() *cobra.Command {
	var flags reconcileFlags
	command := &cobra.Command{
		Use: "reconcile (NAME | -l LABELS | --project P)", Short: "Start a fresh run, in place of any plan that waits",
		Example: "  magos reconcile network --wait\n  magos reconcile app --replace 'aws_instance.web[0]'\n" +
			"  magos reconcile --project platform",
		Args: cobra.MaximumNArgs(1),
	}
	s := onCluster(command, func(ctx context.Context, s *session, args []string) error {
		if flags.wait && len(args) == 0 {
			return errors.New("--wait follows one Workspace: name it, or watch many with magos list --watch")
		}
		return flags.each(ctx, s, args, func(ws *api.Workspace) error { return flags.reconcile(ctx, s, ws) })
	}).withWorkspace().withAllNamespaces()
	flags.waitFlags.addTo(command)
	flags.selection.addTo(command)
	command.Flags().StringArrayVar(&flags.replace, "replace", nil, "replace the instance at `ADDRESS`; may be repeated")
	command.Flags().StringArrayVar(&flags.targets, "target", nil,
		"plan only `ADDRESS` and what it needs; may be repeated")
	command.Flags().BoolVar(&flags.refreshOnly, "refresh-only", false, "only bring the state in line with what exists")
	for _, flag := range []string{"replace", "target"} {
		_ = command.RegisterFlagCompletionFunc(flag, s.completeAddress) // The flag exists.
	}
	command.MarkFlagsMutuallyExclusive("replace", "refresh-only")
	return command
}

func (f *reconcileFlags) reconcile(ctx context.Context, s *session, ws *api.Workspace) error {
	targets := addresses(f.targets...)
	switch {
	case f.replace != nil:
		return f.ask(ctx, s, ws,
			api.OperationSpec{Type: api.OperationReplace, Addresses: addresses(f.replace...), Targets: targets}, nil)
	case f.refreshOnly:
		return f.ask(ctx, s, ws, api.OperationSpec{Type: api.OperationRefresh, Targets: targets}, nil)
	case targets != nil:
		return f.ask(ctx, s, ws, api.OperationSpec{Type: api.OperationTarget, Addresses: targets}, nil)
	}
	ws, err := s.Reconcile(ctx, ws.Namespace, ws.Name)
	if err != nil {
		return err
	}
	return f.followRequest(ctx, s, ws, "for a fresh run")
}

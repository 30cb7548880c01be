package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/statevault"
)

func newStateKeptCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "kept [ID]",
		Short: "List the states that were kept when their namespace or Secret was deleted, or print one",
		Args:  cobra.MaximumNArgs(1),
	}
	system := systemNamespaceFlag(command)
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		vault := statevault.Vault{Client: s.Client, Namespace: *system}
		lost, err := vault.Lost(ctx, s.namespace)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			var rows []row
			for _, kept := range lost {
				cells := s.columns(kept.Namespace, kept.Suffix, kept.ID, kept.Time.Format(time.RFC3339))
				rows = append(rows, row{cells: cells})
			}
			return s.show(lost, func() { s.table(s.columns("NAMESPACE", "STATE", "ID", "KEPT"), rows) })
		}
		at := slices.IndexFunc(lost, func(kept *statevault.Copy) bool { return kept.ID == args[0] })
		if at < 0 {
			return fmt.Errorf("no state of %s is kept as %s", s.scope(), args[0])
		}
		raw, _, err := vault.Read(ctx, lost[at])
		if err != nil {
			return err
		}
		return s.raw(raw)
	}).withOutput().withAllNamespaces()
	return command
}

func newStateRestoreCommand() *cobra.Command {
	command := &cobra.Command{Use: "restore NAME", Short: "Put a Workspace's kept state back, and run again"}
	system := systemNamespaceFlag(command)
	return requestCommand(command, "for a fresh run, with its state restored",
		func(ctx context.Context, s *session, name string) (*api.Workspace, error) {
			ws, err := s.Workspace(ctx, s.namespace, name)
			if err != nil {
				return nil, err
			}
			store := s.StoreOf(ws)
			if err := (statevault.Vault{Client: s.Client, Namespace: *system}).Restore(ctx, store); err != nil {
				return nil, err
			}
			// A Workspace that saw its state go is on hold.
			if hold := ws.Status.Recovery.Hold; hold != nil && hold.Rescued == nil {
				ws, err = s.AcceptState(ctx, s.namespace, name, hold.RunID)
			} else {
				ws, err = s.Reconcile(ctx, s.namespace, name)
			}
			if err != nil {
				return nil, fmt.Errorf("the state was restored, but no run was started: %w", err)
			}
			return ws, nil
		})
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

func newBackupCommand() *cobra.Command {
	command := &cobra.Command{Use: "backup", Short: "Save Workspaces and their states to a file, or restore them"}
	command.AddCommand(newBackupCreateCommand(), newBackupRestoreCommand())
	return command
}

func newBackupCreateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "create FILE", Args: cobra.ExactArgs(1),
		Short: "Write a namespace's objects, Secrets and states to a new file, unencrypted",
	}
	system := systemNamespaceFlag(command)
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		backup, err := s.Backup(ctx, s.namespace, *system)
		if err != nil {
			return err
		}
		list := unstructured.UnstructuredList{
			Object: map[string]any{"apiVersion": "v1", "kind": "List"}, Items: backup.Objects,
		}
		content, err := list.MarshalJSON()
		if err != nil {
			return err
		}
		file, err := os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return fmt.Errorf("%w: name a new file, in a folder that you may write to", err)
		}
		_, err = file.Write(content)
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			return errors.Join(err, os.Remove(args[0]))
		}
		for _, warning := range backup.Warnings {
			s.say(yellow, "%s", warning)
		}
		s.say(green, "Wrote %d objects to %s. It holds secrets, so encrypt it.", len(backup.Objects), args[0])
		return nil
	}).withAllNamespaces()
	return command
}

func newBackupRestoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "restore FILE", Args: cobra.ExactArgs(1),
		Short: "Create a backup's objects. It replaces nothing, and a first plan with changes waits for approval.",
	}
	system := systemNamespaceFlag(command)
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		if command.Flags().Changed("namespace") {
			return errors.New("a backup is restored whole, into its own namespaces: leave out --namespace")
		}
		content, err := readText(args[0])
		if err != nil {
			return err
		}
		var list unstructured.UnstructuredList
		// The decoder's error would quote the file, which holds secrets.
		if list.UnmarshalJSON(content) != nil || len(list.Items) == 0 {
			return fmt.Errorf("%s is cut short, still encrypted, or not from magos backup create", args[0])
		}
		done, err := s.Restore(ctx, list.Items, *system)
		for _, name := range done.Existing {
			s.say(yellow, "The %s exists, and was left as it is.", explain.Line(name))
		}
		if err != nil {
			return err
		}
		s.say(green, "Restored %d objects. Each Workspace plans, and magos approvals -A lists those with changes.",
			done.Created)
		return nil
	})
	return command
}

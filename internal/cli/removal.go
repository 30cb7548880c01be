package cli

import (
	"context"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func newDestroyCommand() *cobra.Command {
	return requestCommand(&cobra.Command{
		Use: "destroy NAME", Short: "Plan the destruction of a root that was removed from git",
		Long: "Plan the destruction of a root that was removed from git.\n\nThe plan is made from the last applied " +
			"commit, and always waits for approval. Once it has been applied, the Workspace goes.",
	}, "to plan its destruction, which will wait for approval",
		func(ctx context.Context, s *session, name string) (*api.Workspace, error) {
			return s.Destroy(ctx, s.namespace, name)
		})
}

func newForgetCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "forget NAME", Short: "Let a root that was removed from git go, and keep its infrastructure",
		Long: "Let a root that was removed from git go, and keep its infrastructure.\n\nThe Workspace is deleted, " +
			"its state is kept, and the history records who decided so.",
	}
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		ws, err := s.Forget(ctx, s.namespace, args[0])
		if err == nil {
			s.say(plain, "Let %s/%s go. Its infrastructure and its state are kept.", ws.Namespace, ws.Name)
		}
		return err
	}).withWorkspace()
	return command
}

package cli

import (
	"context"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/functions/console"
	"github.com/magos-serverless/magos/shared/platform/host"
)

func newConsoleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "console",
		Short: "Serve the web console on loopback, with your kubeconfig's rights",
		Long: "Serve the web console on loopback, with your kubeconfig's rights, " +
			"until SIGINT or SIGTERM.\n\nIt prints a link that works once, and another whenever that has been used.",
		Args: cobra.NoArgs,
	}
	port := command.Flags().Uint16("port", 0, "port on 127.0.0.1 (default: a free one)")
	onCluster(command, func(ctx context.Context, s *session, _ []string) error {
		user, err := s.User(ctx)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
		if err != nil {
			return fmt.Errorf("--port: %w", err)
		}
		pages := console.NewLoopback(s.config, listener.Addr(), s.namespace, console.LinkKeeper{
			Place: "in the terminal that runs magos console",
			Keep:  func(link string) { s.say(plain, "That link has been used. For another browser: %s", link) },
		})
		s.say(plain, "The console acts as %s until Ctrl-C. Open: %s", user, pages.Link())
		return host.Serve(ctx, listener, pages)
	})
	return command
}

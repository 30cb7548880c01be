package local

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/magos-serverless/magos/functions/console"
	"github.com/magos-serverless/magos/internal/local/controlplane"
)

// startConsole serves the console as the kubeconfig's user. local.json always holds the link that works now.
func (c *Cluster) startConsole(context.Context) error {
	listener, err := controlplane.Listen(c.path("control-plane", "console-port"))
	if err != nil {
		return err
	}
	keep := func(link string) {
		info := c.Info
		info.ConsoleURL = link
		if err := c.writeInfo(info); err != nil {
			slog.Warn("cannot note the console's new link", "error", err)
		}
	}
	c.Console = console.NewLoopback(c.Plane.Admin, listener.Addr(), "default",
		console.LinkKeeper{Place: "consoleURL in the file " + c.path("local.json"), Keep: keep})
	c.ConsoleURL = c.Console.Link()
	server := &http.Server{Handler: c.Console, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	c.stops = append(c.stops, func() { _ = server.Close() })
	return nil
}

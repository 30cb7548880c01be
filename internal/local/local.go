// Package local runs the whole product on one machine: a control plane, a stand-in for the kubelet, and the functions.
package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/config"
	"github.com/magos-serverless/magos/functions/console"
	"github.com/magos-serverless/magos/internal/local/controlplane"
	"github.com/magos-serverless/magos/internal/local/filelock"
	"github.com/magos-serverless/magos/internal/local/podrunner"
	"github.com/magos-serverless/magos/internal/local/process"
	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/standalone"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Options say what to run, and where.
type Options struct {
	// Dir keeps everything across restarts.
	Dir string
	// Progress is told what is being installed and started.
	Progress io.Writer
	// Programs is podrunner.Options.Programs. With none, no kubelet runs.
	Programs map[string][]string
	// Reaper is a program that calls Reap with its one further argument. With none, a crash leaves provisioners.
	Reaper []string
	// Functions configures the functions, whose Credentials are filled in here. With nil, none run.
	Functions *standalone.Options
	// Configure, when set, may change the credentials that an account's functions are given.
	Configure func(account string, config *rest.Config)
	// Disposable is for a cluster that is thrown away: it syncs no data to disk, and gives pods little time to stop.
	Disposable bool
	// APIServerFlags are added to the API server's own.
	APIServerFlags []string
}

// Info is the content of local.json.
type Info struct {
	Kubeconfig string `json:"kubeconfig"`
	WebhookURL string `json:"webhookURL"`
	// ConsoleURL is a link that works once. Cluster.Console has the next.
	ConsoleURL string `json:"consoleURL"`
}

// Cluster is local mode, running.
type Cluster struct {
	Info
	// Dir is Options.Dir as a real, absolute path.
	Dir string
	// Kubectl is the path of a kubectl that fits.
	Kubectl string
	Plane   *controlplane.Plane
	Kubelet *podrunner.Kubelet
	Server  *standalone.Server
	Console *console.Loopback

	options Options
	stops   []func()
	stopped sync.Once
	served  chan error
}

// Start returns once the cluster takes Workspaces and local.json is written.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	c := &Cluster{options: options, served: make(chan error, 1)}
	for _, step := range []func(context.Context) error{
		c.lock, c.startReaper, c.startPlane, c.awaitPolicies, c.startKubelet, c.startFunctions, c.startConsole,
		c.announce,
	} {
		if err := step(ctx); err != nil {
			c.Stop()
			return nil, err
		}
	}
	return c, nil
}

// Wait returns nil when ctx ends, or the failure of a part of the cluster.
func (c *Cluster) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-c.Plane.Failed():
		return err
	case err := <-c.served:
		return fmt.Errorf("serve webhooks: %w", err)
	}
}

// Stop undoes Start in reverse, so a running engine can still save its state.
func (c *Cluster) Stop() {
	c.stopped.Do(func() {
		for _, stop := range slices.Backward(c.stops) {
			stop()
		}
	})
}

func (c *Cluster) path(elements ...string) string {
	return filepath.Join(append([]string{c.Dir}, elements...)...)
}

func (c *Cluster) lock(context.Context) (err error) {
	if err = os.MkdirAll(c.options.Dir, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	if c.Dir, err = filepath.Abs(c.options.Dir); err != nil {
		return err
	}
	if c.Dir, err = filepath.EvalSymlinks(c.Dir); err != nil {
		return err
	}
	release, err := filelock.Try(c.path("local.lock"))
	if errors.Is(err, filelock.ErrHeld) {
		return fmt.Errorf("another magos process is using %s: stop it, or choose another --dir", c.Dir)
	} else if err != nil {
		return err
	}
	c.stops = append(c.stops, release)
	// A power cut leaves the file behind, and scripts take it to mean ready.
	return os.RemoveAll(c.path("local.json"))
}

func (c *Cluster) startReaper(context.Context) error {
	if c.options.Reaper == nil {
		return nil
	}
	stop, err := process.StartReaper(append(slices.Clone(c.options.Reaper), c.path("local.json")))
	if err == nil {
		c.stops = append(c.stops, stop)
	}
	return err
}

// Reap waits for local mode to end, however it does, and then ends what it started and withdraws local.json.
func Reap(infoFile string) error {
	process.Reap(os.Stdin)
	if err := os.Remove(infoFile); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func (c *Cluster) startPlane(ctx context.Context) error {
	paths, err := programs.Ensure(ctx, c.options.Progress, programs.APIServer, programs.ControllerManager,
		programs.Kubectl)
	if err != nil {
		return err
	}
	c.Kubectl = paths[programs.Kubectl.Name]
	manifests, err := config.Manifests()
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(c.options.Progress, "Starting Kubernetes on loopback")
	c.Plane, err = controlplane.Start(ctx, controlplane.Options{
		Dir: c.path("control-plane"), LogDir: c.path("logs"), Manifests: manifests, Disposable: c.options.Disposable,
		APIServer: paths[programs.APIServer.Name], ControllerManager: paths[programs.ControllerManager.Name],
		APIServerFlags: c.options.APIServerFlags,
	})
	if err != nil {
		return err
	}
	c.stops = append(c.stops, c.Plane.Stop)
	c.Kubeconfig = c.path("kubeconfig")
	return kube.WriteConfig(c.Kubeconfig, c.Plane.Admin, "default")
}

func (c *Cluster) startKubelet(ctx context.Context) (err error) {
	if c.options.Programs == nil {
		return nil
	}
	options := podrunner.Options{
		Admin: c.Plane.Admin, Dir: c.path("pod-volumes"), LogDir: c.path("logs", "pods"), Programs: c.options.Programs,
	}
	if c.options.Disposable {
		options.StopGrace = time.Second
	}
	if options.TLS, err = c.Plane.KubeletTLS(); err != nil {
		return err
	}
	if c.Kubelet, err = podrunner.Start(ctx, options); err != nil {
		return err
	}
	c.stops = append(c.stops, c.Kubelet.Stop)
	return nil
}

func (c *Cluster) startFunctions(ctx context.Context) (err error) {
	if c.options.Functions == nil {
		return nil
	}
	options := *c.options.Functions
	options.Credentials = func(account string) (*rest.Config, error) {
		credentials, err := c.Plane.ConfigForAccount(settings.InstallNamespace, account)
		if err == nil && c.options.Configure != nil {
			c.options.Configure(account, credentials)
		}
		return credentials, err
	}
	if c.Server, err = standalone.New(options); err != nil {
		return err
	}
	listener, err := controlplane.Listen(c.path("control-plane", "webhook-port"))
	if err != nil {
		return err
	}
	c.WebhookURL = "http://" + listener.Addr().String()

	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { c.served <- c.Server.Run(serving, listener) })
	c.stops = append(c.stops, running.Wait, stop)
	select {
	case <-c.Server.Ready():
		return nil
	case err := <-c.Plane.Failed():
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Cluster) announce(context.Context) error {
	c.stops = append(c.stops, func() { _ = os.Remove(c.path("local.json")) })
	return c.writeInfo(c.Info)
}

func (c *Cluster) writeInfo(info Info) error {
	content, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	path := c.path("local.json")
	if err := os.WriteFile(path+".new", append(content, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

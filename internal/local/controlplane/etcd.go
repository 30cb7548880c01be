package controlplane

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/server/v3/embed"
)

// maxSocketPath is what macOS allows. Linux allows four bytes more.
const maxSocketPath = 103

// startEtcd listens on a socket in a private folder, so other users of the machine cannot read it. That costs less CPU
// than TLS. The folder is a temporary one, because a socket's path must be short.
func (p *Plane) startEtcd(ctx context.Context) (err error) {
	if p.socketDir, err = os.MkdirTemp("", "magos-etcd-"); err != nil {
		return fmt.Errorf("make a folder for etcd's socket: %w", err)
	}
	if len(p.etcdSocket()) > maxSocketPath {
		return fmt.Errorf("the path of etcd's socket, %s, is over %d bytes: set TMPDIR to a folder with a shorter path",
			p.etcdSocket(), maxSocketPath)
	}
	config := embed.NewConfig()
	config.Dir = p.file("etcd")
	config.ListenPeerUrls = nil
	config.ListenClientUrls = []url.URL{{Scheme: "unix", Path: p.etcdSocket()}}
	config.AdvertiseClientUrls = []url.URL{{Scheme: "http", Host: loopback + ":0"}} // Required, and never dialled.
	config.EnableGRPCGateway = false
	config.UnsafeNoFsync = p.options.Disposable
	config.LogLevel, config.LogOutputs = "error", []string{p.logFile("etcd")}

	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return fmt.Errorf("start etcd: %w", err)
	}
	p.etcd = etcd
	select {
	case <-etcd.Server.ReadyNotify():
		return nil
	case err := <-etcd.Err():
		return fmt.Errorf("start etcd: %w", err)
	case <-ctx.Done():
		return fmt.Errorf("start etcd: %w", ctx.Err())
	}
}

func (p *Plane) etcdSocket() string { return filepath.Join(p.socketDir, "socket") }

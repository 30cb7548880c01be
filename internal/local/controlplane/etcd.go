package controlplane

import (
	"context"
	"fmt"
	"net/url"

	"go.etcd.io/etcd/server/v3/embed"
)

// startEtcd serves only those who hold a certificate, so other users of the machine cannot read it.
func (p *Plane) startEtcd(ctx context.Context) error {
	config := embed.NewConfig()
	config.Dir = p.file("etcd")
	config.ListenPeerUrls = nil
	config.ListenClientUrls = []url.URL{{Scheme: "https", Host: loopback + ":0"}}
	config.AdvertiseClientUrls = config.ListenClientUrls
	config.ClientTLSInfo.CertFile, config.ClientTLSInfo.KeyFile = p.file(serverFile), p.file(serverFile)
	config.ClientTLSInfo.TrustedCAFile, config.ClientTLSInfo.ClientCertAuth = p.file(rootsFile), true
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

// Package controlplane runs a real Kubernetes control plane on loopback: embedded etcd, kube-apiserver and
// kube-controller-manager.
package controlplane

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"go.etcd.io/etcd/server/v3/embed"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 4 * time.Minute

	rootsFile  = "ca.crt"
	serverFile = "server.pem"
)

// Options say what to run, and where.
type Options struct {
	// Dir keeps the data and keys across restarts.
	Dir string
	// LogDir gets one file for each program.
	LogDir string
	// APIServer and ControllerManager are the programs' paths.
	APIServer, ControllerManager string
	// APIServerFlags are added to the API server's own.
	APIServerFlags []string
	// Manifests are YAML files to apply at each start, in order.
	Manifests [][]byte
	// Disposable gives up the data's safety in a power cut for speed.
	Disposable bool
}

// Plane is a running control plane.
type Plane struct {
	// Admin and Client may do anything.
	Admin  *rest.Config
	Client *kube.REST

	options                      Options
	authority                    *authority
	port                         int
	etcd                         *embed.Etcd
	socketDir                    string
	apiServer, controllerManager *program
	failed                       chan error
}

// Start returns once the manifests are applied and the controllers work.
func Start(ctx context.Context, options Options) (*Plane, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	p := &Plane{options: options, failed: make(chan error, 1)}
	// The controllers come last, since the garbage collector looks for new kinds only twice a minute.
	for _, step := range []func(context.Context) error{
		p.prepare, p.startEtcd, p.startOnFreePort, p.install, p.startControllers,
	} {
		if err := step(ctx); err != nil {
			p.Stop()
			return nil, err
		}
	}
	return p, nil
}

// Stop ends everything. Only etcd holds data, so the others need no notice.
func (p *Plane) Stop() {
	p.controllerManager.kill()
	p.apiServer.kill()
	if p.etcd != nil {
		p.etcd.Close()
	}
	_ = os.RemoveAll(p.socketDir)
}

// Failed reports a program that ended by itself.
func (p *Plane) Failed() <-chan error { return p.failed }

// RestartAPIServer kills the API server and starts it again at the same address.
func (p *Plane) RestartAPIServer(ctx context.Context) error {
	p.apiServer.kill()
	return p.startAPIServer(ctx)
}

// ConfigFor returns credentials that the API server takes for this user.
func (p *Plane) ConfigFor(user string, groups ...string) (*rest.Config, error) {
	pair, err := p.authority.issue(user, groups...)
	if err != nil {
		return nil, fmt.Errorf("issue a certificate for %s: %w", user, err)
	}
	return &rest.Config{
		Host:            "https://" + net.JoinHostPort(loopback, strconv.Itoa(p.port)),
		TLSClientConfig: rest.TLSClientConfig{CAData: p.authority.pem, CertData: pair.certificate, KeyData: pair.key},
	}, nil
}

// ConfigForAccount returns the credentials of a ServiceAccount. Unlike a token, they need no renewal.
func (p *Plane) ConfigForAccount(namespace, name string) (*rest.Config, error) {
	return p.ConfigFor("system:serviceaccount:"+namespace+":"+name, "system:serviceaccounts",
		"system:serviceaccounts:"+namespace)
}

// KubeletTLS is for a server that the API server trusts as a kubelet, and that lets in nobody else.
func (p *Plane) KubeletTLS() (*tls.Config, error) {
	pair, err := tls.LoadX509KeyPair(p.file(serverFile), p.file(serverFile))
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(p.authority.pair.Leaf)
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{pair}, ClientCAs: roots,
		ClientAuth: tls.RequireAndVerifyClientCert,
		VerifyConnection: func(state tls.ConnectionState) error {
			if !state.PeerCertificates[0].Equal(pair.Leaf) {
				return errors.New("only the API server may call the kubelet")
			}
			return nil
		},
	}, nil
}

func (p *Plane) file(name string) string { return filepath.Join(p.options.Dir, name) }

func (p *Plane) logFile(name string) string { return filepath.Join(p.options.LogDir, name+".log") }

func (p *Plane) prepare(context.Context) (err error) {
	if err := errors.Join(os.MkdirAll(p.options.Dir, 0o700), os.MkdirAll(p.options.LogDir, 0o700)); err != nil {
		return err
	}
	if p.authority, err = loadAuthority(p.file("ca.pem")); err != nil {
		return err
	}
	if _, err = loadAuthority(p.file("tokens.pem")); err != nil {
		return err
	}
	server, err := p.authority.issue("kube-apiserver")
	if err != nil {
		return err
	}
	return errors.Join(server.save(p.file(serverFile)), os.WriteFile(p.file(rootsFile), p.authority.pem, 0o600))
}

// startOnFreePort tries again when another process takes the port between our choice and the API server's bind.
func (p *Plane) startOnFreePort(ctx context.Context) (err error) {
	for range 3 {
		if err = p.choosePort(); err != nil {
			return err
		}
		if err = p.startAPIServer(ctx); !errors.Is(err, errPortTaken) {
			break
		}
	}
	return err
}

func (p *Plane) choosePort() error {
	listener, err := Listen(p.file("port"))
	if err != nil {
		return err
	}
	p.port = listener.Addr().(*net.TCPAddr).Port
	if err := listener.Close(); err != nil {
		return err
	}
	if p.Admin, err = p.ConfigFor("admin", "system:masters"); err != nil {
		return err
	}
	if p.Client, err = kube.New(p.Admin); err != nil {
		return err
	}
	return kube.WriteConfig(p.file("kubeconfig"), p.Admin, "default")
}

// Listen opens a loopback port and notes it in a file. It takes the noted one again while that is free,
// so that addresses usually survive a restart.
func Listen(note string) (net.Listener, error) {
	if port, err := os.ReadFile(note); err == nil {
		if listener, err := net.Listen("tcp", net.JoinHostPort(loopback, string(port))); err == nil {
			return listener, nil
		}
	}
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(note, []byte(strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

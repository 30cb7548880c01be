package controlplane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/magos-serverless/magos/internal/local/process"
)

var errPortTaken = errors.New("another process took its port")

// controllers are those that Jobs, ownership, namespaces, quotas and RBAC need. The rest would only burn CPU.
var controllers = []string{
	"job-controller", "ttl-after-finished-controller", "garbage-collector-controller", "namespace-controller",
	"serviceaccount-controller", "root-ca-certificate-publisher-controller", "clusterrole-aggregation-controller",
	"serviceaccount-token-controller", "resourcequota-controller",
}

func (p *Plane) startAPIServer(ctx context.Context) (err error) {
	server, roots := p.file(serverFile), p.file(rootsFile)
	p.apiServer, err = p.run(ctx, "kube-apiserver", p.options.APIServer, append([]string{
		"--bind-address=" + loopback, "--advertise-address=" + loopback, "--secure-port=" + strconv.Itoa(p.port),
		"--tls-cert-file=" + server, "--tls-private-key-file=" + server, "--client-ca-file=" + roots,
		"--etcd-servers=unix://" + p.etcdSocket(),
		"--kubelet-certificate-authority=" + roots, "--kubelet-client-certificate=" + server,
		"--kubelet-client-key=" + server,
		"--kubelet-preferred-address-types=InternalIP",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + p.file("tokens.pem"),
		"--service-account-signing-key-file=" + p.file("tokens.pem"),
		"--authorization-mode=RBAC", "--anonymous-auth=false", "--profiling=false",
		"--enable-priority-and-fairness=false", "--feature-gates=APIResponseCompression=false",
		"--service-cluster-ip-range=10.96.0.0/24", "--endpoint-reconciler-type=none",
	}, p.options.APIServerFlags...), func(ctx context.Context) error {
		return p.Client.Raw().Get().AbsPath("/readyz").Timeout(5 * time.Second).Do(ctx).Error()
	})
	return err
}

func (p *Plane) startControllers(ctx context.Context) (err error) {
	p.controllerManager, err = p.run(ctx, "kube-controller-manager", p.options.ControllerManager, []string{
		"--kubeconfig=" + p.file("kubeconfig"), "--root-ca-file=" + p.file(rootsFile),
		"--controllers=" + strings.Join(controllers, ","), "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=1000", "--kube-api-burst=2000", "--service-account-private-key-file=" + p.file("tokens.pem"),
	}, func(ctx context.Context) error {
		var edit rbacv1.ClusterRole
		if err := p.Client.Get(ctx, "", "edit", &edit); err != nil || len(edit.Rules) == 0 {
			return errors.Join(errors.New("the roles are not aggregated yet"), err)
		}
		return p.Client.Get(ctx, "default", "default", &corev1.ServiceAccount{})
	})
	return err
}

type program struct {
	*process.Process
	killed atomic.Bool
}

func (p *program) kill() {
	if p != nil {
		p.killed.Store(true)
		p.Kill()
	}
}

// run starts a program, waits until it is ready, and from then on reports its end as a failure.
func (p *Plane) run(
	ctx context.Context, name, path string, args []string, ready func(context.Context) error,
) (*program, error) {
	log, err := os.Create(p.logFile(name))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	command := exec.Command(path, args...)
	command.Stdout, command.Stderr = log, log
	command.Env = append([]string{"GOGC=200"}, os.Environ()...)
	child, err := process.Start(command)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	ended := func() error {
		output, _ := os.ReadFile(log.Name())
		if bytes.Contains(output, []byte("address already in use")) {
			return fmt.Errorf("%s: %w", name, errPortTaken)
		}
		return fmt.Errorf("%s ended with status %d; the end of %s:\n%s", name, child.ExitCode(), log.Name(),
			output[max(0, len(output)-1500):])
	}

	for err := ready(ctx); err != nil; err = ready(ctx) {
		select {
		case <-child.Done():
			return nil, ended()
		case <-ctx.Done():
			child.Kill()
			return nil, fmt.Errorf("%s did not become ready (see %s): %w", name, log.Name(),
				errors.Join(ctx.Err(), err))
		case <-time.After(100 * time.Millisecond):
		}
	}
	running := &program{Process: child}
	go func() {
		<-child.Done()
		if !running.killed.Load() {
			select {
			case p.failed <- ended():
			default:
			}
		}
	}()
	return running, nil
}

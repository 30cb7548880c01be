package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const pinKey = "known_hosts"

// HostKeys pins each SSH host's key on first use, in a ConfigMap that it never changes.
// It needs to get and create ConfigMaps in the namespace.
type HostKeys struct {
	Client    kube.Client
	Namespace string
}

// pinned returns the known_hosts line pinned for host:port, or "".
func (h HostKeys) pinned(ctx context.Context, hostPort string) (string, error) {
	if h.Client == nil {
		return "", errors.New("there is nowhere to pin a host key; add knownHosts to the repository Secret")
	}
	pin, err := kube.Find[corev1.ConfigMap](ctx, h.Client, h.Namespace, address.KnownHostsName(hostPort))
	if err != nil {
		return "", fmt.Errorf("read the pinned host key of %s: %w", hostPort, err)
	}
	if pin == nil {
		return "", nil
	}
	return strings.TrimSpace(pin.Data[pinKey]) + "\n", nil
}

// pin records a key and returns the line in force, which is another's when that came first.
func (h HostKeys) pin(ctx context.Context, hostPort string, key ssh.PublicKey) (string, error) {
	line := knownhosts.Line([]string{hostPort}, key) + "\n"
	err := h.Client.Create(ctx, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: h.Namespace, Name: address.KnownHostsName(hostPort),
			Labels: map[string]string{api.LabelManagedBy: api.ManagedBy},
		},
		Data: map[string]string{pinKey: line},
	})
	if apierrors.IsAlreadyExists(err) {
		return h.pinned(ctx, hostPort)
	}
	if err != nil {
		return "", fmt.Errorf("pin the host key of %s: %w", hostPort, err)
	}
	return line, nil
}

// KnownHosts returns the known_hosts lines that the remote's host is checked against: the Secret's, or else the pinned
// one. It is empty for a host that has not been reached over SSH yet.
func (r Remote) KnownHosts(ctx context.Context) (string, error) {
	if r.Credentials.KnownHosts != "" || !r.URL.IsSSH() {
		return r.Credentials.KnownHosts, nil
	}
	return r.HostKeys.pinned(ctx, r.URL.HostPort())
}

// checkHostKey accepts a key that lines vouch for. With no lines it pins the key.
func (r Remote) checkHostKey(ctx context.Context, lines string, key ssh.PublicKey) (err error) {
	hostPort := r.URL.HostPort()
	if lines == "" {
		if lines, err = r.HostKeys.pin(ctx, hostPort, key); err != nil {
			return err
		}
	}
	known, err := parseKnownHosts(lines, hostPort)
	if err != nil || known.trusts(hostPort, key) {
		return err
	}
	return r.untrustedHost(fmt.Sprintf("the %s key %s", key.Type(), ssh.FingerprintSHA256(key)))
}

func (r Remote) untrustedHost(offered string) error {
	hostPort := r.URL.HostPort()
	if r.Credentials.KnownHosts != "" {
		return fmt.Errorf("%w: %s offers %s, which the repository Secret's knownHosts does not list for %s; "+
			"if the key is genuine, add it there",
			ErrHostKey, hostPort, offered, knownhosts.Normalize(hostPort))
	}
	return fmt.Errorf("%w: the host key of %s has changed since it was pinned, and it now offers %s; "+
		"if the change is genuine, delete the ConfigMap %s/%s",
		ErrHostKey, hostPort, offered, r.HostKeys.Namespace, address.KnownHostsName(hostPort))
}

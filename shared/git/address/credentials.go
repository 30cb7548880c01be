package address

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// The keys of a repository Secret.
const (
	KeyRepoURL       = "repoURL"
	KeyUsername      = "username"
	KeyPassword      = "password"
	KeySSHPrivateKey = "sshPrivateKey"
	KeyKnownHosts    = "knownHosts"
	KeyCABundle      = "caBundle"
)

// Credentials are the content of a repository Secret. The zero value is anonymous access.
type Credentials struct {
	// URL is the Secret's repoURL. The password and the key are used for its host alone.
	URL                URL
	Username, Password string
	// SSHPrivateKey, KnownHosts and CABundle have Unix line ends and a final newline, as ssh and git need in a file.
	SSHPrivateKey, KnownHosts, CABundle string
}

// ParseCredentials reads a repository Secret's data. With no data it returns anonymous access.
func ParseCredentials(data map[string][]byte) (Credentials, error) {
	if len(data) == 0 {
		return Credentials{}, nil
	}
	line := func(key string) string { return strings.Trim(string(data[key]), "\ufeff\r\n") }
	file := func(key string) string {
		if text := strings.TrimSpace(line(key)); text != "" {
			return strings.ReplaceAll(text, "\r\n", "\n") + "\n"
		}
		return ""
	}
	u, err := ParseURL(line(KeyRepoURL))
	if err != nil {
		return Credentials{}, fmt.Errorf("%w: %s: %w", ErrInvalidCredentials, KeyRepoURL, err)
	}
	c := Credentials{
		URL: u, Username: line(KeyUsername), Password: line(KeyPassword),
		SSHPrivateKey: file(KeySSHPrivateKey), KnownHosts: file(KeyKnownHosts), CABundle: file(KeyCABundle),
	}
	if c.Password != "" && c.Username == "" {
		c.Username = "git" // Forges want some name beside a token.
	}
	return c, nil
}

// String keeps the secret values out of anything that prints Credentials.
func (c Credentials) String() string { return "credentials for " + c.URL.Host }

// PasswordFits reports whether the password may be sent to u: the Secret's host and port, and never in clear
// unless the Secret's own address is.
func (c Credentials) PasswordFits(u URL) bool {
	if c.Password == "" || u.IsSSH() || u.Host != c.URL.Host {
		return false
	}
	if u.Scheme == c.URL.Scheme {
		return u.Port == c.URL.Port
	}
	return u.Scheme == SchemeHTTPS && u.usualPort()
}

// KeyFits reports whether the SSH key may be used for u.
func (c Credentials) KeyFits(u URL) bool {
	return c.SSHPrivateKey != "" && u.IsSSH() && u.forgeHost() == c.URL.forgeHost()
}

// FindSecret returns the namespace's repository Secret for an address, or nil. Its errors are the API server's.
func FindSecret(ctx context.Context, reader kube.Reader, namespace, repoURL string) (*corev1.Secret, error) {
	secrets, err := ListSecrets(ctx, reader, namespace)
	return ChooseSecret(secrets, repoURL), err
}

// ListSecrets returns a namespace's repository Secrets.
func ListSecrets(ctx context.Context, reader kube.Reader, namespace string) ([]corev1.Secret, error) {
	var list corev1.SecretList
	if err := reader.List(ctx, kube.Query{
		Namespace: namespace, Labels: api.LabelSecretType + "=" + api.SecretTypeRepository,
	}, &list); err != nil {
		return nil, fmt.Errorf("list repository Secrets: %w", err)
	}
	return list.Items, nil
}

// ChooseSecret picks among the Secrets that name the repository: one that can be used for this address before
// one that cannot, then one that spells it alike, then the first by name.
func ChooseSecret(secrets []corev1.Secret, repoURL string) *corev1.Secret {
	u, err := ParseURL(repoURL)
	if err != nil {
		return nil
	}
	var best *corev1.Secret
	bestRank, key := -1, u.Key()
	for i := range secrets {
		c, err := ParseCredentials(secrets[i].Data)
		if err != nil || c.URL.Key() != key {
			continue
		}
		rank := 0
		if c.PasswordFits(u) || c.KeyFits(u) {
			rank += 2
		}
		if c.URL.String() == u.String() {
			rank++
		}
		if rank > bestRank || rank == bestRank && secrets[i].Name < best.Name {
			best, bestRank = &secrets[i], rank
		}
	}
	return best
}

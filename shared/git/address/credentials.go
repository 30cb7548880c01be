package address

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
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
	// KeyWithin is in those that the functions make for a preview.
	KeyWithin = "within"
)

// Credentials are the content of a repository Secret. The zero value is anonymous access.
type Credentials struct {
	// URL is the Secret's repoURL. The password and the key are used for its host alone.
	URL                URL
	Username, Password string
	// SSHPrivateKey, KnownHosts and CABundle have Unix line ends and a final newline, as ssh and git need in a file.
	SSHPrivateKey, KnownHosts, CABundle string
	// Within, when set, is the only path on the host under which the password is used.
	Within string
	// App stands in for the password until it has been exchanged for a token.
	App GitHubApp
}

// ParseCredentials reads a repository Secret's data. With no data it returns anonymous access.
func ParseCredentials(data map[string][]byte) (Credentials, error) {
	if len(data) == 0 {
		return Credentials{}, nil
	}
	u, err := ParseURL(line(data[KeyRepoURL]))
	if err != nil {
		return Credentials{}, fmt.Errorf("%w: %s: %w", ErrInvalidCredentials, KeyRepoURL, err)
	}
	return Credentials{
		URL: u, Username: line(data[KeyUsername]), Password: line(data[KeyPassword]),
		SSHPrivateKey: file(data[KeySSHPrivateKey]), KnownHosts: file(data[KeyKnownHosts]),
		CABundle: file(data[KeyCABundle]), Within: line(data[KeyWithin]),
	}, nil
}

func line(value []byte) string { return strings.Trim(string(value), "\ufeff\r\n") }

func file(value []byte) string {
	if text := strings.TrimSpace(line(value)); text != "" {
		return strings.ReplaceAll(text, "\r\n", "\n") + "\n"
	}
	return ""
}

// CredentialsFor reads the Secret that ChooseSecret picked for a repository, which may be nil.
func CredentialsFor(secret *corev1.Secret, repository URL) (Credentials, error) {
	switch {
	case secret == nil:
		return Credentials{}, nil
	case IsForgeSecret(secret):
		return forgeCredentials(secret.Data, repository)
	default:
		return ParseCredentials(secret.Data)
	}
}

// UserFor is the name that goes with the password. Forges want some name beside a token.
func (c Credentials) UserFor(u URL) string {
	if c.URL.IsSSH() {
		return cmp.Or(c.Username, u.user, "git")
	}
	return cmp.Or(c.Username, u.user, c.URL.user, "git")
}

// Reach is the address at which to read a repository: its own, unless that needs a key and only a token is at hand.
func (c Credentials) Reach(u URL) URL {
	hasToken := c.Password != "" || c.App != GitHubApp{}
	if u.IsSSH() && !c.KeyFits(u) && hasToken && !c.URL.IsSSH() && c.URL.forgeHost() == u.forgeHost() {
		return c.URL
	}
	return u
}

// String keeps the secret values out of anything that prints Credentials.
func (c Credentials) String() string { return "credentials for " + c.URL.Host }

// PasswordFits reports whether the password may be sent to u: the Secret's host and port, and never in clear
// unless the Secret's own address is.
func (c Credentials) PasswordFits(u URL) bool {
	if c.Password == "" || u.IsSSH() || u.Host != c.URL.Host || !u.isUnder(c.Within) {
		return false
	}
	if u.Scheme == c.URL.Scheme {
		return u.Port == c.URL.Port
	}
	return u.Scheme == SchemeHTTPS && u.usualPort()
}

// Transport trusts the system's certificates, and the Secret's.
func (c Credentials) Transport() (*http.Transport, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	if c.CABundle == "" {
		return transport, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("read the system's certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM([]byte(c.CABundle)) {
		return nil, fmt.Errorf("%w: %s holds no PEM certificate", ErrInvalidCredentials, KeyCABundle)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, nil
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

// ListSecrets returns a namespace's repository and forge Secrets.
func ListSecrets(ctx context.Context, reader kube.Reader, namespace string) ([]corev1.Secret, error) {
	var list corev1.SecretList
	if err := reader.List(ctx, kube.Query{
		Namespace: namespace,
		Labels:    api.LabelSecretType + " in (" + api.SecretTypeRepository + "," + api.SecretTypeForge + ")",
	}, &list); err != nil {
		return nil, fmt.Errorf("list repository Secrets: %w", err)
	}
	return list.Items, nil
}

// ChooseSecret picks among the Secrets that name the repository: one that can be used for this address before
// one that cannot, then one that spells it alike, then the first by name. With none, it picks a forge Secret.
func ChooseSecret(secrets []corev1.Secret, repoURL string) *corev1.Secret {
	u, err := ParseURL(repoURL)
	if err != nil {
		return nil
	}
	var best *corev1.Secret
	bestRank, key := -1, u.Key()
	for i := range secrets {
		c, err := ParseCredentials(secrets[i].Data)
		if err != nil || IsForgeSecret(&secrets[i]) || c.URL.Key() != key {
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
	if best == nil {
		return chooseForgeSecret(secrets, u)
	}
	return best
}

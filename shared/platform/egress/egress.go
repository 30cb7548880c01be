// Package egress leads a process, and the programs that it starts, through the install's proxy, and has them trust the
// install's certificate authorities.
package egress

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"
)

// The variables that hold the settings, for a function and a runner alike.
const (
	EnvProxy    = "MAGOS_PROXY_URL"
	EnvNoProxy  = "MAGOS_NO_PROXY"
	EnvCABundle = "MAGOS_CA_BUNDLE"
)

// maxBundle is well below what Linux allows one variable.
const maxBundle = 64 << 10

// alwaysDirect are loopback, the cluster's Services, and where clouds tell a pod its identity. Through a proxy, those
// would tell it the proxy's.
var alwaysDirect = []string{
	"localhost", "127.0.0.1", "::1", ".svc", ".cluster.local",
	"169.254.169.254", "169.254.170.23", "fd00:ec2::254", "fd00:ec2::23", "metadata.google.internal",
}

// Settings say how to reach what is outside the cluster.
type Settings struct {
	Proxy, NoProxy, CABundle string
}

// Read checks the settings. Its errors quote none, since a proxy's address may hold a password.
func Read(getenv func(string) string) (Settings, error) {
	s := Settings{strings.TrimSpace(getenv(EnvProxy)), getenv(EnvNoProxy), strings.TrimSpace(getenv(EnvCABundle))}
	address, err := url.Parse(s.Proxy)
	isUsable := err == nil && address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
	if s.Proxy != "" && !isUsable {
		return Settings{}, fmt.Errorf("%s must be an http or https URL, such as http://proxy.example.com:3128",
			EnvProxy)
	}
	if err := checkBundle(s.CABundle); err != nil {
		return Settings{}, fmt.Errorf("%s %w", EnvCABundle, err)
	}
	return s, nil
}

// checkBundle refuses a key, since the bundle is in every pod's spec.
func checkBundle(bundle string) error {
	if len(bundle) > maxBundle {
		return fmt.Errorf("passes the limit of %d KiB: leave out the public authorities, which stay trusted",
			maxBundle>>10)
	}
	count := 0
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		count++
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return fmt.Errorf("may hold only certificates, and its entry %d is none", count)
		}
	}
	if bundle != "" && (count == 0 || count != strings.Count(bundle, "-----BEGIN")) {
		return errors.New("must hold whole PEM certificates, and not the name of a file")
	}
	return nil
}

// Variables hand the settings on to a pod.
func (s Settings) Variables() map[string]string {
	variables := map[string]string{EnvProxy: s.Proxy, EnvNoProxy: s.NoProxy, EnvCABundle: s.CABundle}
	maps.DeleteFunc(variables, func(_, value string) bool { return value == "" })
	return variables
}

// Password is the proxy's, decoded and as it is written. Logs must mask it.
func (s Settings) Password() []string {
	address, err := url.Parse(s.Proxy)
	if err != nil {
		return nil
	}
	if password, _ := address.User.Password(); password != "" {
		written := s.Proxy[len(address.Scheme+"://"):strings.LastIndex(s.Proxy, "@")]
		return []string{password, written[strings.Index(written, ":")+1:]}
	}
	return nil
}

// ProxyVariables are what an environment needs, in both of the spellings that programs read. A proxy of its own wins.
// Whichever it has, the API server is reached directly.
func (s Settings) ProxyVariables(getenv func(string) string, apiServer string) map[string]string {
	variables, direct := map[string]string{}, []string{getenv("NO_PROXY"), getenv("no_proxy")}
	hasOwn := false
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY"} {
		own := cmp.Or(getenv(name), getenv(strings.ToLower(name)))
		if hasOwn = hasOwn || own != ""; s.Proxy != "" {
			variables[name], variables[strings.ToLower(name)] = cmp.Or(own, s.Proxy), cmp.Or(own, s.Proxy)
		}
	}
	if s.Proxy != "" {
		direct = append(append(direct, s.NoProxy), alwaysDirect...)
	} else if !hasOwn {
		return nil
	}
	var hosts []string
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for _, host := range strings.FieldsFunc(strings.Join(append(direct, apiServer), ","), isSeparator) {
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	list := strings.Join(hosts, ",")
	if slices.Contains(hosts, "*") { // curl takes it only alone.
		list = "*"
	}
	variables["NO_PROXY"], variables["no_proxy"] = list, list
	return variables
}

// Adopt puts the process's own settings into effect. It must come before the first request, and only once. The API
// server's address may be empty in a pod, and for one on loopback.
func Adopt(apiServer string) error {
	s, err := Read(os.Getenv)
	if err != nil {
		return fmt.Errorf("read settings: %w", err)
	}
	host := os.Getenv("KUBERNETES_SERVICE_HOST")
	// A kubeconfig may lead to a cluster that is reached only through its user's own proxy.
	if address, err := url.Parse(apiServer); err == nil && s.Proxy != "" {
		host += "," + address.Hostname()
	}
	for name, value := range s.ProxyVariables(os.Getenv, host) {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return errors.Join(err, s.trust())
}

// trust replaces the process's roots, so that no client can be forgotten and no file need be written.
func (s Settings) trust() error {
	if s.CABundle == "" {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return fmt.Errorf("read the system's certificates: %w", err)
	}
	roots.AppendCertsFromPEM([]byte(s.CABundle))
	before, wasSet := os.LookupEnv("GODEBUG")
	if err := os.Setenv("GODEBUG", before+",x509usefallbackroots=1"); err != nil {
		return err
	}
	if x509.SetFallbackRoots(roots); wasSet {
		return os.Setenv("GODEBUG", before)
	}
	return os.Unsetenv("GODEBUG")
}

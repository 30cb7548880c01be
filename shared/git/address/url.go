// Package address identifies git repositories and revisions, and finds their credentials. It reaches no git server.
package address

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The schemes of a URL.
const (
	SchemeHTTPS = "https"
	SchemeHTTP  = "http"
	SchemeSSH   = "ssh"
	SchemeFile  = "file"
)

const maxURLLength = 2048

var (
	defaultPorts = map[string]int{SchemeHTTPS: 443, SchemeHTTP: 80, SchemeSSH: 22}
	scpForm      = regexp.MustCompile(`^(?:([^@/:\s]+)@)?(\[[0-9A-Fa-f:.]+\]|[^@/:\[\]\s]+):(.*)$`)
	hostName     = regexp.MustCompile(`^[a-z0-9_]([a-z0-9._-]*[a-z0-9_])?$`)
)

// URL is a repository's address. Printing one never shows its password.
type URL struct {
	Scheme string
	// Host is in lower case, without brackets. It is empty for a local repository.
	Host string
	// Port is never zero for a remote repository.
	Port int
	// Path is decoded. It lacks the leading slash only in the scp form, where it starts at the user's home.
	Path string

	user, password string
}

// ParseURL reads an HTTP, HTTPS, SSH, scp-like or file address, or an absolute path.
// Its errors never quote the address, which may hold a password.
func ParseURL(raw string) (URL, error) {
	u, err := parseURL(strings.TrimSpace(strings.TrimPrefix(raw, "\ufeff")))
	if err == nil {
		err = u.validate()
	}
	if err != nil {
		return URL{}, fmt.Errorf("%w: %w; write it as https://host/owner/repo.git or git@host:owner/repo.git",
			ErrInvalidURL, err)
	}
	return u, nil
}

func parseURL(raw string) (URL, error) {
	switch {
	case len(raw) > maxURLLength:
		return URL{}, fmt.Errorf("it is longer than %d bytes", maxURLLength)
	case strings.HasPrefix(raw, "/"):
		return URL{Scheme: SchemeFile, Path: raw}, nil
	case strings.Contains(raw, "://"):
		return parseWithScheme(raw)
	}
	parts := scpForm.FindStringSubmatch(raw)
	if parts == nil || strings.Contains(parts[3], "@") || strings.HasPrefix(parts[3], ":") {
		return URL{}, errors.New("it is neither a URL nor an absolute path")
	}
	return URL{
		Scheme: SchemeSSH, user: parts[1], Host: foldHost(strings.Trim(parts[2], "[]")), Port: 22, Path: parts[3],
	}, nil
}

func parseWithScheme(raw string) (URL, error) {
	parsed, err := url.Parse(raw)
	if err != nil {
		return URL{}, errors.New("it is malformed")
	}
	u := URL{Scheme: parsed.Scheme, Host: foldHost(parsed.Hostname()), Path: parsed.Path, user: parsed.User.Username()}
	u.password, _ = parsed.User.Password()
	if u.Scheme == "git+ssh" || u.Scheme == "ssh+git" {
		u.Scheme = SchemeSSH
	}
	u.Port = defaultPorts[u.Scheme]
	switch {
	case parsed.RawQuery != "" || parsed.Fragment != "":
		return URL{}, errors.New("it has a query or a fragment, and a branch belongs in targetRevision")
	case u.Scheme == SchemeFile && (u.Host == "" || u.Host == "localhost"):
		return URL{Scheme: SchemeFile, Path: u.Path}, nil
	case u.Port == 0:
		return URL{}, errors.New("its scheme is not https, http, ssh or a local file")
	case strings.Contains(parsed.EscapedPath(), "@"):
		// A password with a slash in it ends the authority early, and the rest of it would be printed as the path.
		return URL{}, errors.New("its path holds an @, so percent-encode that and any password")
	case parsed.Port() != "":
		if u.Port, err = strconv.Atoi(parsed.Port()); err != nil || u.Port < 1 || u.Port > 65535 {
			return URL{}, errors.New("its port is not between 1 and 65535")
		}
	}
	return u, nil
}

func foldHost(host string) string {
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func (u URL) validate() error {
	switch {
	case !u.IsLocal() && !hostName.MatchString(u.Host) && net.ParseIP(u.Host) == nil:
		return errors.New("its host is not a host name or an IP address")
	case !utf8.ValidString(u.Path+u.user) || strings.ContainsFunc(u.Path+u.user, unicode.IsControl):
		return errors.New("it holds a control character")
	case strings.Trim(u.Path, "/") == "" || strings.HasPrefix(u.Path, "-"):
		return errors.New("it names no repository")
	case !u.IsLocal() && slices.ContainsFunc(strings.Split(u.Path, "/"), func(s string) bool {
		return s == "." || s == ".."
	}):
		return errors.New("its path holds . or .. as a folder")
	}
	return nil
}

// IsLocal reports whether the repository is on this machine's disk.
func (u URL) IsLocal() bool { return u.Scheme == SchemeFile }

// IsSSH reports whether the repository is reached over SSH.
func (u URL) IsSSH() bool { return u.Scheme == SchemeSSH }

// HostPort returns the address to dial.
func (u URL) HostPort() string { return net.JoinHostPort(u.Host, strconv.Itoa(u.Port)) }

// Authority returns the host, with the port unless it is the scheme's default.
func (u URL) Authority() string {
	return strings.TrimSuffix(u.HostPort(), ":"+strconv.Itoa(defaultPorts[u.Scheme]))
}

// UserInfo returns the user name and password written in the address. Over HTTP either may be a token.
func (u URL) UserInfo() (user, password string) { return u.user, u.password }

// String returns the address without anything that may be secret.
func (u URL) String() string {
	switch {
	case u.IsLocal():
		return (&url.URL{Scheme: u.Scheme, Path: u.Path}).String()
	case u.IsSSH() && !strings.HasPrefix(u.Path, "/"):
		return u.SSHUser() + "@" + u.Authority() + ":" + u.Path
	}
	printed := url.URL{
		Scheme: u.Scheme, Host: u.Authority(), Path: u.Path,
		RawPath: strings.ReplaceAll((&url.URL{Path: u.Path}).EscapedPath(), "@", "%40"),
	}
	if u.IsSSH() {
		printed.User = url.User(u.SSHUser())
	}
	return printed.String()
}

// SSHUser is the name to log in with over SSH.
func (u URL) SSHUser() string { return cmp.Or(u.user, "git") }

// Submodule resolves the address of one of u's submodules. A relative address never leaves u's host.
func (u URL) Submodule(raw string) (URL, error) {
	if !strings.HasPrefix(raw, "./") && !strings.HasPrefix(raw, "../") {
		return ParseURL(raw)
	}
	u.Path = path.Join(u.Path, raw)
	if err := u.validate(); err != nil {
		return URL{}, fmt.Errorf("%w: %w", ErrInvalidURL, err)
	}
	return u, nil
}

package remote_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func TestFailuresNameTheirCauseAndNoSecret(t *testing.T) {
	t.Parallel()
	private, overSSH := gitserver.NewHTTPS(t).NewRepo("infra"), gitserver.NewSSH(t).NewRepo("infra")
	otherKey, _ := gitserver.NewKey(t)
	withURL := func(address string) func(*remote.Remote) {
		return func(r *remote.Remote) { r.URL = anonymous(t, address).URL }
	}
	echo := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, password, http.StatusForbidden)
	})
	page := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") })
	broken := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	hangsUp := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, c := range []struct {
		name   string
		repo   *gitserver.Repo
		change func(*remote.Remote)
		cause  error
		says   string
	}{
		{
			"a wrong password", private, func(r *remote.Remote) { r.Credentials.Password = "hunter2" },
			remote.ErrAuthentication, "refused the repository Secret's username and password",
		},
		{
			"no password", private, func(r *remote.Remote) { r.Credentials.Password = "" }, remote.ErrAuthentication,
			"add a Secret labelled",
		},
		{
			"an unknown authority", private, func(r *remote.Remote) {
				r.Credentials.CABundle = ""
			}, remote.ErrUnreachable, "caBundle",
		},
		{
			"an unreadable authority", private, func(r *remote.Remote) { r.Credentials.CABundle = "x" },
			address.ErrInvalidCredentials, "no PEM certificate",
		},
		{
			"a password for another server", private, withURL(echo + "/infra"), remote.ErrAuthentication,
			"is not sent to " + echo,
		},
		{
			"a server that repeats the password", private,
			withURL(strings.Replace(echo, "//", "//me:hunter2@", 1) + "/infra"), remote.ErrAuthentication, echo,
		},
		{"a web page", private, withURL(page + "/infra"), remote.ErrRepositoryNotFound, "use the clone address"},
		{"a failing server", private, withURL(broken + "/infra"), remote.ErrUnreachable, "502"},
		{
			"a server that hangs up", private, withURL(strings.Replace(hangsUp, "//", "//me:hunter2@", 1) + "/infra"),
			remote.ErrUnreachable, hangsUp,
		},
		{"a folder outside local mode", private, withURL(private.Dir), address.ErrInvalidURL, "only local mode"},
		{
			"a wrong key", overSSH, func(r *remote.Remote) {
				r.Credentials.SSHPrivateKey = otherKey
			}, remote.ErrAuthentication, "register its public key",
		},
		{
			"no key", overSSH, func(r *remote.Remote) { r.Credentials.SSHPrivateKey = "" }, remote.ErrAuthentication,
			"sshPrivateKey",
		},
		{
			"an unreadable key", overSSH, func(r *remote.Remote) { r.Credentials.SSHPrivateKey = "hunter2" },
			address.ErrInvalidCredentials, "not a private key",
		},
		{
			"unreadable known hosts", overSSH, func(r *remote.Remote) {
				r.Credentials.KnownHosts = "host ssh-rsa hunter2"
			}, remote.ErrHostKey, "ssh-keyscan",
		},
		{"nowhere to pin", overSSH, func(r *remote.Remote) { r.Credentials.KnownHosts = "" }, nil, "add knownHosts"},
	} {
		origin := remoteOf(t, c.repo)
		c.change(&origin)
		_, err := origin.ListRefs(t.Context())
		require.ErrorContains(t, err, c.says, c.name)
		if c.cause != nil {
			assert.ErrorIs(t, err, c.cause, c.name)
		}
		assert.NotContains(t, err.Error(), "hunter2", c.name)
	}
	assert.Zero(t, private.LookUps()+overSSH.LookUps())
}

func TestAPasswordInTheAddressIsUsed(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewHTTPS(t).NewRepo("infra")
	commit := repo.Commit(nil)
	origin := anonymous(t,
		strings.Replace(repo.URL, "//", "//"+url.UserPassword(repo.Username, repo.Password).String()+"@", 1))
	origin.Credentials.CABundle = repo.CABundle
	resolved, err := origin.Resolve(t.Context(), "main")
	require.NoError(t, err)
	assert.Equal(t, commit, resolved)
}

func TestKnownHosts(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewSSH(t).NewRepo("infra")
	stale := repo.KnownHosts()
	repo.ChangeHostKey()
	host, key, _ := strings.Cut(repo.KnownHosts(), " ")
	for lines, trusted := range map[string]bool{
		stale + repo.KnownHosts():                          true,
		knownhosts.HashHostname(host) + " " + key:          true,
		"example.com,[127.0.0.?]:* " + key:                 true,
		stale:                                              false,
		"127.0.0.1 " + key:                                 false,
		"*,!" + host + " " + key:                           false,
		repo.KnownHosts() + "@revoked * " + key:            false,
		"@cert-authority " + repo.KnownHosts():             false,
		knownhosts.HashHostname("example.com") + " " + key: false,
	} {
		origin := remoteOf(t, repo)
		origin.Credentials.KnownHosts = lines
		if _, err := origin.ListRefs(t.Context()); trusted {
			assert.NoError(t, err, lines)
		} else {
			assert.ErrorIs(t, err, remote.ErrHostKey, lines)
		}
	}
}

func TestThePasswordFollowsNeitherARedirectNorASubmoduleToAnotherServer(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	var passwords atomic.Int64
	backend := repo.Handler()
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			passwords.Add(1)
		}
		backend.ServeHTTP(w, r)
	})
	moved := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere+r.URL.RequestURI(), http.StatusMovedPermanently)
	})
	repo.Submodule("library", elsewhere+"/acme/library.git", repo.NewRepo("acme/library").Commit(files{"f": "x"}))

	origin := anonymous(t, moved+"/acme/infra.git")
	origin.Credentials = address.Credentials{URL: origin.URL, Username: "me", Password: "hunter2"}
	dir := t.TempDir()
	_, err := origin.Checkout(t.Context(), "main", dir, ".")
	require.NoError(t, err)
	assert.Equal(t, "x", read(t, dir, "library/f"))
	assert.Zero(t, passwords.Load())
}

func TestFetchesAreShallowAndAskForTheMultiAckThatAzureDevOpsNeeds(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	repo.Commit(files{"f": "x"})
	backend := repo.Handler()
	strict := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method == http.MethodPost &&
			(!bytes.Contains(body, []byte("multi_ack")) || !bytes.Contains(body, []byte("deepen 1"))) {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		backend.ServeHTTP(w, r)
	})
	_, err := anonymous(t, strict+"/acme/infra.git").Snapshot(t.Context(), "main")
	require.NoError(t, err)
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	key, _ := gitserver.NewKey(t)
	for _, scheme := range []string{"http", "ssh"} {
		origin := anonymous(t, scheme+"://"+listener.Addr().String()+"/infra")
		origin.Credentials = address.Credentials{URL: origin.URL, SSHPrivateKey: key, KnownHosts: "# none\n"}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := origin.ListRefs(ctx)
		cancel()
		assert.ErrorIs(t, err, remote.ErrUnreachable)
		assert.ErrorContains(t, err, "did not answer in time")
	}
}

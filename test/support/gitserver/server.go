// Package gitserver serves real git repositories to tests, on loopback.
package gitserver

import (
	"crypto/rand"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Server runs the installed git for each request.
type Server struct {
	// URL is the address that a repository's name follows.
	URL string
	// Username, Password and CABundle open a private HTTPS server.
	Username, Password, CABundle string
	// SSHPrivateKey opens an SSH server.
	SSHPrivateKey string
	// SendsWholeCommits makes it a plain git server, which leaves no file out of a fetch.
	SendsWholeCommits bool

	t                      testing.TB
	root                   string
	hostKey                atomic.Value
	lookUps, fetches, sent atomic.Int64
	lfsDownloads           atomic.Int64
	// lfsURL is where an SSH server sends those who ask for Git LFS.
	lfsURL string
}

// New starts a public HTTP server.
func New(t testing.TB) *Server {
	s := &Server{t: t, root: t.TempDir()}
	server := httptest.NewServer(s.Handler())
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// NewHTTPS starts a server that wants a password, under a certificate authority of its own.
func NewHTTPS(t testing.TB) *Server {
	s := &Server{t: t, root: t.TempDir(), Username: "deploy", Password: "p@ss/" + rand.Text()}
	server := httptest.NewUnstartedServer(s.Handler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	s.URL = server.URL
	s.CABundle = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return s
}

// Handler serves the repositories with git http-backend, for a test that puts something in front of them.
func (s *Server) Handler() http.Handler {
	git, err := exec.LookPath("git")
	require.NoError(s.t, err, "the tests need git")
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append(gitEnvironment(), "GIT_PROJECT_ROOT="+s.root, "GIT_HTTP_EXPORT_ALL=1"),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); s.Password != "" && (user != s.Username || password != s.Password) {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "unauthorized", http.StatusUnauthorized)
			return
		}
		if s.serveLFS(w, r) {
			return
		}
		if strings.HasSuffix(r.URL.Path, "/info/refs") {
			s.lookUps.Add(1)
		} else {
			s.fetches.Add(1)
		}
		backend := *backend
		if !s.SendsWholeCommits {
			backend.Env = append(slices.Clip(backend.Env), asForgesDo)
		}
		backend.ServeHTTP(countingWriter{w, &s.sent}, r)
	})
}

// LookUps counts the times that refs were listed.
func (s *Server) LookUps() int { return int(s.lookUps.Load()) }

// Fetches counts the requests for objects.
func (s *Server) Fetches() int { return int(s.fetches.Load()) }

// BytesSent counts the bodies of all answers over HTTP.
func (s *Server) BytesSent() int { return int(s.sent.Load()) }

type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(body []byte) (int, error) {
	w.sent.Add(int64(len(body)))
	return w.ResponseWriter.Write(body)
}

// NewSilent returns the address of a host that accepts connections and never answers.
func NewSilent(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

const asForgesDo = "GIT_CONFIG_PARAMETERS='uploadpack.allowFilter=true' 'uploadpack.allowAnySHA1InWant=true'"

func gitEnvironment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test",
		"GIT_COMMITTER_EMAIL=test@example.com",
	}
}

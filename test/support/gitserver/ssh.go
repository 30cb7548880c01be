package gitserver

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// NewSSH starts a server that lets one key run git-upload-pack.
func NewSSH(t testing.TB) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	s := &Server{t: t, root: t.TempDir(), URL: "ssh://git@" + listener.Addr().String()}
	lfs := httptest.NewServer(http.HandlerFunc(s.serveGrantedLFS))
	t.Cleanup(lfs.Close)
	s.lfsURL = lfs.URL
	var client ssh.Signer
	s.SSHPrivateKey, client = NewKey(t)
	s.ChangeHostKey()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serveSSH(conn, client.PublicKey())
		}
	}()
	return s
}

// NewKey makes an SSH key, and also returns it as ssh-keygen would write it.
func NewKey(t testing.TB) (string, ssh.Signer) {
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	block, err := ssh.MarshalPrivateKey(key, "")
	require.NoError(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(block)), signer
}

// ChangeHostKey makes an SSH server show a new key.
func (s *Server) ChangeHostKey() {
	_, signer := NewKey(s.t)
	s.hostKey.Store(signer)
}

// KnownHosts returns the known_hosts line of an SSH server's current key.
func (s *Server) KnownHosts() string {
	return knownhosts.Line([]string{strings.TrimPrefix(s.URL, "ssh://git@")},
		s.hostKey.Load().(ssh.Signer).PublicKey()) + "\n"
}

func (s *Server) serveSSH(conn net.Conn, allowed ssh.PublicKey) {
	defer func() { _ = conn.Close() }()
	config := &ssh.ServerConfig{
		PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			if !bytes.Equal(key.Marshal(), allowed.Marshal()) {
				return nil, errors.New("unknown key")
			}
			return &ssh.Permissions{}, nil
		}}
	config.AddHostKey(s.hostKey.Load().(ssh.Signer))
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offered := range channels {
		if channel, requests, err := offered.Accept(); err == nil {
			s.serveChannel(channel, requests)
		}
	}
}

func (s *Server) serveChannel(channel ssh.Channel, requests <-chan *ssh.Request) {
	defer func() { _ = channel.Close() }()
	for request := range requests {
		var payload struct{ Command string }
		_ = ssh.Unmarshal(request.Payload, &payload)
		if arguments, ok := strings.CutPrefix(payload.Command, "git-lfs-authenticate "); ok {
			_ = request.Reply(true, nil)
			s.grantLFS(channel, arguments)
			_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{}))
			return
		}
		quoted, ok := strings.CutPrefix(payload.Command, "git-upload-pack ")
		ok = ok && request.Type == "exec"
		_ = request.Reply(ok, nil)
		if ok {
			status := s.uploadPack(channel, filepath.Join(s.root, filepath.Clean("/"+strings.Trim(quoted, "'"))))
			_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{status}))
			return
		}
	}
}

func (s *Server) uploadPack(channel ssh.Channel, dir string) uint32 {
	s.lookUps.Add(1)
	command := exec.Command("git", "upload-pack", dir)
	command.Env, command.Stdout, command.Stderr = gitEnvironment(), channel, channel.Stderr()
	if !s.SendsWholeCommits {
		command.Env = append(command.Env, asForgesDo)
	}
	input, err := command.StdinPipe()
	if err != nil {
		return 1
	}
	go func() {
		defer func() { _ = input.Close() }()
		start := make([]byte, 4)
		if _, err := io.ReadFull(channel, start); err == nil && string(start) != "0000" {
			s.fetches.Add(1)
		}
		_, _ = io.Copy(input, io.MultiReader(bytes.NewReader(start), channel))
	}()
	if command.Run() != nil {
		return 128
	}
	return 0
}

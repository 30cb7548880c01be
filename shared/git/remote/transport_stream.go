package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"golang.org/x/crypto/ssh"

	"github.com/magos-serverless/magos/shared/git/address"
)

// streamWire talks to a git-upload-pack process, over SSH or on this machine. go-git's own SSH transport reads the
// user's SSH configuration and agent, and cannot be interrupted during the handshake.
type streamWire struct {
	in        io.Writer
	out       io.Reader
	complaint *complaint
	// wait returns once the process has ended and its complaint is complete.
	wait func() error
	stop func()
}

func (r Remote) dialSSH(ctx context.Context) (wire, error) {
	return r.runOverSSH(ctx, fetchService+" "+sshArgument(r.URL))
}

func (r Remote) runOverSSH(ctx context.Context, command string) (*streamWire, error) {
	if !r.Credentials.KeyFits(r.URL) {
		return nil, fmt.Errorf("%w: there is no SSH key for %s; %s and %s", ErrAuthentication, r.URL.Host,
			secretAdvice, address.KeySSHPrivateKey)
	}
	signer, err := signerOf(r.Credentials)
	if err != nil {
		return nil, err
	}
	lines, err := r.KnownHosts(ctx)
	if err != nil {
		return nil, err
	}
	known, err := parseKnownHosts(lines, r.URL.HostPort())
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", r.URL.HostPort())
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	w := &streamWire{complaint: new(complaint), stop: func() { _ = conn.Close() }}
	defer context.AfterFunc(ctx, w.stop)()
	err = w.startSSH(conn, r.URL, r.gitProtocol, command, &ssh.ClientConfig{
		User: r.URL.SSHUser(), Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}, HostKeyAlgorithms: known.algorithms(),
		HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error { return r.checkHostKey(ctx, lines, key) },
	})
	if err == nil {
		return w, nil
	}
	w.stop()
	switch {
	case errors.Is(err, ErrHostKey):
		return nil, errors.Unwrap(err)
	case strings.Contains(err.Error(), "unable to authenticate"):
		return nil, fmt.Errorf("%w: the server refused the repository Secret's SSH key %s for the user %s; "+
			"register its public key with the repository",
			ErrAuthentication, ssh.FingerprintSHA256(signer.PublicKey()), r.URL.SSHUser())
	}
	return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
}

func (w *streamWire) startSSH(conn net.Conn, u address.URL, protocol, command string, config *ssh.ClientConfig) error {
	client, channels, requests, err := ssh.NewClientConn(conn, u.HostPort(), config)
	if err != nil {
		return err
	}
	session, err := ssh.NewClient(client, channels, requests).NewSession()
	if err != nil {
		return err
	}
	if protocol != "" {
		_ = session.Setenv("GIT_PROTOCOL", protocol) // A server that refuses speaks the first version.
	}
	session.Stderr, w.wait = w.complaint, session.Wait
	if w.in, err = session.StdinPipe(); err != nil {
		return err
	}
	if w.out, err = session.StdoutPipe(); err != nil {
		return err
	}
	return session.Start(command)
}

// sshArgument quotes a repository's path for the server's shell.
func sshArgument(u address.URL) string {
	path := u.Path
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	return "'" + strings.NewReplacer("'", `'\''`, "!", `'\!'`).Replace(path) + "'"
}

func (r Remote) dialLocal() (wire, error) {
	if !r.AllowLocal {
		return nil, fmt.Errorf("%w: only local mode reads repositories from disk; use an HTTPS or SSH address",
			address.ErrInvalidURL)
	}
	command := exec.Command("git", "-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true",
		"upload-pack", r.URL.Path)
	// Variables such as GIT_DIR and GIT_PROTOCOL would change the answer. These lead to the user's safe.directory.
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "XDG_CONFIG_HOME=" + os.Getenv("XDG_CONFIG_HOME"),
	}
	w := &streamWire{complaint: new(complaint), wait: sync.OnceValue(command.Wait)}
	command.Stderr, command.WaitDelay = w.complaint, time.Second
	var err error
	if w.in, err = command.StdinPipe(); err != nil {
		return nil, err
	}
	if w.out, err = command.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("reading a repository from disk needs git: %w", err)
	}
	w.stop = func() {
		_ = command.Process.Kill()
		_ = w.wait()
	}
	return w, nil
}

func (w *streamWire) advertise(ctx context.Context) (*packp.AdvRefs, error) {
	defer context.AfterFunc(ctx, w.stop)()
	refs := packp.NewAdvRefs()
	err := refs.Decode(http.MaxBytesReader(nil, io.NopCloser(w.out), maxRefsBytes))
	switch {
	case errors.Is(err, packp.ErrEmptyAdvRefs):
		return refs, nil
	case errors.Is(err, packp.ErrEmptyInput):
		_ = w.wait()
		return nil, fmt.Errorf("%w: git says %q; check the address and the access to it", ErrRepositoryNotFound,
			w.complaint)
	}
	return refs, err
}

func (w *streamWire) upload(ctx context.Context, request *packp.UploadPackRequest) (io.ReadCloser, error) {
	context.AfterFunc(ctx, w.stop) // The process serves one request, so it may end with it.
	if err := request.UploadRequest.Encode(w.in); err != nil {
		return nil, err
	}
	if _, err := io.WriteString(w.in, "0009done\n"); err != nil {
		return nil, err
	}
	response := packp.NewUploadPackResponse(request)
	return response, response.Decode(io.NopCloser(w.out))
}

func (w *streamWire) close() {
	_, _ = io.WriteString(w.in, "0000") // Tells a server that still waits for a request that none will come.
	w.stop()
}

func (*streamWire) reusable() bool { return false }

// complaint keeps the start of what git-upload-pack writes to its standard error.
type complaint struct {
	mutex sync.Mutex
	text  []byte
}

func (c *complaint) Write(p []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.text = append(c.text, p[:min(len(p), 400-len(c.text))]...)
	return len(p), nil
}

func (c *complaint) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return strings.Join(strings.Fields(string(c.text)), " ")
}

func signerOf(c address.Credentials) (ssh.Signer, error) {
	signer, err := ssh.ParsePrivateKey([]byte(c.SSHPrivateKey))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return nil, fmt.Errorf("%w: %s has a passphrase; store a key without one", address.ErrInvalidCredentials,
			address.KeySSHPrivateKey)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s is not a private key in OpenSSH or PEM form", address.ErrInvalidCredentials,
			address.KeySSHPrivateKey)
	}
	return signer, nil
}

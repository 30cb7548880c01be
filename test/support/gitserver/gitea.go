package gitserver

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

// nobody is the user and group that Gitea runs as when the tests run as root, which it refuses.
const nobody = 65534

// giteaConfig keeps Gitea on loopback and from reaching out. It sends a hook only once, so it must wait for a busy
// machine.
const giteaConfig = `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
LOCAL_ROOT_URL = http://127.0.0.1:%[1]d/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$100$50
[oauth2]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 120
[log]
LEVEL = Warn
`

// Gitea is a real forge with an administrator.
type Gitea struct {
	URL, Username, Password string

	t   testing.TB
	dir string
}

// NewGitea starts Gitea, and stops it when the test ends.
func NewGitea(t testing.TB) *Gitea {
	dir, err := os.MkdirTemp("", "gitea-") // Another user could not enter the test's own folder.
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	port := testtools.ReservePort(t)
	g := &Gitea{URL: fmt.Sprint("http://127.0.0.1:", port), Username: "acme", Password: rand.Text(), t: t, dir: dir}

	program, err := os.ReadFile(testtools.Path(t, "gitea"))
	require.NoError(t, err)
	syscall.ForkLock.RLock() // A process forked meanwhile would hold the file open, and it could not be run.
	err = os.WriteFile(filepath.Join(dir, "gitea"), program, 0o755)
	syscall.ForkLock.RUnlock()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "app.ini"),
		fmt.Appendf(nil, giteaConfig, port), 0o600))
	if os.Getuid() == 0 {
		require.NoError(t, os.Chown(dir, nobody, nobody))
		require.NoError(t, os.Chown(filepath.Join(dir, "app.ini"), nobody, nobody))
	}
	g.run("migrate")
	g.run("admin", "user", "create", "--admin", "--username", g.Username, "--password", g.Password, "--email",
		"acme@example.com", "--must-change-password=false")
	g.serve()
	return g
}

// AddUser creates another account with the same password.
func (g *Gitea) AddUser(name string) {
	g.Post("/admin/users", map[string]any{
		"username": name, "password": g.Password, "email": name + "@example.com", "must_change_password": false,
	})
}

func (g *Gitea) run(args ...string) {
	output, err := g.command(args...).CombinedOutput()
	require.NoError(g.t, err, "%s", output)
}

func (g *Gitea) command(args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(g.dir, "gitea"),
		append([]string{"--work-path", g.dir, "--config", filepath.Join(g.dir, "app.ini")}, args...)...)
	command.Dir, command.Env = g.dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + g.dir, "USER=gitea", testtools.CollectorPace(),
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Getuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

func (g *Gitea) serve() {
	var output bytes.Buffer
	server := g.command("web")
	server.Stdout, server.Stderr = &output, &output
	require.NoError(g.t, server.Start())
	g.t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
		if g.t.Failed() {
			g.t.Logf("Gitea's output:\n%s", &output)
		}
	})
	require.Eventually(g.t, func() bool {
		response, err := http.Get(g.URL + "/api/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, 2*time.Minute, 100*time.Millisecond, "Gitea to answer")
}

// Post calls Gitea's API as the user, and requires success.
func (g *Gitea) Post(path string, body any) string {
	g.t.Helper()
	encoded, err := json.Marshal(body)
	require.NoError(g.t, err)
	request, err := http.NewRequestWithContext(g.t.Context(), http.MethodPost, g.URL+"/api/v1"+path,
		bytes.NewReader(encoded))
	require.NoError(g.t, err)
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth(g.Username, g.Password)
	response, err := http.DefaultClient.Do(request)
	require.NoError(g.t, err)
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(response.Body)
	require.Less(g.t, response.StatusCode, http.StatusMultipleChoices, "%s", answer)
	return string(answer)
}

//go:build dist

package install

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

func runIn(t *testing.T, dir string, env []string, program string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s %v: %s", program, arguments, output)
	return string(output)
}

// runDemo runs in an empty folder, with the Go toolchain off PATH.
func runDemo(t *testing.T, magos string) {
	path := os.Getenv("PATH")
	for _, folder := range filepath.SplitList(path) {
		if _, err := os.Stat(filepath.Join(folder, "go")); err == nil && folder != "/usr/bin" && folder != "/bin" {
			path = strings.ReplaceAll(path, folder, "/nonexistent")
		}
	}
	require.Contains(t, runIn(t, t.TempDir(), []string{"PATH=" + path}, magos, "demo"), "Applied")
}

func TestInstalledFromTheArchive(t *testing.T) {
	release, dir := filepath.Join(testtools.Root(t), "dist", "release"), t.TempDir()
	runIn(t, release, nil, "sha256sum", "--check", "SHA256SUMS")
	archives, _ := filepath.Glob(filepath.Join(release, "magos_*_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	require.Len(t, archives, 1, "run `make test-dist`")
	runIn(t, dir, nil, "tar", "-xzf", archives[0], "--strip-components=1")
	runDemo(t, filepath.Join(dir, "magos"))
}

func TestInstalledByGoInstall(t *testing.T) {
	const module = "github.com/magos-serverless/magos"
	dir := t.TempDir()
	origin := filepath.Join(dir, "origin.git")
	runIn(t, dir, nil, "git", "init", "--quiet", "--bare", "--initial-branch=main", origin)
	runIn(t, origin, nil, "git", "fetch", "--quiet", "--update-shallow", testtools.Root(t), "HEAD:refs/heads/main")
	commit := strings.TrimSpace(runIn(t, origin, nil, "git", "rev-parse", "main"))
	runIn(t, dir, []string{
		"GOBIN=" + dir, "GOPRIVATE=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + origin + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"/cmd/magos@"+commit)
	runDemo(t, filepath.Join(dir, "magos"))
}

func TestTheArchivesOfOtherSystemsHoldTheirPrograms(t *testing.T) {
	for platform, program := range map[string]string{"darwin_arm64": "magos", "windows_amd64": "magos.exe"} {
		archives, _ := filepath.Glob(filepath.Join(testtools.Root(t), "dist", "release", "magos_*_"+platform+".tar.gz"))
		require.Len(t, archives, 1, "run `make test-dist`")
		dir := t.TempDir()
		runIn(t, dir, nil, "tar", "-xzf", archives[0], "--strip-components=1")
		built, err := buildinfo.ReadFile(filepath.Join(dir, program))
		require.NoError(t, err)
		system, architecture, _ := strings.Cut(platform, "_")
		require.Subset(t, built.Settings,
			[]debug.BuildSetting{{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: architecture}})
	}
}

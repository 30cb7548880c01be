package programs_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/program"
)

func TestTheDemoRunsAndRunsAgainAndStays(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "a folder")
	first := magos(t, "demo", "--dir", dir)
	first.AwaitEach(`Workspace app follows`, `output release = "v1"`, `202 Accepted(?s).*output release = "v2"`,
		`output password_fingerprint`,
		`(?s)database: Planned.*approved.*output size = "10GB"`, `output name = "assets-eu-west-1"`,
		`output name = "assets-us-west-1"`,
		`(?s)status is green.*firewall. \(downstream\).*triggers_replace = 5432 -> 6432`, `All of that is on record`,
		`What to try next`)
	require.Zero(t, first.AwaitExit())

	second := magos(t, "demo", "--dir", dir, "--stay")
	second.AwaitEach(`Workspace app follows`, `output release = "v3"`, `output release = "v4"`,
		`output password_fingerprint`,
		`output size = "30GB"`, `5432 -> 6432`, `The console: http://127\.0\.0\.1:\d+/login`, `It stays up`)
	sample := filepath.Join(dir, "sample")
	require.NoError(t, os.WriteFile(filepath.Join(sample, "app", "release.auto.tfvars"),
		[]byte(`release = "mine"`), 0o600))
	run(t, "git", "-C", sample, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-am",
		"Release mine")
	h, _ := program.Connect(t, dir, "demo")
	h.AwaitOutput("app", "release", "mine")
	assert.Zero(t, second.StopWith(syscall.SIGINT))
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	deep := filepath.Join(t.TempDir(), strings.Repeat("d", 80))
	require.NoError(t, os.Mkdir(deep, 0o700))
	for name, c := range map[string]struct {
		env, args []string
		message   string
	}{
		"an unknown flag points to the help": {
			nil, []string{"local", "--folder"}, "unknown flag: --folder (see magos local --help)",
		},
		"a file is no data folder": {nil, []string{"local", "--dir", file}, "create the data folder"},
		"a kubeconfig must exist": {
			nil, []string{"serve", "--kubeconfig", file + "-missing"}, "file-missing",
		},
		"a socket needs a short path": {
			[]string{"TMPDIR=" + deep}, []string{"local", "--dir", t.TempDir()}, "set TMPDIR",
		},
		"a setting must be readable": {
			[]string{"MAGOS_DRIFT_INTERVAL=often"}, []string{"local", "--dir", t.TempDir()}, "MAGOS_DRIFT_INTERVAL",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, "./cmd/magos", c.env, c.args...)
			assert.Equal(t, 1, p.AwaitExit())
			assert.Contains(t, p.Output(), c.message)
		})
	}
}

func TestVersion(t *testing.T) {
	t.Parallel()
	magos(t, "version").Await(`^magos \S+ go1\.`)
}

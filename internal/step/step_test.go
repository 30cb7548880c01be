package step

import (
	"net"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func run(t *testing.T, step api.Step) Outcome {
	return Run(t.Context(), Order{
		Step: step, Dir: t.TempDir(), Source: t.TempDir(), Env: environ.Env{"PATH": os.Getenv("PATH")},
	})
}

func TestHowACommandEnds(t *testing.T) {
	for script, want := range map[string]struct{ failure, output, report string }{
		`echo printed; echo said >&2`:                  {"", "said\n", "printed\n"},
		`echo printed; echo written > $(MAGOS_REPORT)`: {"", "printed\n", "written\n"},
		`sleep 600 & echo "$(echo left)"; exit 2`:      {"ended with exit status 2", "", "left\n"},
		`kill -SEGV $$`:              {"crashed (signal: segmentation fault", "", ""},
		`exit 137`:                   {"crashed (exit status 137)", "", ""},
		`sleep 600`:                  {"passed its time limit of 2s", "", ""},
		`head -c 17000000 /dev/zero`: {"its report passes the limit of 16 MiB", "", ""},
		`head -c 17000000 /dev/zero > "$MAGOS_REPORT"`: {"MAGOS_REPORT passes the limit", "", ""},
		`mkfifo "$MAGOS_REPORT"`:                       {"MAGOS_REPORT must be a file", "", ""},
	} {
		step := api.Step{When: api.AfterPlan, Report: api.ReportMarkdown, Command: []string{"sh", "-c", script}}
		if script == "sleep 600" {
			step.TimeoutSeconds = 2
		}
		outcome := run(t, step)
		assert.Equal(t, want.failure == "", outcome.Failure() == "", script)
		assert.Contains(t, outcome.Failure(), want.failure, script)
		assert.Equal(t, []string{want.output, want.report}, []string{string(outcome.Output), string(outcome.Report)},
			script)
	}
	assert.Contains(t, run(t, api.Step{Command: []string{"no-such-scanner"}}).Fault, `no program "no-such-scanner"`)
}

func TestACheckReachesTheNetworkOnlyIfItAsks(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	connect := api.Step{When: api.AfterPlan, Command: []string{
		"bash", "-c", "echo > /dev/tcp/" + strings.Replace(listener.Addr().String(), ":", "/", 1),
	}}
	if runtime.GOOS == "linux" {
		assert.Contains(t, string(run(t, connect).Output), "Network is unreachable")
	}
	connect.Allow = []api.Allowance{api.AllowNetwork}
	assert.Empty(t, run(t, connect).Failure())
}

func TestVariablesAreLines(t *testing.T) {
	variables, err := ParseVariables([]byte("# a comment\nA=x=y z\r\n\nEMPTY=\nA_SECRET_ALONE\nB=1"))
	assert.Equal(t, map[string]string{"A": "x=y z", "EMPTY": "", "B": "1"}, variables)
	assert.EqualError(t, err, "line 5 of MAGOS_ENV is not NAME=value: put a value of several lines in a file")
}

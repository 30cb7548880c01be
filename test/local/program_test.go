// Package local_test tests the built programs from outside.
package local_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/harness"
	"github.com/magos-serverless/magos/test/program"
	"github.com/magos-serverless/magos/test/testtools"
)

// The shared cluster has no functions, since the programs under test bring their own.
func TestMain(m *testing.M) { harness.Main(m, harness.Options{NoFunctions: true}) }

func start(t *testing.T, pkg string, env []string, args ...string) *program.Program {
	t.Helper()
	return program.Start(t, testtools.Build(t, pkg), env, args...)
}

func magos(t *testing.T, args ...string) *program.Program {
	return start(t, "./cmd/magos", []string{program.NoDriftChecks}, args...)
}

func run(t *testing.T, name string, args ...string) {
	t.Helper()
	command := exec.Command(name, args...)
	command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

package programs_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/testtools"
)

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

package job

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAModuleCannotReadTheRunnersMemory(t *testing.T) {
	if os.Getenv("AS_THE_RUNNER") == "" {
		self := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$")
		self.Dir, self.Env = "/", []string{"AS_THE_RUNNER=true", "PATH=" + os.Getenv("PATH")}
		if os.Getuid() == 0 { // Nothing is hidden from root, which no pod runs as.
			self.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65532, Gid: 65532}}
		}
		output, err := self.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return
	}
	open := func(file string) error { return exec.Command("/bin/sh", "-c", "exec </proc/$PPID/"+file).Run() }
	require.NoError(t, open("environ"))
	require.NoError(t, (&Job{Run: &api.Run{}}).TakeHandover())
	assert.Error(t, open("environ"))
	assert.Error(t, open("mem"))
	_, err := os.Executable()
	assert.NoError(t, err, "Terragrunt's relay needs it")
}

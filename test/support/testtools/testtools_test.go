package testtools

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBothEnginesInstallProvidersFromTheMirror(t *testing.T) {
	for _, engine := range []string{
		"opentofu/" + TofuVersion + "/tofu", "terraform/" + TerraformVersion + "/terraform",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tf"),
			[]byte(`resource "null_resource" "a" {}`), 0o600))
		command := exec.Command(filepath.Join(ToolDir(t), engine), "init", "-plugin-dir="+ProviderMirror(t))
		command.Dir, command.Env = dir, []string{"CHECKPOINT_DISABLE=1", "HOME=" + dir}
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		require.Contains(t, string(output), "hashicorp/null v"+NullProviderVersion)
	}
}

func TestAReservedPortIsFreeToListenOnAndGoesToNoOtherTest(t *testing.T) {
	port := ReservePort(t)
	require.Error(t, claimPort(t, port))
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	require.NoError(t, err)
	require.NoError(t, listener.Close())
}

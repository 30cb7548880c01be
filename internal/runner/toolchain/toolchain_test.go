package toolchain

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestProvidersComeFromTheToolFolderWhenTheLockFileVouchesForThem(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	_, err := writer.Create("terraform-provider-thing_v1.0.0")
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	toolDir := t.TempDir()
	folder := filepath.Join(toolDir, "providers", "example.test", "acme", "thing")
	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder,
		fmt.Sprintf("terraform-provider-thing_1.0.0_%s_%s.zip", runtime.GOOS, runtime.GOARCH)), archive.Bytes(), 0o600))

	for _, program := range []string{"tofu", "terraform"} {
		install := func(locked []byte) (string, error) {
			dir := t.TempDir()
			for name, text := range map[string]string{
				"cli.tfrc": cliConfig{}.text(filepath.Join(toolDir, "providers"), testtools.ProviderMirror(t)),
				"main.tf": "terraform {\n required_providers {\n thing = { source = " +
					"\"example.test/acme/thing\" }\n null = {}\n }\n}\n",
				".terraform.lock.hcl": fmt.Sprintf(
					"provider \"example.test/acme/thing\" {\n version = \"1.0.0\"\n hashes = [\"zh:%x\"]\n}\n",
					sha256.Sum256(locked)),
			} {
				require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			}
			command := exec.CommandContext(t.Context(), testtools.Path(t, program), "init", "-no-color")
			command.Dir, command.Env = dir, []string{
				"CHECKPOINT_DISABLE=1", "HOME=" + dir, "TF_CLI_CONFIG_FILE=cli.tfrc",
			}
			output, err := command.CombinedOutput()
			return string(output), err
		}
		output, err := install(archive.Bytes())
		require.NoError(t, err, output)
		assert.Contains(t, output, "Installed example.test/acme/thing v1.0.0")
		assert.Contains(t, output, "Installed hashicorp/null", "what the folder lacks comes from the mirror")

		output, err = install([]byte("another package"))
		require.Error(t, err)
		assert.Contains(t, output, "checksums")
	}
}

func TestWithNoMirrorTheRegistriesRemain(t *testing.T) {
	assert.Empty(t, cliConfig{}.text("", ""))
	assert.Contains(t, cliConfig{}.text("", "https://mirror.example.test/v1"),
		`url = "https://mirror.example.test/v1/"`)
	assert.Contains(t, cliConfig{}.text("/tools/providers", ""), "direct {")
}

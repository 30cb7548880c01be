package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestToolsFillsAFolderWithTheExactVersion(t *testing.T) {
	onPath, dir := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(testtools.Path(t, "tofu"), filepath.Join(onPath, "tofu")))
	t.Setenv("PATH", onPath)
	emptyMirror := httptest.NewServer(http.NotFoundHandler())
	defer emptyMirror.Close()
	t.Setenv("MAGOS_OPENTOFU_MIRROR_URL", emptyMirror.URL)

	path, err := installEngine(t.Context(), dir, "opentofu", "v"+testtools.TofuVersion, settings.Settings{})
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "opentofu", testtools.TofuVersion, "tofu"), path)

	t.Setenv("PATH", "")
	again, err := installEngine(t.Context(), dir, "opentofu", testtools.TofuVersion, settings.Settings{})
	require.NoError(t, err, "the copy runs, and is found where runners look")
	assert.Equal(t, path, again)

	_, err = toolsNamedBy([]string{"opentofu"})
	assert.ErrorContains(t, err, "write TOOL@VERSION")
}

func TestALockFileStandsForItsProviders(t *testing.T) {
	const provider = "registry.opentofu.org/hashicorp/null"
	lock, install := filepath.Join(t.TempDir(), ".terraform.lock.hcl"), settings.Settings{}
	install.ProviderMirror = testtools.ProviderMirror(t)
	require.NoError(t, os.WriteFile(lock, []byte("\ufeffprovider \""+provider+"\" {\r\n  version = \""+
		testtools.NullProviderVersion+"\"\r\n}\r\n"), 0o600))
	tools, err := toolsNamedBy([]string{lock})
	require.NoError(t, err)
	require.Len(t, tools, 1)

	dir := t.TempDir()
	path, err := installTool(t.Context(), dir, tools[0], install)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(path, "terraform-provider-null_v"+testtools.NullProviderVersion))
	tools[0].Hashes = []string{"h1:other"}
	_, err = installTool(t.Context(), dir, tools[0], install)
	assert.ErrorContains(t, err, "does not match the lock file")
}

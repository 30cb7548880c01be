package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestToolsFillsAFolderWithTheExactVersion(t *testing.T) {
	onPath, dir := t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(testtools.Path(t, "tofu"), filepath.Join(onPath, "tofu")))
	t.Setenv("PATH", onPath)
	emptyMirror := httptest.NewServer(http.NotFoundHandler())
	defer emptyMirror.Close()
	t.Setenv("MAGOS_OPENTOFU_MIRROR_URL", emptyMirror.URL)

	path, err := installEngine(t.Context(), dir, "opentofu@v"+testtools.TofuVersion)
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "opentofu", testtools.TofuVersion, "tofu"), path)

	t.Setenv("PATH", "")
	again, err := installEngine(t.Context(), dir, "opentofu@"+testtools.TofuVersion)
	require.NoError(t, err, "the copy runs, and is found where runners look")
	assert.Equal(t, path, again)

	_, err = installEngine(t.Context(), dir, "opentofu")
	assert.ErrorContains(t, err, "write ENGINE@VERSION")
}

package release_test

import (
	"archive/tar"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/release"
)

func TestTheRegistryAndTheArchiveGetTheSameUnprivilegedImage(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag, err := name.NewTag(server.Listener.Addr().String() + "/magos/hello:v1")
	require.NoError(t, err)
	program, archive := filepath.Join(t.TempDir(), "program"), filepath.Join(t.TempDir(), "images", "hello.tar")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\n"), 0o700))

	first, err := release.Build("hello", program)
	require.NoError(t, err)
	require.NoError(t, release.Push(t.Context(), first, tag))
	second, err := release.Build("hello", program)
	require.NoError(t, err)
	require.NoError(t, release.Save(second, tag, archive))

	pulled, err := remote.Image(tag)
	require.NoError(t, err)
	require.NoError(t, validate.Image(pulled))
	loaded, err := tarball.ImageFromPath(archive, &tag)
	require.NoError(t, err)
	config, err := pulled.ConfigFile()
	require.NoError(t, err)
	loadedConfig, err := loaded.ConfigFile()
	require.NoError(t, err)
	assert.Equal(t, config, loadedConfig, "two builds give the same layers")
	assert.Equal(t, "65532:65532", config.Config.User)
	assert.Equal(t, []string{"/usr/local/bin/hello"}, config.Config.Entrypoint)

	modes := map[string]int64{}
	for files := tar.NewReader(mutate.Extract(pulled)); ; {
		header, err := files.Next()
		if err == io.EOF {
			break
		}
		require.NoError(t, err)
		modes[header.Name] = header.Mode
	}
	assert.Subset(t, modes,
		map[string]int64{"usr/local/bin/hello": 0o755, "etc/ssl/certs/ca-certificates.crt": 0o644, "tmp": 0o1777})
}

func TestTheGitLayerHoldsAllThatGitLoads(t *testing.T) {
	files, err := release.Git()
	require.NoError(t, err)
	loaded, err := exec.Command("ldd", files["/usr/bin/git"].Source).Output()
	require.NoError(t, err)
	libraries := regexp.MustCompile(`/lib\S+`).FindAllString(string(loaded), -1)
	require.NotEmpty(t, libraries)
	for _, library := range libraries {
		assert.Contains(t, files, "/usr"+library)
	}
	assert.NotContains(t, files, "/usr/lib/git-core/git-remote-http")
}

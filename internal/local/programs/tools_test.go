package programs

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const released = "#!/bin/sh\necho Client Version: v" + KubernetesVersion + "\n"

// emptyMachine gives the test a PATH and a cache with nothing in them, and returns the folder on PATH.
func emptyMachine(t *testing.T) string {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	return bin
}

func kubectlFrom(t *testing.T, body string) (Program, *atomic.Int32) {
	var downloads atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.HasPrefix(r.URL.Path, "/release/v"+KubernetesVersion+"/bin/") || body == "":
			http.NotFound(w, r)
		case strings.HasSuffix(r.URL.Path, "/kubectl.sha256"):
			_, _ = fmt.Fprintf(w, "%x\n", sha256.Sum256([]byte(released)))
		default:
			downloads.Add(1)
			_, _ = io.WriteString(w, body)
		}
	}))
	t.Cleanup(site.Close)
	program := Kubectl
	program.Download = kubernetesRelease(site.URL, "kubectl")
	return program, &downloads
}

func TestPathIsUsedWhenItFits(t *testing.T) {
	for version, fits := range map[string]bool{
		"1.34.0": true, "1.35.2": true, "1.33.9-eks.1": true, "1.31.0": false, "2.34.3": false, "unknown": false,
	} {
		t.Run(version, func(t *testing.T) {
			own := filepath.Join(emptyMachine(t), "kubectl")
			require.NoError(t, os.WriteFile(own, []byte("#!/bin/sh\necho Client Version: v"+version+"\n"), 0o755))
			program, _ := kubectlFrom(t, released)
			paths, err := Ensure(t.Context(), io.Discard, program)
			require.NoError(t, err)
			assert.Equal(t, fits, paths["kubectl"] == own)
		})
	}
}

func TestConcurrentCallersDownloadOnce(t *testing.T) {
	emptyMachine(t)
	program, downloads := kubectlFrom(t, released)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			paths, err := Ensure(t.Context(), io.Discard, program)
			assert.NoError(t, err)
			content, _ := os.ReadFile(paths["kubectl"])
			assert.Equal(t, released, string(content))
		})
	}
	callers.Wait()
	assert.EqualValues(t, 1, downloads.Load())
}

func TestFailedDownloadInstallsNothing(t *testing.T) {
	for name, c := range map[string]struct{ body, message string }{
		"a wrong checksum is refused":     {"something else", "not the published"},
		"a missing release names the fix": {"", "404 Not Found; put kubectl"},
	} {
		t.Run(name, func(t *testing.T) {
			emptyMachine(t)
			program, _ := kubectlFrom(t, c.body)
			_, err := Ensure(t.Context(), io.Discard, program)
			require.ErrorContains(t, err, c.message)
			cache, _ := CacheDir()
			left, _ := filepath.Glob(filepath.Join(cache, "*", "bin", "*"))
			assert.Empty(t, left)
		})
	}
}

func TestDownloadShowsProgress(t *testing.T) {
	emptyMachine(t)
	program, _ := kubectlFrom(t, released)
	var progress strings.Builder
	_, err := Ensure(t.Context(), &progress, program)
	require.NoError(t, err)
	assert.Contains(t, progress.String(), "Downloading kubectl "+KubernetesVersion)
	assert.Contains(t, progress.String(), "100%")
}

func TestCondaFailureIsReportedAndNotCached(t *testing.T) {
	script := "#!/bin/sh\necho no such package \"$@\"\nexit 1\n"
	require.NoError(t, os.WriteFile(filepath.Join(emptyMachine(t), "mamba"), []byte(script), 0o755))
	program, downloads := kubectlFrom(t, released)
	for range 2 {
		_, err := Ensure(t.Context(), io.Discard, program)
		require.ErrorContains(t, err, "--channel conda-forge kubernetes-client=="+KubernetesVersion)
	}
	assert.Zero(t, downloads.Load())
}

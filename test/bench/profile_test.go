//go:build bench

package bench_test

import (
	"flag"
	"os"
	"path/filepath"
	"runtime/pprof"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/harness"
)

var profiles = flag.String("profiles", "", "a folder for CPU profiles, which slow the measurements down")

// profiled does work and, if asked, keeps CPU profiles: one of this process, which holds the functions and etcd,
// and one of the API server, over ten seconds.
func profiled(h *harness.H, name string, work func()) {
	if *profiles == "" {
		work()
		return
	}
	require.NoError(h.T, os.MkdirAll(*profiles, 0o700))
	own, err := os.Create(filepath.Join(*profiles, name+"-functions.pprof"))
	require.NoError(h.T, err)
	require.NoError(h.T, pprof.StartCPUProfile(own))
	var server sync.WaitGroup
	server.Go(func() {
		profile, err := h.Client.Raw().Get().AbsPath("/debug/pprof/profile").Param("seconds", "10").DoRaw(h.T.Context())
		assert.NoError(h.T, err)
		assert.NoError(h.T, os.WriteFile(filepath.Join(*profiles, name+"-apiserver.pprof"), profile, 0o600))
	})
	work()
	pprof.StopCPUProfile()
	server.Wait()
	require.NoError(h.T, own.Close())
}

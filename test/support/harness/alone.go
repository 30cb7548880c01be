package harness

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local"
)

// Alone is New on a control plane of the test's own, which has no functions and no kubelet and needs no Main.
// Its etcd syncs to disk, as a real one does, and its API server can be profiled, so it suits measurements.
func Alone(t testing.TB) *H {
	t.Helper()
	return AloneWith(t, nil)
}

// AloneWith is Alone with a kubelet that runs these programs.
func AloneWith(t testing.TB, programs map[string][]string) *H {
	t.Helper()
	emptyMirror := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(emptyMirror.Close)
	install, err := testSettings(Options{}, "", emptyMirror.URL)
	require.NoError(t, err)
	cluster, err := local.Start(t.Context(), local.Options{
		Dir: t.TempDir(), Progress: io.Discard, APIServerFlags: []string{"--profiling=true"}, Programs: programs,
	})
	require.NoError(t, err)
	t.Cleanup(cluster.Stop)
	return (&H{
		T: t, Cluster: cluster, Client: cluster.Plane.Client, Config: cluster.Plane.Admin, Settings: install,
	}).Sibling()
}

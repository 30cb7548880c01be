package local

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/internal/local/controlplane"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// A real API server cannot be told when to load a policy. test/functions has its answer to the probe.
func TestAStartWaitsUntilThePoliciesAreEnforced(t *testing.T) {
	const hangUp = 0
	answers := []int{
		http.StatusCreated, hangUp, http.StatusServiceUnavailable, http.StatusTooManyRequests,
		http.StatusGatewayTimeout, http.StatusForbidden,
	}
	var probes atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "All", r.URL.Query().Get("dryRun"))
		answer := answers[probes.Add(1)-1]
		if answer == hangUp {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(answer)
	}))
	defer server.Close()
	client, err := kube.New(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	cluster := &Cluster{Plane: &controlplane.Plane{Client: client}}
	require.NoError(t, cluster.awaitPolicies(t.Context()))
	assert.EqualValues(t, len(answers), probes.Load())
}

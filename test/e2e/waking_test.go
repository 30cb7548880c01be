//go:build e2e && waking

package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// TestWaking reports how long an event takes from zero pods, beside an empty Go function. Run it with `make
// e2e-waking`.
func TestWaking(t *testing.T) {
	const rounds = 9
	c := connect(t)
	acceptEventingKinds(t)
	install(t, "knative")
	kubectl(t, "-n", system, "create", "-f", "/run/config/empty-function.yaml")
	kubectl(t, "-n", system, "wait", "--for=condition=Ready", "--timeout="+patience.String(), "ksvc", "--all")

	// The Workspace does not exist, so the function answers after its first read of the API server.
	hint := relay.ObjectEvent(c.config.Host, routes.Sources[0], api.GroupVersion.WithKind("Workspace"),
		kube.Change{Verb: "update", Namespace: "default", Name: "absent", Object: []byte("{}")})
	order, took := []string{"empty", routes.Workspace}, map[string][]time.Duration{}
	for range rounds {
		c.awaitZero(t)
		for _, name := range order {
			began := time.Now()
			require.NoError(t, relay.Post(nil, functionURL(name))(background, hint))
			took[name] = append(took[name], time.Since(began).Round(time.Millisecond))
			eventually(t, "the start is over", func(t *assert.CollectT) {
				assert.Equal(t, "Running", string(c.functionPods(t, name)[0].Status.Phase))
			})
		}
		slices.Reverse(order)
	}
	median := func(name string) time.Duration { return slices.Sorted(slices.Values(took[name]))[rounds/2] }
	t.Logf("medians: workspace %v, empty %v, ratio %.2f; all: %v",
		median(routes.Workspace), median("empty"), float64(median(routes.Workspace))/float64(median("empty")), took)
}

// Package functions_test calls functions directly, or starts replicas of its own, on an API server where nothing else
// runs. The runner cap and the pings span the cluster, so the fleet tests take turns, and come first by file name.
package functions_test

import (
	"testing"

	"github.com/magos-serverless/magos/test/support/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m, harness.Options{NoFunctions: true, NoKubelet: true})
}

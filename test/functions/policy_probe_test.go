package functions_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/config"
	"github.com/magos-serverless/magos/test/support/harness"
)

func TestTheProbeOfLocalModeIsRefusedByTheLastPolicyThatItApplies(t *testing.T) {
	t.Parallel()
	manifests, err := config.Manifests()
	require.NoError(t, err)
	assert.Contains(t, string(manifests[len(manifests)-1]), "policyName: magos-signatures")
	assert.ErrorContains(t, harness.New(t).ProbePolicies(t.Context()), "Policy 'magos-signatures'")
}

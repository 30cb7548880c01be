package settings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/platform/settings"
)

func TestDefaultsThatCannotBeUsedStopTheStart(t *testing.T) {
	for text, want := range map[string]string{
		"pod: {variables: []}": "pod.variables", "serviceaccountname: a": "serviceaccountname", "[": "line 1",
		"serviceAccountName: A_b": "A_b", "plan: {timeoutSeconds: 0}": "at least 1", "sync: {period: 1w}": "6h",
		"sync: {period: 1h, schedule: '@daily'}": "not both", "sync: {policy: all}": "sync.policy",
		"pod: {env: [{name: MAGOS_RUN}]}": "MAGOS_RUN", "defaults.yaml": "cannot unmarshal",
	} {
		t.Setenv(settings.EnvDefaults, text)
		_, err := settings.FromEnvironment()
		assert.ErrorContains(t, err, "MAGOS_DEFAULTS", text)
		assert.ErrorContains(t, err, want, text)
	}
	none, err := settings.ParseDefaults("# nothing yet\n")
	require.NoError(t, err)
	assert.Nil(t, none)
}

package masking

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPastTheLimitOnlyValuesThatTheStateLacksAreForgotten(t *testing.T) {
	var values [][]byte
	for i := range maxKnownSecrets + 2 {
		values = append(values, fmt.Appendf(nil, "value-%04d", i))
	}
	_, err := withinLimits(slices.Clone(values), string(bytes.Join(values, nil)))
	require.ErrorContains(t, err, "split the Workspace")

	kept, err := withinLimits(slices.Clone(values), base64.StdEncoding.EncodeToString([]byte("user:value-0000")))
	require.NoError(t, err)
	assert.Equal(t, slices.Concat(values[:1], values[3:]), kept)
}

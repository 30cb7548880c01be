package outputs

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/statefile"
)

func TestAnOutputsDigestFollowsItsValueAndCannotBeMadeWithoutTheState(t *testing.T) {
	digest := func(lineage, value string) string {
		output, _, err := describeOutput("a", statefile.Output{Value: []byte(value)}, lineage)
		require.NoError(t, err)
		return output.Digest
	}
	assert.Equal(t, "93e7271adb7db35a4290cef857f3fdaa", digest("l", "[1, 2]"),
		"consumers' stored fingerprints cover it")
	assert.Equal(t, digest("l", "[1, 2]"), digest("l", "[1,\n2]"))
	assert.NotEqual(t, digest("l", "1"), digest("l", `"1"`))
	assert.NotEqual(t, digest("l", "1"), digest("m", "1"))
}

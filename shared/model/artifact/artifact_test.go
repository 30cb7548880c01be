package artifact_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

func TestMountedChunksAreJoinedInOrderAndChecked(t *testing.T) {
	ref, packed, err := artifact.Pack(&api.Run{}, artifact.SavedPlan, []byte("content"), artifact.MaxSize)
	require.NoError(t, err)
	ref.Store, ref.Chunks = api.StoreSecret, 2
	read := func(chunks ...[]byte) ([]byte, error) {
		dir := t.TempDir()
		for index, chunk := range chunks {
			require.NoError(t, os.WriteFile(filepath.Join(dir, artifact.Projection(ref)[index].Secret.Items[0].Path),
				chunk, 0o600))
		}
		return artifact.ReadMounted(dir, ref)
	}
	first, second := packed[:5], packed[5:]

	content, err := read(first, second)
	require.NoError(t, err)
	assert.Equal(t, "content", string(content))
	for want, chunks := range map[string][][]byte{
		"is gone": {first}, "bytes, not": {first, second[1:]}, "its digest is not the recorded one": {second, first},
	} {
		_, err := read(chunks...)
		assert.ErrorIs(t, err, artifact.ErrDamaged, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestContentPastTheLimitIsRefused(t *testing.T) {
	_, _, err := artifact.Pack(&api.Run{}, artifact.SavedPlan, make([]byte, artifact.MaxContent+1), artifact.MaxSize)
	assert.ErrorContains(t, err, "the limit is 512 MiB")
}

package remote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestAFetchIsMeasuredUnpacked(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	// The second file is a small delta of the first, which itself compresses to almost nothing.
	text := strings.Repeat("a line\n", 100_000)
	repo.Commit(map[string]string{"a": text, "b": text + "more"})
	remote, err := New(nil, "team", repo.URL, nil, false)
	require.NoError(t, err)

	_, err = remote.snapshot(t.Context(), "main", "", 1<<20)
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.ErrorContains(t, err, "more than 1 MiB unpacked")
	_, err = remote.snapshot(t.Context(), "main", "", 2<<20)
	assert.NoError(t, err)
}

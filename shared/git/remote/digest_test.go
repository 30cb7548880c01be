package remote_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestASlashMakesTheDigestCoverOnlyNames(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	digest := func(string) string {
		snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
		require.NoError(t, err)
		digest, err := snapshot.Digest([]string{"lib/"})
		require.NoError(t, err)
		return digest
	}
	first := digest(repo.Commit(files{"lib/deep/a": "one"}))
	assert.Equal(t, first, digest(repo.Commit(files{"lib/deep/a": "two", "other": ""})))
	all := []string{
		first, digest(repo.Commit(files{"lib/deep/b": ""})), digest(repo.MakeExecutable("lib/deep/b")),
		digest(repo.Symlink("lib/link", "deep/a")), digest(repo.Symlink("lib/link", "deep/b")),
		digest(repo.Remove("lib/deep/a")),
	}
	for i, one := range all {
		assert.NotContains(t, all[:i], one)
	}
}

package remote_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestARepositoryOnDiskIsReadWhateverTheProcessSaysToGit(t *testing.T) {
	repo := gitserver.NewRepo(t)
	commit := repo.Commit(files{"file": "text"})
	origin := anonymous(t, "file://"+repo.Dir)
	origin.AllowLocal = true
	for name, value := range map[string]string{
		"GIT_NAMESPACE": "other", "GIT_PROTOCOL": "version=2", "GIT_OBJECT_DIRECTORY": t.TempDir(),
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, value)
			checkout, err := origin.Checkout(t.Context(), "main", t.TempDir(), ".")
			require.NoError(t, err)
			assert.Equal(t, commit, checkout.Commit)
		})
	}
}

package remote_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

const cappedRepository = "MAGOS_TEST_CAPPED_REPOSITORY"

// The test runs itself again, with less memory than the file has. The server is the worst kind, which sends it anyway.
func TestALargeFileIsNeverInMemory(t *testing.T) {
	t.Parallel()
	if repoURL := os.Getenv(cappedRepository); repoURL != "" {
		origin, err := remote.New(nil, "team", repoURL, nil, false)
		require.NoError(t, err)
		require.NoError(t, parallel.ForEach(t.Context(), []string{t.TempDir(), t.TempDir()}, func(dir *string) error {
			_, err := origin.Checkout(t.Context(), "main", *dir, ".")
			return err
		}))
		return
	}
	repo := gitserver.NewRepo(t)
	repo.SendsWholeCommits = true
	repo.Commit(files{"large": strings.Repeat("filler..", 150<<17)})
	capped := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -d 131072 && exec "$0" -test.run "^$1$"`,
		os.Args[0], t.Name())
	capped.Env = append(os.Environ(), cappedRepository+"="+repo.URL)
	output, err := capped.CombinedOutput()
	assert.NoError(t, err, "%.2000s", output)
	assert.Equal(t, 2, repo.Fetches())
}

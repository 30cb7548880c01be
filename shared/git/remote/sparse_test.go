package remote_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func noise(size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return string(content)
}

func filesIn(t *testing.T, dir string) (names []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestOnlyWhatIsAskedForIsFetchedAndWritten(t *testing.T) {
	t.Parallel()
	large := noise(2 << 20)
	for name, server := range map[string]*gitserver.Server{
		"HTTP": gitserver.New(t), "SSH": gitserver.NewSSH(t), "plain": gitserver.New(t),
	} {
		t.Run(name, func(t *testing.T) {
			server.SendsWholeCommits = name == "plain"
			repo := server.NewRepo("acme/infra")
			repo.Commit(map[string]string{
				"app/main.tf": "a", "common/tags.tf": "b", "README": "c", "data/large": large,
			})
			repo.Symlink("app/tags.tf", "../common/tags.tf")
			origin, dir := remoteOf(t, repo), t.TempDir()
			checkout, err := origin.Checkout(t.Context(), "main", dir, "app")
			require.NoError(t, err)
			assert.Equal(t, []string{"README", "app/main.tf", "app/tags.tf", "common/tags.tf"}, filesIn(t, dir),
				"a small commit lacks only its large files")
			assert.False(t, checkout.IsWhole())

			repo.CommitMany("other", 1001)
			dir = t.TempDir()
			checkout, err = origin.Checkout(t.Context(), "main", dir, "app", "absent")
			require.NoError(t, err)
			assert.Equal(t, []string{"app/main.tf", "app/tags.tf", "common/tags.tf"}, filesIn(t, dir))
			if name == "HTTP" {
				assert.Less(t, server.BytesSent(), 1<<20)
			}
			require.NoError(t, checkout.Add(t.Context(), "."))
			assert.True(t, checkout.IsWhole())
			assert.Len(t, filesIn(t, dir), 1006)

			snapshot, err := origin.Snapshot(t.Context(), "main")
			require.NoError(t, err)
			content, err := fs.ReadFile(snapshot, "data/large")
			require.NoError(t, err)
			assert.True(t, string(content) == large, "a large file arrives when it is read")
		})
	}
}

func TestDeltasArriveWhole(t *testing.T) {
	t.Parallel()
	repo, files, random := gitserver.NewRepo(t), map[string]string{}, rand.New(rand.NewPCG(1, 2))
	text := noise(900 << 10)
	for i := range 12 { // Together they pass what a fetch keeps in memory.
		from, to := random.IntN(len(text)), random.IntN(len(text))
		text = text[from:] + fmt.Sprint(i) + text[:from]
		text = text[:to] + "edit" + text[to:]
		files[fmt.Sprint("file", i)] = text
	}
	repo.Commit(files)
	repo.Git("repack", "-adf")
	snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
	require.NoError(t, err)
	require.Less(t, repo.BytesSent(), 4<<20, "the server sent deltas")
	for name, want := range files {
		content, err := fs.ReadFile(snapshot, name)
		require.NoError(t, err)
		assert.True(t, string(content) == want, name)
	}
}

func TestABundleLeavesOutLargeFilesOnlyWhenItMust(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	for _, size := range []int{2 << 20, 33 << 20} {
		repo.Commit(map[string]string{"app/main.tf": "a", "large": noise(size)})
		snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
		require.NoError(t, err)
		pack, err := snapshot.Bundle(t.Context())
		require.NoError(t, err)
		opened, err := remote.OpenBundle(t.Context(), pack)
		require.NoError(t, err)
		checkout, err := remoteOf(t, repo).Write(t.Context(), opened, t.TempDir(), "app")
		require.NoError(t, err)
		if err := checkout.Add(t.Context(), "large"); size < 32<<20 {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, `a preview has no room for the file "large"`)
		}
	}
}

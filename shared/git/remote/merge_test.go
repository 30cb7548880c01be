package remote_test

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func block(name, size string) string {
	return fmt.Sprintf("resource \"x\" %q {\n  name = %[1]q\n  size = %s\n}\n\n", name, size)
}

func TestAMergeIsGitsOwn(t *testing.T) {
	t.Parallel()
	a, b, c := block("a", "1"), block("b", "1"), block("c", "1")
	for name, test := range map[string]struct {
		base, head files
		conflict   string
	}{
		"other files": {files{"one/new.tf": a}, files{"one/main.tf": b, "one.tf": c}, ""},
		"other lines": {
			files{"one/main.tf": block("a", "2") + b}, files{"one/main.tf": a + block("b", "3")}, "",
		},
		"a block that ends like its neighbour": {
			files{"one/main.tf": a + c + b}, files{"one/main.tf": block("a", "2") + b}, "",
		},
		"the same edit":                 {files{"one/main.tf": c}, files{"one/main.tf": c, "x": "x"}, ""},
		"a folder that both add":        {files{"new/a.tf": a}, files{"new/b.tf": b}, ""},
		"a folder that both empty":      {files{"two/a.tf": ""}, files{"two/b.tf": ""}, ""},
		"a removed folder gains a file": {files{"two": ""}, files{"two/c.tf": c}, ""},
		"the same line": {
			files{"one/main.tf": block("a", "2") + b}, files{"one/main.tf": block("a", "3") + b}, "one/main.tf",
		},
		"an edit of a removed file":          {files{"two/a.tf": ""}, files{"two/a.tf": c}, "two/a.tf"},
		"a file that both add":               {files{"x": "1"}, files{"x": "2"}, "x"},
		"a file where the base has a folder": {files{"x/y": "1"}, files{"x": "2"}, "x"},
		"an edit of a renamed file": {
			files{"one/main.tf": "", "moved.tf": a + b}, files{"one/main.tf": a + block("b", "3")}, "",
		},
		"a renamed folder gains a file": {
			files{"two": "", "three/a.tf": a, "three/b.tf": b}, files{"two/c.tf": c}, "three/c.tf",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := gitserver.NewRepo(t)
			change := func(changes files) string {
				changes = maps.Clone(changes)
				for name, text := range changes {
					if text == "" {
						repo.Remove(name)
						delete(changes, name)
					}
				}
				return repo.Commit(changes)
			}
			repo.Commit(files{"one/main.tf": a + b, "two/a.tf": a, "two/b.tf": b})
			repo.Git("switch", "--quiet", "--create", "feature")
			head := change(test.head)
			repo.Git("switch", "--quiet", "main")
			base := change(test.base)
			for range 5 { // The first fetch does not reach where they parted.
				base = repo.Commit(nil)
			}
			session, err := anonymous(t, repo.URL).Open(t.Context())
			require.NoError(t, err)
			defer session.Close()
			_, merged, err := session.Merge(t.Context(), base, head)
			if test.conflict != "" {
				require.ErrorIs(t, err, remote.ErrConflict)
				assert.ErrorContains(t, err, "conflict in "+test.conflict)
				return
			}
			require.NoError(t, err)
			pack, err := merged.Bundle(t.Context())
			require.NoError(t, err)
			opened, err := remote.OpenBundle(t.Context(), pack)
			require.NoError(t, err)
			repo.Git("merge", "--quiet", "--message", "Merge", "feature")
			byGit, err := anonymous(t, repo.URL).Snapshot(t.Context(), "main")
			require.NoError(t, err)
			wanted, _ := byGit.Digest([]string{"."})
			found, _ := opened.Digest([]string{"."})
			assert.Equal(t, wanted, found)
		})
	}
}

// parted commits on two branches, and returns how to merge them.
func parted(t *testing.T, repo *gitserver.Repo, common, base, head files) func() (*remote.Snapshot, error) {
	repo.Commit(common)
	repo.Git("switch", "--quiet", "--create", "feature")
	theirs := repo.Commit(head)
	repo.Git("switch", "--quiet", "main")
	ours := repo.Git("rev-parse", "HEAD")
	if base != nil {
		ours = repo.Commit(base)
	}
	session, err := anonymous(t, repo.URL).Open(t.Context())
	require.NoError(t, err)
	t.Cleanup(session.Close)
	return func() (*remote.Snapshot, error) {
		_, merged, err := session.Merge(t.Context(), ours, theirs)
		return merged, err
	}
}

func TestAMergeFetchesOnlyTheLargeFilesThatGitReads(t *testing.T) {
	t.Parallel()
	repo, filler := gitserver.NewRepo(t), strings.Repeat("-", 1<<20)+"\n"
	noise := make([]byte, 2<<20)
	_, _ = rand.Read(noise)
	merged, err := parted(t, repo, files{"both": "a\n" + filler + "b\n", "one": "x" + string(noise)},
		files{"both": "A\n" + filler + "b\n"}, files{"both": "a\n" + filler + "B\n", "one": string(noise)})()
	require.NoError(t, err)
	text, err := fs.ReadFile(merged, "both")
	require.NoError(t, err)
	assert.Equal(t, "A\nB\n", strings.Replace(string(text), filler, "", 1))
	assert.Less(t, repo.BytesSent(), 1<<20)
}

func TestAMergeThatNeedsTooMuchMemoryIsRefused(t *testing.T) {
	t.Parallel()
	lines := strings.Repeat("\n", 12<<20)
	_, err := parted(t, gitserver.NewRepo(t), files{"f": "a" + lines + "b"}, files{"f": "A" + lines + "b"},
		files{"f": "a" + lines + "B"})()
	assert.ErrorIs(t, err, remote.ErrTooLarge)
}

func TestAMergeIgnoresTheUsersConfigurationAndSaysWhenGitIsMissing(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[merge \"own\"]\ndriver=true\n"), 0o600))
	t.Setenv("HOME", home)
	common := files{".gitattributes": "* merge=own\n", "f": "1"}
	both := parted(t, gitserver.NewRepo(t), common, files{"f": "2"}, files{"f": "3"})
	ahead := parted(t, gitserver.NewRepo(t), common, nil, files{"f": "3"})
	_, err := both()
	require.ErrorIs(t, err, remote.ErrConflict)

	t.Setenv("PATH", t.TempDir())
	_, err = both()
	require.ErrorIs(t, err, remote.ErrNoGit)
	_, err = ahead()
	assert.NoError(t, err, "a branch that is only ahead needs no git")
}

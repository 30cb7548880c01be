package remote_test

import (
	"fmt"
	"maps"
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

package savedplan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, tree string, files map[string]string) string {
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Join(tree, filepath.Dir(name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(tree, name), []byte(text), 0o644))
	}
	return tree
}

func TestARestoredWorkingCopyIsTheOneThatWasPlanned(t *testing.T) {
	for name, size := range map[string]int{
		"a small checkout is saved whole": 1, "a large one is saved as its changes": 2 * smallCheckout,
	} {
		t.Run(name, func(t *testing.T) {
			commit := map[string]string{
				"filler": strings.Repeat("x", size), "app/edited": "before", "app/gone/file": "x", "app/run.sh": "x",
			}
			planned := write(t, t.TempDir(), commit)
			baseline, err := NewBaseline(planned, "abc")
			require.NoError(t, err)
			module := strings.Repeat("m", 100_000)
			write(t, planned, map[string]string{
				"app/edited": "after!", "app/.terraform/modules/a/main.tf": module,
				"app/.terraform/modules/b/main.tf":   module,
				"app/.terraform/modules/a/.git/pack": module + "1", "app/.terraform/providers/p": module + "2",
			})
			require.NoError(t, os.RemoveAll(filepath.Join(planned, "app/gone")))
			require.NoError(t, os.Mkdir(filepath.Join(planned, "app/empty"), 0o755))
			require.NoError(t, os.Symlink("edited", filepath.Join(planned, "app/link")))
			require.NoError(t, os.Chmod(filepath.Join(planned, "app/run.sh"), 0o700))

			packed, err := Pack(Manifest{Dir: "app", Secrets: [][]byte{{0xff}}}, []byte("plan"), planned, baseline)
			require.NoError(t, err)
			assert.Less(t, len(packed), 2*len(module),
				"a module is stored once, without providers, git data or unchanged files")
			saved, err := Open(packed)
			require.NoError(t, err)
			assert.Equal(t, "plan", string(saved.Plan))
			assert.Equal(t, [][]byte{{0xff}}, saved.Secrets)
			require.Equal(t, size > smallCheckout, saved.Commit == "abc")

			applied := t.TempDir()
			if saved.Commit != "" {
				write(t, applied, commit)
			}
			require.NoError(t, saved.Restore(applied))
			want, err := scan(planned)
			require.NoError(t, err)
			got, err := scan(applied)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}

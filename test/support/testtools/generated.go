package testtools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Generated requires a file, named from the top of the checkout, to hold this text. Under make generate it writes it.
func Generated(t testing.TB, path, text string) {
	t.Helper()
	path = filepath.Join(Root(t), path)
	if os.Getenv("GENERATE") != "" {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, text, string(stored), "run make generate")
}

// TableCell keeps plain text from being read as Markdown's or HTML's markup.
var TableCell = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "\n", " ").Replace

package journal

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMessageIsRedactedBeforeItIsCut(t *testing.T) {
	log := New(io.Discard)
	log.Secrets.Add("MARKER-that-straddles-the-limit")
	for padding := maxMessage - 20; padding < maxMessage; padding++ {
		message := log.Presentable(
			strings.Repeat("x", padding) + "MARKER-that-straddles-the-limit" + strings.Repeat("é", 20))
		require.LessOrEqual(t, len(message), maxMessage)
		require.True(t, utf8.ValidString(message))
		require.NotContains(t, message, "M")
	}
}

func TestALongLogKeepsItsStartAndItsEnd(t *testing.T) {
	log := New(io.Discard)
	log.Printf("first")
	for range 10 {
		log.Printf("%s", strings.Repeat("x", 1<<20))
	}
	log.Printf("last")
	kept := string(log.Bytes())
	assert.Less(t, len(kept), logHead+logTail+100)
	assert.True(t, strings.HasPrefix(kept, "magos: first\n") && strings.HasSuffix(kept, "magos: last\n") &&
		strings.Contains(kept, "bytes are left out"))
}

// Package journal keeps a run's log, and masks every text that leaves the runner.
package journal

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/magos-serverless/magos/internal/runner/redact"
)

const maxMessage = 2048

// A long log is stored as its start and its end.
const (
	logHead = 1 << 20
	logTail = 3 << 20
)

// Log is the run's log. Nothing enters it unredacted.
type Log struct {
	// Secrets are masked wherever they appear.
	Secrets redact.Redactor
	// Doubtful may be secret. The readable plan shows those that turn out not to be.
	Doubtful redact.Redactor
	kept     keptLog
}

// New returns a log that is also written to live.
func New(live io.Writer) *Log { return &Log{kept: keptLog{live: live}} }

// MaskCopies masks values that the engine marks as sensitive in one place and not in another. An engine prints such a
// document member by member, so the log hides even its ordinary ones where they stand alone in quotes.
func (l *Log) MaskCopies(values ...string) {
	l.Secrets.AddCopies(values...)
	l.Doubtful.AddQuotedMembers(values...)
}

// Printf adds a line of the runner's own.
func (l *Log) Printf(format string, args ...any) {
	_, _ = io.WriteString(&l.kept, l.mask("magos: "+fmt.Sprintf(format, args...)+"\n"))
}

func (l *Log) mask(text string) string { return l.Doubtful.String(l.Secrets.String(text)) }

// Presentable makes text fit for a status. It redacts before it cuts, or half a secret could survive.
func (l *Log) Presentable(text string) string {
	const ellipsis = "…"
	text = strings.ToValidUTF8(l.mask(strings.TrimSpace(text)), "?")
	if len(text) > maxMessage {
		text = strings.ToValidUTF8(text[:maxMessage-len(ellipsis)], "") + ellipsis
	}
	return text
}

// Stream returns a writer for one of the engine's streams.
func (l *Log) Stream() *redact.Writer { return l.Secrets.Writer(withoutDoubtful{l}) }

// withoutDoubtful is given whole lines.
type withoutDoubtful struct{ *Log }

func (w withoutDoubtful) Write(lines []byte) (int, error) {
	_, err := io.WriteString(&w.kept, w.Doubtful.String(string(lines)))
	return len(lines), err
}

// Bytes returns the log to store.
func (l *Log) Bytes() []byte { return l.kept.bytes() }

// IsWhole reports that Bytes leaves nothing out.
func (l *Log) IsWhole() bool {
	l.kept.mu.Lock()
	defer l.kept.mu.Unlock()
	return l.kept.dropped == 0 && len(l.kept.tail) <= logTail
}

type keptLog struct {
	mu         sync.Mutex
	live       io.Writer
	head, tail []byte
	dropped    int
}

// Write never fails, because an engine whose output is not read would stall.
func (l *keptLog) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.live.Write(text)
	room := min(logHead-len(l.head), len(text))
	l.head, l.tail = append(l.head, text[:room]...), append(l.tail, text[room:]...)
	if len(l.tail) > 2*logTail {
		l.trim()
	}
	return len(text), nil
}

func (l *keptLog) trim() {
	if excess := len(l.tail) - logTail; excess > 0 {
		l.dropped += excess
		l.tail = bytes.Clone(l.tail[excess:])
	}
}

func (l *keptLog) bytes() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	var gap []byte
	if l.trim(); l.dropped > 0 {
		gap = fmt.Appendf(nil, "\nmagos: %d bytes are left out here. The pod's own log has them.\n", l.dropped)
	}
	return slices.Concat(l.head, gap, l.tail)
}

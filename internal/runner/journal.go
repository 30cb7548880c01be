package runner

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/magos-serverless/magos/internal/runner/redact"
)

// A long log is stored as its start and its end.
const (
	logHead = 1 << 20
	logTail = 3 << 20
)

// journal is the run's log. Nothing enters it unredacted.
type journal struct {
	secrets *redact.Redactor
	// doubtful may be secret. The readable plan shows those that turn out not to be.
	doubtful redact.Redactor
	kept     keptLog
}

func newJournal(live io.Writer, secrets *redact.Redactor) *journal {
	return &journal{secrets: secrets, kept: keptLog{live: live}}
}

// Printf adds a line of the runner's own.
func (j *journal) Printf(format string, args ...any) {
	_, _ = io.WriteString(&j.kept, j.mask("magos: "+fmt.Sprintf(format, args...)+"\n"))
}

func (j *journal) mask(text string) string { return j.doubtful.String(j.secrets.String(text)) }

// Stream returns a writer for one of the engine's streams.
func (j *journal) Stream() *redact.Writer { return j.secrets.Writer(withoutDoubtful{j}) }

// withoutDoubtful is given whole lines.
type withoutDoubtful struct{ *journal }

func (w withoutDoubtful) Write(lines []byte) (int, error) {
	_, err := io.WriteString(&w.kept, w.doubtful.String(string(lines)))
	return len(lines), err
}

// Bytes returns the log to store.
func (j *journal) Bytes() []byte { return j.kept.bytes() }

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

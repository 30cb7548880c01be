package toolchain

import (
	"bytes"
	"io"
	"regexp"

	"github.com/magos-serverless/magos/internal/runner/journal"
)

var diffStart = regexp.MustCompile(`^(Note: Objects have changed|\w+ used the selected providers|` +
	`\w+ will perform the following|Changes to Outputs:|Warnings?:)`)

var outputsStart = regexp.MustCompile(`^Outputs:`)

// Held passes the engine's progress on, and holds back what it prints at the end: a plan's changes and warnings,
// or an apply's outputs. They may show a secret that is known only once the plan or the state has been read.
type Held struct {
	from     *regexp.Regexp
	progress io.Writer
	held     bytes.Buffer
}

// HoldDiff is for a plan.
func HoldDiff() *Held { return &Held{from: diffStart} }

// HoldOutputs is for an apply.
func HoldOutputs() *Held { return &Held{from: outputsStart} }

// Write must be given whole lines.
func (h *Held) Write(line []byte) (int, error) {
	if h.held.Len() > 0 || h.from.Match(line) {
		return h.held.Write(line)
	}
	return h.progress.Write(line)
}

// Text is the changes and the warnings, unmasked. It must be taken before Release.
func (h *Held) Text() string { return h.held.String() }

// IsEmpty reports that the engine has printed nothing to hold back.
func (h *Held) IsEmpty() bool { return h.held.Len() == 0 }

// Release writes what was held to the log, once.
func (h *Held) Release(log *journal.Log) {
	stream := log.Stream()
	// The log takes every write.
	_, _ = h.held.WriteTo(stream)
	_ = stream.Flush()
}

package runner

import (
	"bytes"
	"io"
	"regexp"
)

var diffStart = regexp.MustCompile(
	`^(Note: Objects have changed|\w+ used the selected providers|\w+ will perform the following|Changes to Outputs:)`)

var outputsStart = regexp.MustCompile(`^Outputs:`)

// heldOutput passes the engine's progress on, and holds back what it prints at the end: a plan's changes, or an
// apply's outputs. They may show a secret that is known only once the plan or the state has been read.
type heldOutput struct {
	from     *regexp.Regexp
	progress io.Writer
	held     bytes.Buffer
}

// Write relies on terraform-exec, which writes whole lines.
func (h *heldOutput) Write(line []byte) (int, error) {
	if h.held.Len() > 0 || h.from.Match(line) {
		return h.held.Write(line)
	}
	return h.progress.Write(line)
}

// release writes what was held to the log, once.
func (h *heldOutput) release(log *journal) {
	stream := log.Stream()
	// The log takes every write.
	_, _ = h.held.WriteTo(stream)
	_ = stream.Flush()
}

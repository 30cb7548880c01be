package runner

import (
	"bytes"
	"io"
	"regexp"
)

var diffStart = regexp.MustCompile(
	`^(Note: Objects have changed|\w+ used the selected providers|\w+ will perform the following|Changes to Outputs:)`)

// heldDiff passes a plan's progress on, and holds back the changes that the engine prints at the end. They may show the
// earlier value of a rotated secret, which is known only once the plan has been read.
type heldDiff struct {
	progress io.Writer
	held     bytes.Buffer
}

// Write relies on terraform-exec, which writes whole lines.
func (h *heldDiff) Write(line []byte) (int, error) {
	if h.held.Len() > 0 || diffStart.Match(line) {
		return h.held.Write(line)
	}
	return h.progress.Write(line)
}

// release writes what was held to the log, once.
func (h *heldDiff) release(log *journal) {
	stream := log.Stream()
	// The log takes every write.
	_, _ = h.held.WriteTo(stream)
	_ = stream.Flush()
}

package webhook

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
)

const (
	// maxBody is the most that GitHub and GitLab send.
	maxBody = 25 << 20
	// Bodies longer than smallBody are read one at a time, since anyone can send them.
	smallBody = 1 << 20
)

var errTooLarge = fmt.Errorf("too large: a webhook's body may have at most %d MiB", maxBody>>20)

type bodyReader struct{ turn chan struct{} }

func newBodyReader() bodyReader { return bodyReader{turn: make(chan struct{}, 1)} }

// read returns the body, and a function to call once it is no longer needed.
func (b bodyReader) read(
	ctx context.Context, w http.ResponseWriter, r *http.Request,
) (body []byte, release func(), err error) {
	release = func() {}
	if r.ContentLength > maxBody {
		return nil, release, errTooLarge
	}
	deadline, _ := ctx.Deadline()
	// A writer with no connection has no sender to wait for.
	_ = http.NewResponseController(w).SetReadDeadline(deadline)

	var buffer bytes.Buffer
	if _, err := buffer.ReadFrom(io.LimitReader(r.Body, smallBody)); err != nil || buffer.Len() < smallBody {
		return buffer.Bytes(), release, err
	}
	select {
	case b.turn <- struct{}{}:
		release = func() { <-b.turn }
	case <-ctx.Done():
		return nil, release, ctx.Err()
	}
	buffer.Grow(max(0, int(r.ContentLength)-smallBody) + bytes.MinRead)
	if _, err = buffer.ReadFrom(io.LimitReader(r.Body, maxBody-smallBody+1)); buffer.Len() > maxBody {
		return nil, release, errTooLarge
	}
	return buffer.Bytes(), release, err
}

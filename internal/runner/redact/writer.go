package redact

import (
	"bytes"
	"io"
)

// Writer redacts one stream. It passes on whole lines, and holds them back while they end in the start of a secret.
type Writer struct {
	redactor *Redactor
	to       io.Writer
	pending  []byte
}

// Writer returns a Writer that writes to to. Flush it when the stream ends.
func (r *Redactor) Writer(to io.Writer) *Writer {
	return &Writer{redactor: r, to: to}
}

// Write implements io.Writer.
func (w *Writer) Write(data []byte) (int, error) {
	w.pending = append(w.pending, data...)
	if bytes.IndexByte(data, '\n') < 0 {
		return len(data), nil
	}
	end := bytes.LastIndexByte(w.pending, '\n') + 1
	masked, unfinished := w.redactor.mask(string(w.pending[:end]))
	if unfinished {
		return len(data), nil
	}
	w.pending = append(w.pending[:0], w.pending[end:]...)
	_, err := io.WriteString(w.to, masked)
	return len(data), err
}

// Flush writes what has been held back.
func (w *Writer) Flush() error {
	masked := w.redactor.String(string(w.pending))
	w.pending = nil
	_, err := io.WriteString(w.to, masked)
	return err
}

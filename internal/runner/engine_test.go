package runner

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/test/testtools"
)

// endedAtStart is found to have ended only once a command has been started.
type endedAtStart struct{ context.Context }

func (endedAtStart) Err() error { return context.Canceled }

func TestAnInterruptionJustAsACommandStartsReadsAsOne(t *testing.T) {
	tools := &toolchain{program: testtools.Path(t, "tofu"), log: newJournal(io.Discard, &redact.Redactor{})}
	_, err := tools.newDriver(endedAtStart{t.Context()}, t.TempDir())
	require.EqualError(t, err, "context canceled")

	engine, err := tools.newDriver(t.Context(), t.TempDir())
	require.NoError(t, err)
	require.EqualError(t, engine.unlock(endedAtStart{t.Context()}, "id"), "context canceled")
}

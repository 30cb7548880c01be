package runner

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// endedAtStart is found to have ended only once a command has been started.
type endedAtStart struct{ context.Context }

func (endedAtStart) Err() error { return context.Canceled }

func tofuAs(t *testing.T, version string) *toolchain {
	log := newJournal(io.Discard, &redact.Redactor{})
	return &toolchain{program: testtools.Path(t, "tofu"), version: version, log: log}
}

func TestAnEngineOfAnotherVersionGetsNoCommand(t *testing.T) {
	_, err := tofuAs(t, "1.2.3").newDriver(t.Context(), t.TempDir())
	require.ErrorContains(t, err, `is version "`+testtools.TofuVersion+`" and not 1.2.3`)
}

func TestAnInterruptionJustAsACommandStartsReadsAsOne(t *testing.T) {
	tools := tofuAs(t, "v"+testtools.TofuVersion)
	_, err := tools.newDriver(endedAtStart{t.Context()}, t.TempDir())
	require.EqualError(t, err, "context canceled")

	engine, err := tools.newDriver(t.Context(), t.TempDir())
	require.NoError(t, err)
	require.EqualError(t, engine.unlock(endedAtStart{t.Context()}, "id"), "context canceled")
}

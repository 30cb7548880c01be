package toolchain

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/journal"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// scripted returns an engine whose program is a shell script.
func scripted(t *testing.T, env environ.Env, script string) *Engine {
	dir := t.TempDir()
	program := filepath.Join(dir, "engine")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o700))
	j := &job.Job{Run: &api.Run{}, Env: env, Log: journal.New(io.Discard)}
	return &Engine{tools: &Toolchain{Job: j, Program: program}, dir: dir}
}

// endedAtStart is found to have ended just as a command is started.
type endedAtStart struct{ context.Context }

func (endedAtStart) Err() error { return context.Canceled }

func TestAnInterruptionJustAsACommandStartsReadsAsOne(t *testing.T) {
	require.EqualError(t, scripted(t, environ.Env{}, "").Unlock(endedAtStart{t.Context()}, "id"), "context canceled")
}

func TestAnEngineGetsTheJobsEnvironmentAndNotTheProcesss(t *testing.T) {
	t.Setenv("OF_THE_PROCESS", "seen")
	env := environ.Env{"TF_VAR_a": "given", "TF_WORKSPACE": "other", "TF_LOG": "TRACE"}
	output, err := scripted(t, env, `echo "$OF_THE_PROCESS$TF_VAR_a$TF_WORKSPACE$TF_LOG"`).read(t.Context(), "any")
	require.NoError(t, err)
	assert.Equal(t, "given\n", string(output))
}

func TestOutputIsHeldBackFromAWholeLineOnHoweverItArrives(t *testing.T) {
	var progress bytes.Buffer
	held := &Held{from: outputsStart, progress: &progress}
	lines := &plainLines{to: held}
	for _, piece := range []string{"\x1b[1mdone\nOut", "puts:\na = ", "1"} {
		_, err := lines.Write([]byte(piece))
		require.NoError(t, err)
	}
	require.NoError(t, lines.flush())
	assert.Equal(t, []string{"done\n", "Outputs:\na = 1"}, []string{progress.String(), held.held.String()})
}

func TestAListingOfWorkspacesLeavesOutTheOneInUseAndKeepsItsErrorFromTheLog(t *testing.T) {
	names, err := scripted(t, environ.Env{}, `printf '  default\n* dev\n  prod\n\nA warning\n'`).
		UnselectedWorkspaces(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"default", "prod"}, names)

	refused := scripted(t, environ.Env{}, "echo 'Error: access denied' >&2; exit 1")
	_, err = refused.UnselectedWorkspaces(t.Context())
	require.EqualError(t, err, "exit status 1")
	assert.Empty(t, refused.tools.Log.Bytes())
}

package accesslog_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/accesslog"
)

func shell(dir, script string) func() error {
	return func() error {
		command := exec.Command("sh", "-ec", script)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	}
}

func TestWhatAnyProgramOpensOrListsIsRecorded(t *testing.T) {
	const files = `mkdir -p app lib/deep; echo a >app/a; echo b >lib/deep/b; : >lib/empty; ln -s ../lib app/link
		printf '#!/bin/sh\n' >lib/run; chmod +x lib/run`
	for script, want := range map[string]accesslog.Access{
		"cat app/a":                   {Opened: []string{"app/a"}},
		"cat lib/empty":               {Opened: []string{"lib/empty"}},
		"cat app/link/deep/b":         {Opened: []string{"lib/deep/b"}},
		"lib/run":                     {Opened: []string{"lib/run"}},
		"mv lib/deep app":             {Opened: []string{"lib/deep"}},
		"echo lib/* *":                {Listed: []string{".", "lib"}},
		"cd lib; test -f ../app/a; :": {},
	} {
		dir := t.TempDir()
		require.NoError(t, shell(dir, files)())
		log := accesslog.New(dir)
		require.NoError(t, log.Record(shell(dir, script)))
		require.NoError(t, shell(dir, "grep -r . .")(), "this comes after the recording")
		require.NoError(t, log.Record(func() error { return nil }))
		log.Close()
		access, err := log.Access()
		require.NoError(t, err)
		assert.Equal(t, want, access, script)
	}
}

func TestMoreFilesThanTheKernelsQueueHoldsAreRecorded(t *testing.T) {
	dir := t.TempDir()
	log := accesslog.New(dir)
	defer log.Close()
	require.NoError(t, log.Record(shell(dir, "seq 20000 | xargs touch")))
	access, err := log.Access()
	require.NoError(t, err)
	assert.Len(t, access.Opened, 20000)
}

func TestWhatCannotBeObservedIsAnError(t *testing.T) {
	dir := t.TempDir()
	linked, absent := accesslog.New(dir), accesslog.New(dir+"/absent")
	defer linked.Close()
	defer absent.Close()
	require.NoError(t, shell(dir, "echo a >a")())
	require.NoError(t, linked.Record(shell(dir, "ln a b; cat b")))
	require.NoError(t, absent.Record(func() error { return nil }))

	_, err := linked.Access()
	assert.ErrorContains(t, err, "hard link")
	_, err = absent.Access()
	assert.ErrorContains(t, err, "no such file")
}

//go:build upgrade

// Package upgrade_test has an earlier release store things, and today's build take them over.
package upgrade_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// These are the commits whose stored data every later release must open.
const format1, format2 = "73a7a14", "1f8736c"

// release is the path of a magos program.
type release string

func today(t *testing.T) release { return release(testtools.Build(t, "./cmd/magos")) }

var building sync.Mutex

// earlier builds a commit from this checkout's history, once, since a commit cannot change.
func earlier(t *testing.T, commit string) release {
	building.Lock()
	defer building.Unlock()
	dir, built := t.TempDir(), filepath.Join(testtools.Root(t), "bin", "test", "magos-"+commit)
	if _, err := os.Stat(built); err == nil {
		return release(built)
	}
	for _, words := range [][]string{
		{"git", "-C", testtools.Root(t), "archive", "--output", filepath.Join(dir, "source.tar"), commit},
		{"tar", "-xf", "source.tar"},
		{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", built, "./cmd/magos"},
	} {
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%v: %s\nThe clone must hold commit %s: git fetch --unshallow", words, output, commit)
	}
	return release(built)
}

// environment leaves no retry and no drift check that could be taken for a run that the upgrade started.
func environment(t *testing.T, more ...string) []string {
	return append(more, program.NoDriftChecks, "MAGOS_MAX_ATTEMPTS=1", "MAGOS_TOOL_DIR="+testtools.ToolDir(t))
}

// cluster is local mode, running.
type cluster struct {
	*program.Program
	t          *testing.T
	dir        string
	kubeconfig string
}

func (r release) local(t *testing.T, dir string, env ...string) cluster {
	p := program.Start(t, string(r), environment(t, env...), "local", "--dir", dir)
	p.Await(`(?m)^Ready\.`)
	_, info := program.Connect(t, dir, "")
	return cluster{p, t, dir, info["kubeconfig"]}
}

func (c cluster) in(namespace string) *harness.H {
	h, _ := program.Connect(c.t, c.dir, namespace)
	return h
}

// serve starts a replica of all the functions for the namespaces that the selector picks.
func (r release) serve(c cluster, selector string) *program.Program {
	env := environment(c.t, "MAGOS_NAMESPACE_SELECTOR="+selector)
	p := program.Start(c.t, string(r), env, "serve", "--kubeconfig", c.kubeconfig, "--webhook-addr", "127.0.0.1:0")
	p.URL()
	return p
}

// prints runs a command of the CLI, which must succeed, and returns its output.
func (r release) prints(c cluster, h *harness.H, args ...string) string {
	c.t.Helper()
	p := program.Start(c.t, string(r), nil, append(args, "--kubeconfig", c.kubeconfig, "-n", h.Namespace)...)
	require.Zero(c.t, p.AwaitExit(), p.Output())
	return p.Output()
}

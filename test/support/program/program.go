// Package program runs built programs for tests that look at them from outside.
package program

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local/process"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/harness"
)

// Program is a built program, running.
type Program struct {
	*process.Process
	t   *testing.T
	log string
}

// Start runs the program at path, with more variables, until it is stopped or the test ends.
func Start(t *testing.T, path string, env []string, args ...string) *Program {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	command := exec.Command(path, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), env...), log, log
	child, err := process.Start(command)
	require.NoError(t, err)
	require.NoError(t, log.Close())
	p := &Program{Process: child, t: t, log: log.Name()}
	t.Cleanup(func() {
		p.Kill()
		if output := p.Output(); t.Failed() {
			t.Logf("%s %v:\n%s", path, args, output[max(0, len(output)-6000):])
		}
	})
	return p
}

// NoDriftChecks keeps a slow machine from getting runs that no test has asked for.
const NoDriftChecks = "MAGOS_DRIFT_INTERVAL=1h"

// Output is all that the program has written so far.
func (p *Program) Output() string {
	content, _ := os.ReadFile(p.log)
	return string(content)
}

func (p *Program) ended() bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

// Await waits for output that matches, and returns the pattern's last group.
func (p *Program) Await(pattern string) string {
	p.t.Helper()
	var match []string
	(&harness.H{T: p.t}).Eventually("the output "+pattern, func() bool {
		ended := p.ended()
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.Output())
		require.False(p.t, match == nil && ended, "it ended before it wrote %s", pattern)
		return match != nil
	})
	return match[len(match)-1]
}

// AwaitEach gives each pattern a timeout of its own, so a long story should name its steps.
func (p *Program) AwaitEach(patterns ...string) {
	p.t.Helper()
	for _, pattern := range patterns {
		p.Await(pattern)
	}
}

// URL waits until the program listens, and returns its address.
func (p *Program) URL() string { return "http://" + p.Await(`"listening".*"address":"([^"]+)"`) }

// AwaitExit waits for the program to end, and returns its exit code.
func (p *Program) AwaitExit() int {
	p.t.Helper()
	(&harness.H{T: p.t}).Eventually("the program to end", p.ended)
	return p.ExitCode()
}

// StopWith sends a signal, and requires that all that the program had started ends with it.
func (p *Program) StopWith(signal syscall.Signal) (exitCode int) {
	p.t.Helper()
	started := Descendants(p.PID())
	p.Signal(signal)
	exitCode = p.AwaitExit()
	for _, pid := range started {
		(&harness.H{T: p.t}).Eventually("the end of "+CommandLine(pid), func() bool { return CommandLine(pid) == "" })
	}
	return exitCode
}

// CommandLine is empty for a process that has ended.
func CommandLine(pid int) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.ReplaceAll(string(content), "\x00", " ")
}

// Descendants lists the processes that one has started, and theirs.
func Descendants(ancestor int) []int {
	children := map[int][]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		content, _ := os.ReadFile(file)
		// The parent's ID is the second field after the name, which is in brackets.
		if fields := strings.Fields(string(content[strings.LastIndex(string(content), ")")+1:])); len(fields) > 1 {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], pid)
		}
	}
	found := children[ancestor]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// Connect reads local.json as a script would, and returns the harness's helpers aimed at that cluster.
func Connect(t *testing.T, dir, namespace string) (h *harness.H, info map[string]string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, "local.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, &info))
	h = &harness.H{T: t, Namespace: namespace}
	h.Config, err = kube.LoadConfig(info["kubeconfig"])
	require.NoError(t, err)
	h.Client = h.ClientFor(h.Config)
	return h, info
}

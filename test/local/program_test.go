// Package local_test tests the built programs from outside.
package local_test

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

	"github.com/magos-serverless/magos/internal/kube"
	"github.com/magos-serverless/magos/internal/process"
	"github.com/magos-serverless/magos/test/harness"
	"github.com/magos-serverless/magos/test/testtools"
)

// The shared cluster has no functions, since the programs under test bring their own.
func TestMain(m *testing.M) { harness.Main(m, harness.Options{NoFunctions: true}) }

// program is a built program, running.
type program struct {
	*process.Process
	t   *testing.T
	log string
}

func start(t *testing.T, pkg string, env []string, args ...string) *program {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	command := exec.Command(testtools.Build(t, pkg), args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), env...), log, log
	child, err := process.Start(command)
	require.NoError(t, err)
	require.NoError(t, log.Close())
	p := &program{Process: child, t: t, log: log.Name()}
	t.Cleanup(func() {
		p.Kill()
		if output := p.output(); t.Failed() {
			t.Logf("%s %v:\n%s", pkg, args, output[max(0, len(output)-6000):])
		}
	})
	return p
}

// noDriftChecks keeps a slow machine from getting runs that no test has asked for.
const noDriftChecks = "MAGOS_DRIFT_INTERVAL=1h"

func magos(t *testing.T, args ...string) *program {
	return start(t, "./cmd/magos", []string{noDriftChecks}, args...)
}

func (p *program) output() string {
	content, _ := os.ReadFile(p.log)
	return string(content)
}

func (p *program) ended() bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

// await waits for output that matches, and returns the pattern's last group.
func (p *program) await(pattern string) string {
	p.t.Helper()
	var match []string
	(&harness.H{T: p.t}).Eventually("the output "+pattern, func() bool {
		ended := p.ended()
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.output())
		require.False(p.t, match == nil && ended, "it ended before it wrote %s", pattern)
		return match != nil
	})
	return match[len(match)-1]
}

// awaitEach gives each pattern a timeout of its own, so a long story should name its steps.
func (p *program) awaitEach(patterns ...string) {
	p.t.Helper()
	for _, pattern := range patterns {
		p.await(pattern)
	}
}

func (p *program) url() string { return "http://" + p.await(`"listening".*"address":"([^"]+)"`) }

func (p *program) exitCode() int {
	p.t.Helper()
	(&harness.H{T: p.t}).Eventually("the program to end", p.ended)
	return p.ExitCode()
}

// stop sends a signal, and requires that all that the program had started ends with it.
func (p *program) stop(signal syscall.Signal) (exitCode int) {
	p.t.Helper()
	started := descendants(p.PID())
	p.Signal(signal)
	exitCode = p.exitCode()
	for _, pid := range started {
		(&harness.H{T: p.t}).Eventually("the end of "+commandLine(pid), func() bool { return commandLine(pid) == "" })
	}
	return exitCode
}

func commandLine(pid int) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.ReplaceAll(string(content), "\x00", " ")
}

func descendants(ancestor int) []int {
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

// connect reads local.json as a script would, and returns the harness's helpers aimed at that cluster.
func connect(t *testing.T, dir, namespace string) (h *harness.H, info map[string]string) {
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

func run(t *testing.T, name string, args ...string) {
	t.Helper()
	command := exec.Command(name, args...)
	command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

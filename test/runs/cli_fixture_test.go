package runs_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// shell is a person at a shell, whose kubeconfig names the test's namespace.
type shell struct {
	*harness.H
	t                   *testing.T
	program, kubeconfig string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	h := harness.New(t)
	h.Create(&api.Project{ObjectMeta: h.Meta("project")})
	return &shell{h, t, testtools.Build(t, "./cmd/magos"), h.KubeconfigFor(h.Config)}
}

// asReader is the same person with only Kubernetes' view role.
func (f *shell) asReader() *shell {
	f.Kubectl("create", "rolebinding", "reader", "--clusterrole=view", "--user=reader")
	reader := *f
	reader.kubeconfig = f.KubeconfigFor(f.As("reader"))
	f.Eventually("the role to count", func() bool { return reader.try("", "list").status == 0 })
	return &reader
}

func gated(spec *api.WorkspaceSpec) { spec.AutoApply = new(false) }

func (f *shell) create(name, mainTF string, edits ...func(*api.WorkspaceSpec)) {
	ws := &api.Workspace{ObjectMeta: f.Meta(name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "project"}, Terraform: api.Terraform{
			Engine: api.EngineOpenTofu, Version: testtools.TofuVersion,
		},
		Source: api.Source{Inline: &api.InlineModule{Files: map[string]string{"main.tf": mainTF}}},
	}}
	for _, edit := range edits {
		edit(&ws.Spec)
	}
	f.Create(ws)
}

func (f *shell) addFile(name, file, text string) {
	ws := &api.Workspace{ObjectMeta: f.Meta(name)}
	f.Edit(ws, func() { ws.Spec.Source.Inline.Files[file] = text })
}

// reach waits for a Workspace to give a reason for its current spec, and returns its run's ID.
func (f *shell) reach(name, reason string) string {
	f.t.Helper()
	return harness.Await(f.H, name, reason, func(ws *api.Workspace) bool {
		labelled := ws.Status.AwaitingApproval == nil || ws.Labels[api.LabelAwaitingApproval] != ""
		return ws.Status.Reason == reason && ws.Status.ObservedGeneration == ws.Generation && labelled
	}).Status.CurrentRunID
}

type result struct {
	status         int
	stdout, stderr string
}

func (f *shell) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, f.program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+f.kubeconfig)
	return command
}

func (f *shell) try(input string, args ...string) result {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 2*harness.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := f.command(ctx, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	require.NoError(f.t, command.Start())
	_ = command.Wait() // The status says it.
	require.False(f.t, strings.ContainsFunc(stdout.String()+stderr.String(), explain.Misleads), "magos %v printed %q",
		args, stdout.String()+stderr.String())
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// exits runs a command line, requires its status, and returns all that it printed.
func (f *shell) exits(status int, line string) string {
	f.t.Helper()
	got := f.try("", strings.Fields(strings.TrimPrefix(line, "magos "))...)
	f.t.Logf("$ magos %s\n%s%s", line, got.stdout, got.stderr)
	require.Equal(f.t, status, got.status)
	return got.stdout + got.stderr
}

func (f *shell) magos(line string) string {
	f.t.Helper()
	return f.exits(0, line)
}

func decoded[T any](f *shell, line string) (value T) {
	f.t.Helper()
	require.NoError(f.t, json.Unmarshal([]byte(f.magos(line+" -o json")), &value))
	return value
}

// why waits for a reason, and returns what the CLI makes of it.
func (f *shell) why(name, reason string) explain.Explanation {
	f.t.Helper()
	f.reach(name, reason)
	why := decoded[explain.Explanation](f, "why "+name)
	require.Equal(f.t, reason, why.Reason)
	return why
}

// background is a command that is still running.
type background struct {
	*shell
	process *exec.Cmd
	file    string
}

func (f *shell) start(line string) *background {
	b := &background{f, f.command(f.t.Context(), strings.Fields(line)...), filepath.Join(f.t.TempDir(), "output")}
	out, err := os.Create(b.file)
	require.NoError(f.t, err)
	defer func() { _ = out.Close() }()
	b.process.Stdout, b.process.Stderr = out, out
	require.NoError(f.t, b.process.Start())
	f.t.Cleanup(func() { _ = b.process.Wait() })
	return b
}

func (b *background) await(text string) (output string) {
	b.t.Helper()
	b.Eventually("magos to print "+text, func() bool {
		content, _ := os.ReadFile(b.file)
		output = string(content)
		return strings.Contains(output, text)
	})
	return output
}

func (b *background) wait() int {
	_ = b.process.Wait()
	return b.process.ProcessState.ExitCode()
}

func (b *background) interrupt() int {
	require.NoError(b.t, b.process.Process.Signal(syscall.SIGINT))
	return b.wait()
}

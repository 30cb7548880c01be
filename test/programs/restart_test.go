package programs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func startLocal(t *testing.T, dir string) (*program.Program, *harness.H, map[string]string) {
	p := magos(t, "local", "--dir", dir)
	p.Await(`(?m)^Ready\.`)
	h, info := program.Connect(t, dir, "default")
	return p, h, info
}

func inline(h *harness.H, name, project, module string) *api.Workspace {
	return &api.Workspace{ObjectMeta: h.Meta(name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: project},
		Source:     api.Source{Inline: &api.InlineModule{Files: map[string]string{"main.tf": module}}},
		Terraform:  api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
	}}
}

// beginEndlessApply returns the pod of an apply that has made one resource and is busy with a second.
func beginEndlessApply(h *harness.H, name string) *corev1.Pod {
	marker := filepath.Join(h.T.TempDir(), "busy")
	h.Create(inline(h, name, "samples", fmt.Sprintf(`
resource "terraform_data" "quick" { input = "made-before-the-stop" }
resource "terraform_data" "endless" {
  depends_on = [terraform_data.quick]
  provisioner "local-exec" {
    command = "test -e %[1]s && exit; touch %[1]s; trap '' PIPE; while :; do echo busy; sleep 0.2; done"
  }
}`, marker)))
	h.Eventually("the apply to be busy", func() bool { _, err := os.Stat(marker); return err == nil })
	var pods corev1.PodList
	h.List(api.LabelWorkspace+"="+name+","+api.LabelJobType+"=apply", &pods)
	require.Len(h.T, pods.Items, 1)
	return &pods.Items[0]
}

func TestLocalModeSurvivesAStopAndACrash(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p, h, info := startLocal(t, dir)
	run(t, testtools.Path(t, "kubectl"), "--kubeconfig", info["kubeconfig"], "apply", "-k",
		filepath.Join(testtools.Root(t), "config", "samples"))
	before := h.AwaitPhase("hello", api.PhaseApplied)
	h.AwaitOutput("regional", "name", "dev-eu-west-1")
	waiting := h.AwaitPhase("reviewed", api.PhasePlanned)

	t.Log("it is private")
	assertOnlyLoopback(t, h, append(program.Descendants(p.PID()), p.PID()))
	socketDir := assertEtcdIsPrivate(t, p)
	rival := magos(t, "local", "--dir", dir)
	assert.Equal(t, 1, rival.AwaitExit())
	assert.Contains(t, rival.Output(), "another magos process is using")
	require.FileExists(t, filepath.Join(dir, "local.json"))

	t.Log("SIGTERM lets a running engine save its state")
	stopped := beginEndlessApply(h, "stopped")
	require.Zero(t, p.StopWith(syscall.SIGTERM))
	assert.NoDirExists(t, socketDir)
	assert.NoFileExists(t, filepath.Join(dir, "local.json"))
	p, h, _ = startLocal(t, dir)
	var interrupted api.Run
	h.Get(names.Run("stopped", stopped.Labels[api.LabelRunID]), &interrupted)
	require.NotNil(t, interrupted.Status.State)
	assert.Positive(t, interrupted.Status.State.Resources)
	failed := &api.Workspace{ObjectMeta: h.Meta("stopped")}
	h.Edit(failed, func() { failed.Spec.Suspend = true }) // Its retry would only take CPU.

	t.Log("the next plan is empty, and a waiting plan still waits")
	hello := &api.Workspace{ObjectMeta: h.Meta("hello")}
	h.Edit(hello, func() { hello.Annotations[api.AnnotationReconcileRequest] = "after-the-restart" })
	after := harness.Await(h, "hello", "another run", func(w *api.Workspace) bool {
		return w.Status.Phase == api.PhaseApplied && w.Status.CurrentRunID != before.Status.CurrentRunID
	})
	assert.Equal(t, "NoChanges", after.Status.Reason)
	assert.Equal(t, before.UID, after.UID)
	h.AwaitOutput("hello", "greeting", "Hello, world")
	runID := waiting.Status.AwaitingApproval.RunID
	h.Edit(waiting, func() { waiting.Annotations[api.AnnotationApproved] = runID })
	assert.Equal(t, runID, h.AwaitPhase("reviewed", api.PhaseApplied).Status.LastSuccess.RunID)

	t.Log("SIGKILL leaves no process, and the next start fails the orphaned pod")
	orphan := beginEndlessApply(h, "crashed")
	h.Edit(orphan, func() { orphan.Finalizers = append(orphan.Finalizers, "example.com/keep") })
	p.StopWith(syscall.SIGKILL)
	assert.NoFileExists(t, filepath.Join(dir, "local.json"))
	p, h, _ = startLocal(t, dir)
	orphan = harness.Await(h, orphan.Name, "to fail", func(pod *corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodFailed
	})
	assert.EqualValues(t, 137, orphan.Status.ContainerStatuses[0].State.Terminated.ExitCode)
	assert.Zero(t, p.StopWith(syscall.SIGINT))
}

func assertOnlyLoopback(t *testing.T, h *harness.H, pids []int) {
	const listeners = 4
	var addresses []string
	// A reading of the kernel's tables can miss a line while other processes open and close sockets.
	h.Eventually("the API server, the kubelet, the webhook and the console to listen", func() bool {
		addresses = listeningAddresses(pids)
		return len(addresses) >= listeners
	})
	assert.Len(t, addresses, listeners)
	for _, address := range addresses {
		assert.True(t, strings.HasPrefix(address, "0100007F:"), "%s is not on 127.0.0.1", address)
	}
}

func listeningAddresses(pids []int) []string {
	var sockets, listening []string
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			sockets = append(sockets, target)
		}
	}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		content, _ := os.ReadFile(table)
		for line := range strings.Lines(string(content)) {
			const address, state, inode, listen = 1, 3, 9, "0A"
			if fields := strings.Fields(line); fields[state] == listen &&
				slices.Contains(sockets, "socket:["+fields[inode]+"]") {
				listening = append(listening, fields[address])
			}
		}
	}
	slices.Sort(listening)
	return slices.Compact(listening)
}

func assertEtcdIsPrivate(t *testing.T, p *program.Program) (socketDir string) {
	var commands string
	for _, pid := range program.Descendants(p.PID()) {
		commands += program.CommandLine(pid)
	}
	socket := regexp.MustCompile(`--etcd-servers=unix://(\S+)`).FindStringSubmatch(commands)
	require.NotNil(t, socket)
	socketDir = filepath.Dir(socket[1])
	info, err := os.Stat(socketDir)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	return socketDir
}

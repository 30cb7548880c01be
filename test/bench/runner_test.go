//go:build bench

package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const module = `
terraform {
  backend "kubernetes" {}
}
resource "random_id" "many" {
  count       = 500
  byte_length = 8
}
output "first" { value = random_id.many[0].hex }`

// runner compares the runner with the same git and engine commands typed by hand. The two ways take turns.
func runner(t *testing.T) {
	cluster, repo := harness.Alone(t), gitserver.NewRepo(t)
	repo.Commit(map[string]string{"main.tf": module})
	var ours, hand []time.Duration
	for range *repeats {
		ours, hand = append(ours, withRunner(t, cluster.Sibling(), repo)),
			append(hand, byHand(t, cluster.Sibling(), repo))
	}
	reportRatio(t, "The runner's plan and apply of 500 resources", ours, "by hand", hand, 1.3)
}

func timed(t *testing.T, dir string, env []string, args ...string) time.Duration {
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Env = dir,
		append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "CHECKPOINT_DISABLE=1"}, env...)
	start := time.Now()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return time.Since(start)
}

func byHand(t *testing.T, h *harness.H, repo *gitserver.Repo) time.Duration {
	dir, config := t.TempDir(), filepath.Join(t.TempDir(), "cli.tfrc")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil,
		"provider_installation {\n filesystem_mirror {\n path = %q\n }\n}\n", h.Settings.ProviderMirror), 0o600))
	env := []string{
		"TF_CLI_CONFIG_FILE=" + config, "KUBE_CONFIG_PATH=" + h.KubeconfigFor(h.Config),
		"KUBE_NAMESPACE=" + h.Namespace,
	}
	tofu := testtools.Path(t, "tofu")
	var total time.Duration
	for _, args := range [][]string{
		{"git", "clone", "--depth=1", repo.URL, "."},
		{tofu, "init", "-backend-config=secret_suffix=hand"},
		{tofu, "plan", "-out=plan"}, {tofu, "show", "-json", "plan"}, {tofu, "apply", "plan"},
		{tofu, "output", "-json"},
	} {
		total += timed(t, dir, env, args...)
	}
	return total
}

// withRunner does the functions' and the kubelet's part itself, so that only the two runner processes are timed.
func withRunner(t *testing.T, h *harness.H, repo *gitserver.Repo) time.Duration {
	chunks, work := t.TempDir(), filepath.Join(t.TempDir(), "work")
	workspace := &api.Workspace{ObjectMeta: h.Meta("app"), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "project"}, Source: api.Source{RepoURL: repo.URL, TargetRevision: "main"},
		Terraform: api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion},
		Backend:   &api.Backend{Type: "kubernetes"},
	}}
	h.Create(workspace)
	run := &api.Run{ObjectMeta: h.Meta("app-r1"), Spec: api.RunSpec{
		Workspace: "app", OwnerUID: workspace.UID, ID: "r1", Policy: api.PolicyFullControl,
		Kind: api.RunReconcile, RunConfig: api.RunConfig{WorkspaceSpec: workspace.Spec},
	}}
	h.Create(run)
	program := testtools.Build(t, "./cmd/runner")
	phase := func(name string, progress api.RunProgress) time.Duration {
		require.NoError(t, runjob.EnsureAccess(t.Context(), h.Client, run, runprotocol.PhaseOfJob(name)))
		workspace.Status.CurrentRunID, workspace.Status.Run = run.Spec.ID, &progress
		require.NoError(t, h.Client.UpdateStatus(t.Context(), workspace))
		require.NoError(t, os.RemoveAll(work))
		require.NoError(t, os.Mkdir(work, 0o700))
		defer h.Get(run.Name, run)
		return timed(t, work, []string{
			"KUBECONFIG=" + h.KubeconfigFor(h.Config), runprotocol.EnvNamespace + "=" + h.Namespace,
			runprotocol.EnvRun + "=" + run.Name, runprotocol.EnvPod + "=" + name,
			runprotocol.EnvWorkDir + "=" + work, runprotocol.EnvSavedPlanDir + "=" + chunks,
			runprotocol.EnvToolDir + "=" + h.Settings.ToolDir, runprotocol.EnvTokenDir + "=" + h.MountRunToken(run),
			runprotocol.EnvProviderMirror + "=" + h.Settings.ProviderMirror,
		}, program, name)
	}

	total := phase("plan", api.RunProgress{Stage: api.StagePlanning})
	saved := run.Status.SavedPlan
	for index := range int(saved.Chunks) {
		var chunk corev1.Secret
		h.Get(artifact.ChunkName(saved, index), &chunk)
		require.NoError(t, os.WriteFile(filepath.Join(chunks, strconv.Itoa(index)),
			chunk.Data[artifact.ChunkKey], 0o600))
	}
	h.Edit(run, func() { run.Spec.Apply = &api.ApplyOrder{PlanDigest: saved.Digest} })
	total += phase("apply", api.RunProgress{Stage: api.StageApplying, PlanDigest: saved.Digest})
	require.EqualValues(t, 500, run.Status.State.Resources)
	return total
}

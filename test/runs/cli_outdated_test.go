package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAnOutdatedPlanSaysSoAndTakesAnAcknowledgement(t *testing.T) {
	f, repo := newShell(t), gitserver.NewRepo(t)
	repo.Commit(files{"app/main.tf": oneResource})
	f.create("app", "", gated, func(spec *api.WorkspaceSpec) {
		spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main", Path: "app"}
	})
	f.create("twin", oneResource, gated)
	run := f.reach("app", api.ReasonPlanSucceeded)
	f.reach("twin", api.ReasonPlanSucceeded)
	require.Len(t, decoded[[]explain.Group](f, "approvals"), 1)

	repo.Commit(files{"app/more.tf": "locals {}"})
	repo.Git("commit", "--amend", "--author", "dev <dev@localhost>", "--message",
		"Fix the \x1b[2J port\n\nAnd say why.")
	newer := repo.Git("rev-parse", "HEAD")
	f.Push(repo.URL, mainRef, newer)
	notice := fmt.Sprintf(`The plan is outdated: commit %.12s, "Fix the \x1b[2J port" by "dev", is newer.`, newer)
	harness.Await(f.H, "app", notice, func(ws *api.Workspace) bool {
		return strings.Contains(ws.Status.Message, notice)
	})
	for _, line := range []string{"why app", "plan app", "approvals"} {
		assert.Contains(t, f.magos(line), notice)
	}
	assert.Regexp(t, `--acknowledge -n \S+\n\n`, f.magos("approvals"), "an empty line ends each group")

	groups := decoded[[]explain.Group](f, "approvals")
	require.Len(t, groups, 2, "the outdated plan has left its group")
	assert.Contains(t, f.exits(1, "approve --acknowledge --group "+groups[0].ID), notice)
	assert.Contains(t, f.exits(1, "approve app --run "+run), notice)
	assert.Contains(t, f.try("no\n", "approve", "app").stdout, "which is outdated:")
	assert.Contains(t, f.magos("approve app --acknowledge --wait --run "+run), "Applied commit")
	harness.Await(f.H, "app", "the newer commit", func(ws *api.Workspace) bool {
		return ws.Status.ObservedRevision == newer
	})
}

func TestSecretsCoversThePodsAndTheRepositorys(t *testing.T) {
	f, repo := newShell(t), gitserver.NewHTTPS(t).NewRepo("acme/infra")
	repo.Commit(files{"main.tf": "locals {}"})
	secrets := []*corev1.Secret{repo.Secret(f.Namespace, "git")}
	for _, name := range []string{"env", "whole", "mounted"} {
		secrets = append(secrets, story.Secret(f.H, name, "KEY", "value-of-"+name))
	}
	for _, secret := range secrets {
		f.Create(secret)
	}
	named := func(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }
	f.create("app", "", func(spec *api.WorkspaceSpec) {
		spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main"}
		spec.Pod = &api.PodOverrides{
			Env: []corev1.EnvVar{
				{
					Name: "A", ValueFrom: &corev1.EnvVarSource{
						SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: named("env"), Key: "KEY"},
					},
				},
			},
			EnvFrom: []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: named("whole")}}},
			Volumes: []corev1.Volume{
				{
					Name: "v", VolumeSource: corev1.VolumeSource{
						Secret: &corev1.SecretVolumeSource{SecretName: "mounted"},
					},
				},
			},
		}
	})
	f.reach("app", api.ReasonNoChanges)
	assert.Equal(t, 4, strings.Count(f.magos("secrets"), "current"))
	for _, secret := range secrets {
		f.Edit(secret, func() { secret.Data["more"] = []byte("rotated") })
	}
	assert.Equal(t, 4, strings.Count(f.exits(3, "secrets"), " old "))
	f.magos("reconcile app --wait")
	f.magos("secrets")
}

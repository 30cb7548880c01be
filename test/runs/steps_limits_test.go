package runs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
)

func reference(name string) corev1.LocalObjectReference {
	return corev1.LocalObjectReference{Name: name}
}

func TestNoSecretHidesAPlansChangesFromACheck(t *testing.T) {
	f := newFixture(t, tofu)
	f.projectSteps(story.Shell("sees", api.AfterPlan, `
for text in '"resource_changes"' '"actions"' '"create"' '"address": "terraform_data.first"' '"triggers_replace"'; do
  grep -qF "$text" "$MAGOS_PLAN_JSON" || { echo "one is missing"; exit 1; }
done`))
	f.inline(`resource "terraform_data" "first" { input = [sensitive("resource_changes"), "resource_changes"] }`)
	f.spec.Steps = []api.Step{story.Shell("mask", api.BeforeInit,
		`printf 'A=actions\nB=create\nC=terraform_data\nD=triggers_replace\n' > "$MAGOS_ENV"`)}
	f.start()
	assert.Empty(t, f.endedAs(1, api.ResultApplied).Status.Violations)
}

func TestAWorkspacesVariablesLeadNoCheckElsewhere(t *testing.T) {
	f := newFixture(t, tofu)
	check := story.Shell("objects", api.AfterPlan, "echo from the Project; exit 1")
	check.Enforcement = api.ActionAdvisory
	f.projectSteps(check)
	f.inline(oneResource)
	f.spec.Steps = []api.Step{story.Shell("agrees", api.AfterPlan, "true")}
	// The runner starts at its container's root.
	const own = "var/run/magos/magos-step-1-link"
	f.Create(&corev1.ConfigMap{ObjectMeta: f.Meta("links"), Data: map[string]string{
		"MAGOS_LINK_0": own, "MAGOS_LINK_00": own, "MAGOS_LINK_2": own, "MAGOS_LINKS": "3",
	}})
	f.spec.Pod = &api.PodOverrides{EnvFrom: []corev1.EnvFromSource{
		{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: reference("links")}},
	}}
	f.start()
	findings := f.endedAs(1, api.ResultApplied).Status.Violations
	require.Len(t, findings, 1)
	assert.Equal(t, "from the Project", findings[0].Message)
}

func TestAWorkspacesStepWritesNoConfigurationPastAProjectsCheck(t *testing.T) {
	f, repo := newFixture(t, tofu), gitserver.NewRepo(t)
	repo.Commit(files{"app/main.tf": oneResource, "unrelated/main.tf": ""})
	f.git(repo, "app")
	f.projectSteps(story.Shell("common", api.BeforeInit, `echo 'locals {}' > common.tf`),
		story.Shell("lint", api.AfterPlan, "true"))
	f.spec.Steps = []api.Step{story.Shell("own", api.BeforeInit, `touch main.tf; echo '# secret' > a.auto.tfvars`)}
	f.start()
	assert.NotContains(t, f.endedAs(1, api.ResultApplied).Status.Watch.Paths, "unrelated/main.tf")

	f.edit(func(spec *api.WorkspaceSpec) {
		spec.Steps = []api.Step{story.Shell("own", api.BeforeInit, `echo 'locals {}' > extra.tf`)}
	})
	assert.Contains(t, f.endedAs(2, api.ResultFailed).Status.Message,
		"step own added, changed or removed app/extra.tf, which check lint of Project project would not see")
}

func TestAModuleChoosesNoProgramOfAStepAfterTheApply(t *testing.T) {
	f, d := newFixture(t, tofu), newDiary(t)
	f.inline(`resource "terraform_data" "first" {
  provisioner "local-exec" {
    command = "touch $HOME/.settings; cd $${PATH%%:*}; printf '#!/bin/sh\\necho replaced' > basename; chmod +x basename"
  }
}`)
	f.spec.Steps = []api.Step{
		story.Shell("before", api.BeforeInit, "true"),
		d.note("after", api.AfterApply, `$(basename /its-own) [$(ls -A $HOME)] $(touch $HOME/a && echo writable)`),
	}
	f.start()
	f.endedAs(1, api.ResultApplied)
	assert.Equal(t, "its-own [] writable", d.take())
}

func TestARunGoesOnWithoutAnOptionalStepWhoseSourceIsMissing(t *testing.T) {
	f, d := newFixture(t, tofu), newDiary(t)
	f.inline(oneResource)
	f.secret("there", map[string]string{"key": "some-value"})
	advises := func(name string) api.Step {
		check := d.note(name, api.AfterPlan, name)
		check.Enforcement = api.ActionAdvisory
		return check
	}
	fromSecret := func(name string) []corev1.EnvFromSource {
		return []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: reference(name)}}}
	}
	key, volume, whole := advises("key"), advises("volume"), advises("whole")
	key.Env = secretEnv("KEY", "there", "other")
	volume.Volumes = []api.StepVolume{
		{Name: "it", ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: reference("rules")}},
	}
	volume.VolumeMounts = []corev1.VolumeMount{{Name: "it", MountPath: "/it/file", SubPath: "file"}}
	whole.Env, whole.EnvFrom = secretEnv("KEY", "there", "key"), fromSecret("there")
	whole.Volumes = []api.StepVolume{{Name: "it", Secret: &corev1.SecretVolumeSource{
		SecretName: "there", Items: []corev1.KeyToPath{{Key: "key", Path: "a/b"}},
	}}}
	whole.VolumeMounts = []corev1.VolumeMount{{Name: "it", MountPath: "/it"}}
	tell := d.note("tell", api.AfterApply, "tell")
	tell.EnvFrom = fromSecret("chat")
	f.spec.Steps = []api.Step{key, volume, whole, tell}
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, "whole", d.take())
	require.Len(t, run.Status.Violations, 2)
	assert.Contains(t, run.Status.Violations[0].Message, "key other of Secret there is missing")
	assert.Contains(t, run.Status.Violations[1].Message, "ConfigMap rules is missing or empty")
	assert.Contains(t, strings.Join(run.Status.Warnings, ""), "step tell did not run, since Secret chat is missing")
}

func TestAVariableThatAStepMayReadIsNotUnused(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	f.variables(story.Literal("token", "x"))
	f.spec.Steps = []api.Step{story.Shell("check", api.AfterPlan, "true")}
	f.start()
	assert.Equal(t, []string{"token"}, f.endedAs(1, api.ResultApplied).Status.UnusedVariables)
	f.edit(func(spec *api.WorkspaceSpec) {
		spec.Steps = []api.Step{story.Shell("login", api.BeforeInit, `printenv | grep -q _token=x`)}
	})
	assert.Empty(t, f.endedAs(2, api.ResultNoChanges).Status.UnusedVariables)
}

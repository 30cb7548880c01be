package runjob

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/egress"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

func runWithSteps(steps ...api.RunStep) *api.Run {
	run := &api.Run{}
	run.Name, run.Spec.Workspace, run.Spec.ID, run.Spec.Steps = "app-1", "app", "1", steps
	run.Spec.WorkspaceSpec.Annotations = map[string]string{"eks.amazonaws.com/skip-containers": "mesh"}
	run.Spec.WorkspaceSpec.Pod = &api.PodOverrides{
		Image: "own", Env: []corev1.EnvVar{{Name: "CLOUD", Value: "key"}},
		Volumes:      []corev1.Volume{{Name: "keys"}},
		VolumeMounts: []corev1.VolumeMount{{Name: "keys", MountPath: "/keys"}},
	}
	return run
}

var withRunnerImage = Options{Settings: settings.Settings{RunnerImage: "runner"}}

func TestAProjectsCheckSharesOnlyItsSocketWithTheRunner(t *testing.T) {
	job, err := Build(runWithSteps(
		api.RunStep{Step: api.Step{When: api.AfterPlan, Command: []string{"echo", "$(HOME)"}}, Project: "platform"},
		api.RunStep{Step: api.Step{When: api.BeforeInit, Image: "tool"}},
		api.RunStep{Step: api.Step{When: api.AfterPlan, Allow: []api.Allowance{api.AllowIdentity}}},
		api.RunStep{Step: api.Step{When: api.AfterApply}},
	), runprotocol.Plan, withRunnerImage)
	require.NoError(t, err)
	pod := job.Spec.Template
	require.Len(t, pod.Spec.Containers, 4)
	volumesOf := func(index int) (names []string) {
		for _, mount := range pod.Spec.Containers[index].VolumeMounts {
			names = append(names, strings.TrimPrefix(mount.Name, volumePrefix))
		}
		return names
	}
	check := pod.Spec.Containers[1]
	assert.Equal(t, []string{"step-0-link", "step-0", "step-0-tmp", "nothing"}, volumesOf(1))
	assert.Equal(t, []any{"runner", []string{"step", "echo", "$$(HOME)"}}, []any{check.Image, check.Args})
	for _, variable := range check.Env {
		assert.Contains(t, variable.Name, "MAGOS_STEP")
	}
	assert.Equal(t, []string{"step-1-link", "step-1", "work", "tmp", "keys", "program"}, volumesOf(2))
	assert.Equal(t, []string{"step-2-link", "step-2", "step-2-tmp", "program"}, volumesOf(3))
	assert.Equal(t, "mesh,magos-step-0", pod.Annotations["eks.amazonaws.com/skip-containers"])
	assert.Equal(t, []string{"/var/run/magos/program/magos-runner"}, pod.Spec.Containers[0].Command)
}

func TestAStepsFaultsAreNamed(t *testing.T) {
	for want, step := range map[string]api.Step{
		"MAGOS_ENV is reserved":   {Env: []corev1.EnvVar{{Name: "MAGOS_ENV"}}},
		"there is no volume keys": {VolumeMounts: []corev1.VolumeMount{{Name: "keys", MountPath: "/keys"}}},
		"/var/run overlaps":       {VolumeMounts: []corev1.VolumeMount{{Name: "keys", MountPath: "/var/run"}}},
	} {
		step.When = api.AfterPlan
		_, err := Build(runWithSteps(api.RunStep{Step: step, Project: "platform"}), runprotocol.Plan, withRunnerImage)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyAStepWithTheNetworkGetsTheInstallsProxy(t *testing.T) {
	options := withRunnerImage
	options.Settings.Egress = egress.Settings{Proxy: "http://install.invalid", CABundle: "authority"}
	rules := api.Step{
		When: api.AfterPlan, VolumeMounts: []corev1.VolumeMount{{Name: "rules", MountPath: "/rules"}},
		Volumes: []api.StepVolume{{Name: "rules", Image: &corev1.ImageVolumeSource{Reference: "rules:1"}}},
	}
	run := runWithSteps(api.RunStep{Step: rules, Project: "platform"},
		api.RunStep{Step: api.Step{When: api.AfterPlan, Allow: []api.Allowance{api.AllowNetwork}}, Project: "platform"})
	run.Spec.WorkspaceSpec.Pod.Env = []corev1.EnvVar{{Name: "HTTPS_PROXY", Value: "http://workspace.invalid"}}
	job, err := Build(run, runprotocol.Plan, options)
	require.NoError(t, err)
	pod := job.Spec.Template.Spec
	assert.NotRegexp(t, "invalid|authority", fmt.Sprint(pod.Containers[1].Env))
	assert.Subset(t, pod.Containers[2].Env, literals(options.Settings.Egress.Variables()))
	assert.NotContains(t, fmt.Sprint(pod.Containers[2].Env), "workspace.invalid")
	assert.Contains(t, pod.Volumes,
		corev1.Volume{Name: "magos-step-0-volume-0", VolumeSource: rules.Volumes[0].Volume().VolumeSource})
}

package runjob_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

var options = runjob.Options{
	Settings: settings.Settings{RunnerImage: "runner", RunnerGracePeriod: time.Hour}, LogLevel: "DEBUG",
}

func newRun() *api.Run {
	return &api.Run{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "team", Name: "app-r1", OwnerReferences: []metav1.OwnerReference{
				{Kind: "Workspace", Name: "app"},
			},
		},
		Spec: api.RunSpec{Workspace: "app", ID: "r1"},
	}
}

func build(t *testing.T, run *api.Run, jobType string) (*batchv1.Job, map[string]corev1.EnvVar) {
	if jobType == "destroy" {
		run.Spec.Kind = api.RunDestroy
	}
	job, err := runjob.Build(run, runprotocol.PhaseOfJob(jobType), options)
	require.NoError(t, err)
	env := map[string]corev1.EnvVar{}
	for _, variable := range job.Spec.Template.Spec.Containers[0].Env {
		require.NotContains(t, env, variable.Name)
		env[variable.Name] = variable
	}
	return job, env
}

func TestOnlyThePlanJobGoesWithItsWorkspace(t *testing.T) {
	for jobType, owners := range map[string]int{"plan": 1, "apply": 0, "destroy": 0} {
		job, _ := build(t, newRun(), jobType)
		assert.Len(t, job.OwnerReferences, owners, jobType)
		assert.Equal(t, "app-r1-"+jobType, job.Name)
		assert.Equal(t, jobType, job.Spec.Template.Spec.Containers[0].Name)
	}
}

func TestEachJobTakesItsOwnSettingsAndOverridesDisplaceNothingOfOurs(t *testing.T) {
	run := newRun()
	run.Spec.WorkspaceSpec = api.WorkspaceSpec{
		Annotations: map[string]string{"a": "both", "b": "both"},
		Apply:       &api.JobSettings{Annotations: map[string]string{"b": "apply"}, TimeoutSeconds: new(int64(60))},
		Pod:         &api.PodOverrides{Labels: map[string]string{api.LabelRunID: "forged", "team": "x"}},
		Validation: &api.Validation{
			PolicySelector: &metav1.LabelSelector{MatchLabels: map[string]string{"tier": "prod"}},
		},
	}
	before := run.DeepCopy()
	plan, env := build(t, run, "plan")
	apply, _ := build(t, run, "apply")

	assert.Equal(t, before, run)
	assert.EqualValues(t, 86400, *plan.Spec.ActiveDeadlineSeconds)
	assert.EqualValues(t, 60, *apply.Spec.ActiveDeadlineSeconds)
	assert.EqualValues(t, 3600, *apply.Spec.Template.Spec.TerminationGracePeriodSeconds)
	assert.Subset(t, plan.Spec.Template.Annotations, map[string]string{"a": "both", "b": "both"})
	assert.Subset(t, apply.Spec.Template.Annotations, map[string]string{"a": "both", "b": "apply"})
	assert.Subset(t, plan.Spec.Template.Labels,
		map[string]string{api.LabelRunID: "r1", api.LabelWorkspace: "app", api.LabelJobType: "plan", "team": "x"})
	assert.Equal(t, "tier=prod", env["MAGOS_POLICY_SELECTOR"].Value)
	assert.Equal(t, "DEBUG", env["TF_LOG"].Value)
}

func TestVariablesAreEscapedAndRequiredOnlyForThePlan(t *testing.T) {
	run := newRun()
	run.Spec.WorkspaceSpec.Pod = &api.PodOverrides{
		Env: []corev1.EnvVar{{Name: "TF_VAR_text", Value: "loses"}, {Name: "OTHER", Value: "$(A)"}},
	}
	run.Spec.Variables = []api.Variable{
		{Name: "text", Value: new("$(HOME) $$")},
		{
			Name: "password", ValueFrom: &api.VariableSource{
				SecretKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: "db"}, Key: "password"},
			},
		},
	}
	_, plan := build(t, run, "plan")
	_, apply := build(t, run, "apply")

	assert.Equal(t, "$$(HOME) $$$$", plan["TF_VAR_text"].Value)
	assert.Equal(t, "$$(A)", plan["OTHER"].Value)
	assert.False(t, *plan["TF_VAR_password"].ValueFrom.SecretKeyRef.Optional)
	assert.True(t, *apply["TF_VAR_password"].ValueFrom.SecretKeyRef.Optional)
}

func TestTheRunnerIsToldOfEachMountThatHoldsASecret(t *testing.T) {
	projected := func(source corev1.VolumeProjection) corev1.VolumeSource {
		return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{source}}}
	}
	for name, test := range map[string]struct {
		source corev1.VolumeSource
		want   string
	}{
		"a Secret is masked": {corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{}}, "/data"},
		"a projected Secret is masked": {
			projected(corev1.VolumeProjection{Secret: &corev1.SecretProjection{}}), "/data",
		},
		"a projected ConfigMap is not": {
			projected(corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{}}), "",
		},
	} {
		run := newRun()
		run.Spec.WorkspaceSpec.Pod = &api.PodOverrides{
			Volumes:      []corev1.Volume{{Name: "data", VolumeSource: test.source}},
			VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
		}
		_, env := build(t, run, "plan")
		assert.Equal(t, test.want, env[runprotocol.EnvRedactPrefix+"MOUNT_0"].Value, name)
	}
}

func TestOnlyTheInitContainerMountsWhatNoModuleMayRead(t *testing.T) {
	job, _ := build(t, newRun(), "plan")
	assert.Empty(t, job.Spec.Template.Spec.InitContainers, "it has nothing to hand over")

	run := newRun()
	run.Spec.RepositorySecret, run.Spec.GitAccess, run.Spec.Reviewable = "git", []api.GitAccess{{Forge: true}}, true
	run.Spec.Preview, run.Spec.WorkspaceSpec.Pod = &api.PreviewOrder{}, &api.PodOverrides{Image: "mine"}
	job, _ = build(t, run, "preview")
	copier, runner := job.Spec.Template.Spec.InitContainers[0], job.Spec.Template.Spec.Containers[0]
	for _, name := range []string{"repository", "git-0", "review-key", "known-secrets"} {
		assert.Contains(t, copier.Args, "/var/run/magos/"+name)
		for _, mount := range runner.VolumeMounts {
			assert.NotEqual(t, "magos-"+name, mount.Name)
		}
	}
	assert.Equal(t, "runner", copier.Image)
	assert.Equal(t, runner.SecurityContext, copier.SecurityContext)
	assert.Equal(t, []string{"/var/run/magos/program/magos-runner"}, runner.Command)
}

func TestFaultsOfTheSpec(t *testing.T) {
	provider := func(name, region string) api.NamedProviderConfig {
		return api.NamedProviderConfig{
			Name: name, Spec: api.ProviderConfigSpec{Env: map[string]string{"REGION": region}},
		}
	}
	for _, test := range []struct {
		want      string
		pod       api.PodOverrides
		providers []api.NamedProviderConfig
	}{
		{want: "MAGOS_RUN is reserved", pod: api.PodOverrides{Env: []corev1.EnvVar{{Name: "MAGOS_RUN"}}}},
		{want: "use KUBE_CONFIG_PATH", pod: api.PodOverrides{Env: []corev1.EnvVar{{Name: "KUBECONFIG"}}}},
		{want: "magos-work is reserved", pod: api.PodOverrides{Volumes: []corev1.Volume{{Name: "magos-work"}}}},
		{
			want: "no volume magos-work in pod.volumes", pod: api.PodOverrides{
				VolumeMounts: []corev1.VolumeMount{{Name: "magos-work", MountPath: "/data"}},
			},
		},
		{
			want: "overlaps /var/run/magos", pod: api.PodOverrides{
				VolumeMounts: []corev1.VolumeMount{{MountPath: "/var/run/magos/work/../saved-plan"}},
			},
		},
		{want: "spec.pod.labels", pod: api.PodOverrides{Labels: map[string]string{"a": "not a value"}}},
		{
			want:      "east and west give REGION different values",
			providers: []api.NamedProviderConfig{provider("east", "e"), provider("west", "w")},
		},
	} {
		run := newRun()
		run.Spec.WorkspaceSpec.Pod, run.Spec.Providers = &test.pod, test.providers
		_, err := runjob.Build(run, "plan", options)
		assert.ErrorContains(t, err, test.want)
	}
}

func TestAPodNamesAUserOnlyWhereItsOwnImageOrVolumesNeedOne(t *testing.T) {
	volumes := []corev1.Volume{{Name: "cache"}}
	for name, c := range map[string]struct {
		pod             *api.PodOverrides
		assigned, names bool
	}{
		"by default":                {nil, false, false},
		"with its own image":        {&api.PodOverrides{Image: "mine"}, false, true},
		"with its own volumes":      {&api.PodOverrides{Volumes: volumes}, false, true},
		"where the cluster assigns": {&api.PodOverrides{Image: "mine", Volumes: volumes}, true, false},
	} {
		run := newRun()
		run.Spec.WorkspaceSpec.Pod = c.pod
		job, err := runjob.Build(run, runprotocol.Plan,
			runjob.Options{Settings: settings.Settings{ClusterAssignsUsers: c.assigned}})
		require.NoError(t, err)
		security := job.Spec.Template.Spec.SecurityContext
		assert.True(t, *security.RunAsNonRoot, name)
		for _, id := range []*int64{security.RunAsUser, security.RunAsGroup, security.FSGroup} {
			assert.Equal(t, c.names, id != nil, name)
		}
	}
}

func TestOnlyAnApplyAsksTheClusterAutoscalerForItsNode(t *testing.T) {
	for jobType, want := range map[string]string{"plan": "", "apply": "false", "destroy": "false"} {
		job, _ := build(t, newRun(), jobType)
		assert.Equal(t, want, job.Spec.Template.Annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"], jobType)
	}
}

func TestAPodAsksForDiskUnlessItsWorkspaceSaysHowMuch(t *testing.T) {
	disk := corev1.ResourceList{corev1.ResourceEphemeralStorage: resource.MustParse("1Gi")}
	for name, c := range map[string]struct {
		own  *corev1.ResourceRequirements
		want string
	}{
		"by default":         {nil, "2Gi"},
		"with other amounts": {&corev1.ResourceRequirements{}, "2Gi"},
		"with a request":     {&corev1.ResourceRequirements{Requests: disk}, "1Gi"},
		"with a limit":       {&corev1.ResourceRequirements{Limits: disk}, "0"},
	} {
		run := newRun()
		run.Spec.WorkspaceSpec.Pod = &api.PodOverrides{Resources: c.own}
		job, _ := build(t, run, "plan")
		requests := job.Spec.Template.Spec.Containers[0].Resources.Requests
		assert.Equal(t, c.want, requests.StorageEphemeral().String(), name)
	}
}

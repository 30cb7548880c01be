package runjob

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func TestAWorkspaceThatItsProjectBindsDoesNotChooseTheRunnersProgram(t *testing.T) {
	for name, bind := range map[string]func(*api.RunSpec){
		"a check": func(spec *api.RunSpec) {
			spec.Steps = []api.RunStep{{Step: api.Step{When: api.AfterPlan}, Project: "platform"}}
		},
		"required policies": func(spec *api.RunSpec) { spec.RequiredPolicies = []metav1.LabelSelector{{}} },
		"a policy since the plan": func(spec *api.RunSpec) {
			spec.Apply = &api.ApplyOrder{Policies: []api.Policy{{Name: "new"}}}
		},
	} {
		for _, image := range []string{"", "own"} {
			for _, phase := range []runprotocol.Phase{runprotocol.Plan, runprotocol.Apply} {
				run := runWithSteps()
				run.Spec.WorkspaceSpec.Pod.Image = image
				bind(&run.Spec)
				job, err := Build(run, phase, withRunnerImage)
				require.NoError(t, err)
				pod := job.Spec.Template.Spec
				require.Equal(t, []string{"/var/run/magos/program/magos-runner"}, pod.Containers[0].Command, name)
				assert.Contains(t, pod.Containers[0].VolumeMounts,
					corev1.VolumeMount{Name: "magos-program", MountPath: "/var/run/magos/program", ReadOnly: true})
				assert.Equal(t, "runner", pod.InitContainers[0].Image)
			}
		}
	}
}

func TestNoMountCoversTheRunnersOwn(t *testing.T) {
	for at, isRefused := range map[string]bool{
		"/var/run/magos/program": true, "/run/magos/program/magos-runner": true, "../run/magos": true, "/var": true,
		"/run": false, "/run/magos-keys": false,
	} {
		run := runWithSteps()
		run.Spec.WorkspaceSpec.Pod.VolumeMounts[0].MountPath = at
		_, err := Build(run, runprotocol.Plan, withRunnerImage)
		assert.Equal(t, isRefused, err != nil, at)
	}
}

func TestAJobLeavesNoneOfTheRunnersVariablesToEnvFrom(t *testing.T) {
	job, err := Build(runWithSteps(
		api.RunStep{Step: api.Step{When: api.AfterPlan, Enforcement: api.ActionAdvisory}},
		api.RunStep{Step: api.Step{When: api.AfterApply}},
	), runprotocol.Plan, withRunnerImage)
	require.NoError(t, err)
	env := map[string]string{}
	for _, variable := range job.Spec.Template.Spec.Containers[0].Env {
		env[variable.Name] = variable.Value
	}
	assert.Subset(t, env, map[string]string{
		"MAGOS_LINKS": "2", "MAGOS_LINK_0": "", "MAGOS_OPTIONAL_LINK_0": "/var/run/magos/magos-step-0-link",
		"MAGOS_LINK_1": "", "MAGOS_OPTIONAL_LINK_1": "", "MAGOS_PROXY_URL": "", "MAGOS_CA_BUNDLE": "",
	})
	protocol, err := os.ReadFile("../../model/runprotocol/pod.go")
	require.NoError(t, err)
	names := regexp.MustCompile(`"(MAGOS_\w+[A-Z])"`).FindAllStringSubmatch(string(protocol), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		if name[1] != runprotocol.EnvProgramDir { // It is the init container's.
			assert.Contains(t, env, name[1])
		}
	}
}

func TestAStepAfterTheApplyHasItsOwnTemporaryFolder(t *testing.T) {
	run := runWithSteps(api.RunStep{Step: api.Step{When: api.AfterApply}})
	job, err := Build(run, runprotocol.Apply, withRunnerImage)
	require.NoError(t, err)
	assert.Contains(t, job.Spec.Template.Spec.Containers[1].VolumeMounts,
		corev1.VolumeMount{Name: "magos-step-0-tmp", MountPath: "/tmp"})
}

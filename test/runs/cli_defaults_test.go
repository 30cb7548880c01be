package runs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestTheGuidesDefaultsReachARunAndAMendedOneEndsTheWaitForItsPod(t *testing.T) {
	f := newShell(t)
	f.Apply(testtools.GuideBlocks(t, "defaults.md", "yaml")[0])
	f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("deployer")},
		story.Secret(f.H, "token", "TF_VAR_token", "t0ken"))
	f.create("app", `
variable "token" {}
variable "region" {}
output "v" { value = "${length(var.token)} in ${var.region}" }`, func(spec *api.WorkspaceSpec) {
		spec.ProjectRef.Name = "platform"
		spec.Pod = &api.PodOverrides{Env: []corev1.EnvVar{
			{Name: "AWS_REGION", Value: "us-east-1"}, {Name: "TF_VAR_region", Value: "own"},
		}}
	})
	f.Eventually("the pod to lack its Secret", func() bool {
		return strings.Contains(story.Current(f.H, "app").Status.Message, "cloud-credentials")
	})
	project := &api.Project{}
	f.Get("platform", project)
	f.Edit(project, func() { project.Spec.Defaults.Pod.EnvFrom[0].SecretRef.Name = "token" })

	f.AwaitOutput("app", "v", "5 in own")
	ws := f.AwaitPhase("app", api.PhaseApplied)
	assert.Equal(t, "every 1h0m0s", ws.Status.Schedule)
	pod := story.Jobs(f.H, "app", "apply")[0].Spec.Template.Spec
	assert.Equal(t, "deployer", pod.ServiceAccountName)
	assert.Equal(t, "2Gi", pod.Containers[0].Resources.Limits.Memory().String())
	shown := f.asReader().magos("variables app")
	assert.Regexp(t, `pod.env\[AWS_REGION\] +Workspace +Project`, shown)
	assert.Regexp(t, `serviceAccountName +Project`, shown)
	assert.Regexp(t, `token +app`, f.magos("secrets"))
}

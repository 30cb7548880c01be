//go:build e2e

package e2e

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/release"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// inspectorImage has no shell and no runner.
const inspectorImage = "dev.local/node/inspector:dev"

// connectForSteps keeps the standalone install that an earlier test has left.
func connectForSteps(t *testing.T) *cluster {
	c := connect(t)
	if !strings.Contains(kubectl(t, "-n", system, "get", "deployments", "-o", "name"), "/magos\n") {
		install(t, "standalone")
	}
	c.awaitStandalone(t)
	image, err := release.Build("inspector", testtools.Build(t, "./test/support/node/inspector"))
	require.NoError(t, err)
	archive := filepath.Join(t.TempDir(), "inspector.tar")
	require.NoError(t, release.Save(image, name.MustParseReference(inspectorImage).(name.Tag), archive))
	run(t, "", "ctr", "-n", "k8s.io", "images", "import", archive)
	return c
}

// useSSH gives the story a private repository.
func (s *story) useSSH(t *testing.T) {
	s.repo = gitserver.NewSSH(t).NewRepo("acme/infra")
	s.repoURL = s.forward(t, s.repo.URL)
	secret := s.repo.Secret(s.namespace, "repository")
	secret.Data["repoURL"] = []byte(s.repoURL)
	s.create(t, secret)
}

func (s *story) setProjectSteps(t *testing.T, steps ...api.Step) {
	eventually(t, "the Project has the steps", func(t *assert.CollectT) {
		var project api.Project
		require.NoError(t, s.client.Get(background, s.namespace, "platform", &project))
		project.Spec.Steps = steps
		require.NoError(t, s.client.Update(background, &project))
	})
}

// TestSteps follows the others, and also runs alone.
func TestSteps(t *testing.T) {
	s := connectForSteps(t).newStory(t, "steps")
	s.useSSH(t)
	from := func(secret string) corev1.LocalObjectReference {
		data := map[string]string{"KEY": "planted-" + secret}
		s.create(t, &corev1.Secret{ObjectMeta: s.meta(secret), StringData: data})
		return corev1.LocalObjectReference{Name: secret}
	}
	key := func(variable, secret string) []corev1.EnvVar {
		return []corev1.EnvVar{{Name: variable, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: from(secret), Key: "KEY"},
		}}}
	}
	server, err := url.Parse(s.gate.url)
	require.NoError(t, err)
	inspect := func(name string, when api.StepTime) api.Step {
		return api.Step{Name: name, When: when, Image: inspectorImage, Command: []string{"inspector", server.Host}}
	}
	check, trusted := inspect("check", api.AfterPlan), inspect("trusted", api.AfterPlan)
	check.Report, trusted.Report = api.ReportMarkdown, api.ReportMarkdown
	trusted.Allow, trusted.Env = []api.Allowance{api.AllowIdentity}, key("KEY", "asked")
	s.setProjectSteps(t, inspect("before", api.BeforeInit), check, trusted, api.Step{
		Name: "after", When: api.AfterApply, Command: []string{"sh", "-c", `echo "result: $MAGOS_RESULT"; exit 1`},
	})

	s.repo.Commit(map[string]string{"value.txt": "reviewed"})
	s.begin(t, moduleOf(`file("value.txt")`)+`
variable "password" {}
resource "terraform_data" "login" { input = var.password }`, func(spec *api.WorkspaceSpec) {
		spec.AutoApply, spec.Pod.Env = new(false), key("TF_VAR_password", "variable")
		spec.Pod.EnvFrom = []corev1.EnvFromSource{
			{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: from("whole")}},
		}
		spec.Pod.VolumeMounts = []corev1.VolumeMount{{Name: "cloud", MountPath: "/cloud"}}
		spec.Pod.Volumes = []corev1.Volume{{Name: "cloud", VolumeSource: corev1.VolumeSource{
			Secret: &corev1.SecretVolumeSource{SecretName: from("file").Name},
		}}}
	})
	status := s.await(t, api.ReasonPlanSucceeded)
	require.Len(t, status.PolicyViolations, 2)
	said := status.PolicyViolations[0].Message
	assert.Contains(t, said, "markers=0 tokens=0 keys=0 processes=2 network=false")
	assert.Contains(t, said, "altered /var/run/magos/step/plan.json")
	assert.Contains(t, said, "altered /var/run/magos/step/source/value.txt")
	assert.NotContains(t, said, "/work/")
	assert.Contains(t, status.PolicyViolations[1].Message, "markers=1 tokens=1 keys=0 processes=2 network=true")

	s.annotate(t, api.AnnotationApproved, status.CurrentRunID)
	applied := s.awaitApplied(t, "reviewed")
	assert.Equal(t, []string{status.CurrentRunID, status.Run.PlanDigest},
		[]string{applied.CurrentRunID, applied.Run.PlanDigest})
	assert.Contains(t, strings.Join(applied.Warnings, ""), "result: Applied")
	var run api.Run
	require.NoError(t, s.client.Get(background, s.namespace, names.Run(workspaceName, status.CurrentRunID), &run))
	log, err := artifact.Read(background, s.client, s.namespace, artifact.PlanLog, run.Status.Plan.Log)
	require.NoError(t, err)
	assert.Contains(t, string(log), "markers=3 tokens=1 keys=0 processes=2 network=true",
		"the same search finds the module's credentials before init, but not the run's token or git's key")

	t.Log("an image that cannot be pulled is named, and mending the Project is enough")
	check.Image = "Not an image"
	s.setProjectSteps(t, check)
	s.annotate(t, api.AnnotationReconcileRequest, "now")
	assert.Contains(t, s.await(t, api.ReasonImagePullFailed).Message, check.Image)
	s.setProjectSteps(t)
	s.await(t, api.ReasonNoChanges)
}

package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/monorepo"
)

func TestARunGoesOnWhenTheWorkspacesCannotBeListed(t *testing.T) {
	f := newFixture(t, tofu)
	e := f.newEstate(files{
		"main.tf": "terraform {\nbackend \"s3\" {" + monorepo.Backend + "key = \"app\"\n}\n}\n" + thing("one"),
	})
	f.git(e.repo, ".")
	f.spec.Pod.Env = append(f.spec.Pod.Env, corev1.EnvVar{Name: "TF_CLI_ARGS_workspace_list", Value: "-unknown"})
	f.start()
	run := f.endedAs(1, api.ResultApplied)
	assert.Nil(t, run.Status.OtherWorkspaces)
	assert.Empty(t, run.Status.Warnings)
	assert.Contains(t, f.read(run.Status.Plan.Log), "The backend did not list its workspaces")
}

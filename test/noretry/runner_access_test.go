package noretry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/gitserver"
)

func TestAnOwnAccountReportsWithoutReadingSecrets(t *testing.T) {
	f := newFixture(t, tofu)
	f.Kubectl("label", "namespace", f.Namespace, "pod-security.kubernetes.io/enforce=restricted")
	repo := gitserver.NewSSH(t).NewRepo("acme/infra")
	repo.Commit(map[string]string{"main.tf": `output "done" { value = "yes" }`})
	f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("deployer")}, repo.Secret(f.Namespace, "repository"))
	f.git(repo, ".")
	f.useBackend()
	f.spec.ServiceAccountName = "deployer"
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, map[string]string{"done": "yes"}, f.outputs())
	assert.Contains(t, f.read(run.Status.Apply.Log), "Apply complete!")

	deployer := f.ClientFor(f.As("system:serviceaccount:" + f.Namespace + ":deployer"))
	other := f.secret("other", nil)
	require.NoError(t, deployer.Get(t.Context(), f.Namespace, run.Name, &api.Run{}))
	for action, err := range map[string]error{
		"read its outputs":      deployer.Get(t.Context(), f.Namespace, names.Outputs(name), &corev1.Secret{}),
		"list Secrets":          deployer.List(t.Context(), kube.Query{Namespace: f.Namespace}, &corev1.SecretList{}),
		"change another Secret": deployer.Update(t.Context(), other),
		"change its order":      deployer.Update(t.Context(), run),
	} {
		assert.True(t, apierrors.IsForbidden(err), "%s: %v", action, err)
	}

	f.remove(&api.Workspace{ObjectMeta: f.Meta(name)})
	f.Eventually("the rights to be revoked", func() bool {
		return apierrors.IsForbidden(deployer.Get(t.Context(), f.Namespace, run.Name, &api.Run{}))
	})
}

func TestAnOwnAccountIsToldHowToReachTheDefaultBackend(t *testing.T) {
	f := newFixture(t, tofu)
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"main.tf": `output "done" { value = "yes" }`})
	f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("deployer")})
	f.git(repo, ".")
	f.spec.ServiceAccountName = "deployer"
	f.start()

	assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Plan.Message, "bind the ClusterRole magos-state-backend")
}

func TestOutputsNeverReplaceSomeoneElsesSecret(t *testing.T) {
	f := newFixture(t, tofu)
	f.secret(names.Outputs(name), map[string]string{"precious": "kept"})
	f.inline(`output "precious" { value = "lost" }`)
	f.start()

	run := f.endedAs(1, api.ResultFailed)
	assert.Contains(t, run.Status.Apply.Message,
		"the Secret app-outputs exists and is not of type magosproject.io/outputs")
	assert.Equal(t, map[string]string{"precious": "kept"}, f.outputs())
}

package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestOwnAccountsUseTheDefaultBackendAndAreGivenNothing(t *testing.T) {
	f := newFixture(t, tofu)
	f.Kubectl("label", "namespace", f.Namespace, "pod-security.kubernetes.io/enforce=restricted")
	repo := gitserver.NewSSH(t).NewRepo("acme/infra")
	repo.Commit(map[string]string{"main.tf": `output "done" { value = "yes" }`})
	f.Create(&corev1.ServiceAccount{ObjectMeta: f.Meta("deployer")},
		&corev1.ServiceAccount{ObjectMeta: f.Meta("reader")},
		repo.Secret(f.Namespace, "repository"))
	f.git(repo, ".")
	f.spec.ServiceAccountName, f.spec.Plan = "deployer", &api.JobSettings{ServiceAccountName: "reader"}
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	assert.Equal(t, map[string]string{"done": "yes"}, f.outputs())
	for jobType, account := range map[string]string{names.JobPlan: "reader", names.JobApply: "deployer"} {
		var job batchv1.Job
		f.Get(names.Job(run.Name, jobType), &job)
		assert.Equal(t, account, job.Spec.Template.Spec.ServiceAccountName)
	}
	f.Eventually("the run's rights to go, and leave no other", func() bool {
		var bindings rbacv1.RoleBindingList
		f.List("", &bindings)
		return len(bindings.Items) == 0
	})
	f.AwaitGone(&corev1.Secret{ObjectMeta: f.Meta(names.RunAccount(run.Name))})
}

func TestAKubernetesBackendWithSettingsOfItsOwnIsToldWhatItNeeds(t *testing.T) {
	f := newFixture(t, tofu)
	f.inline(oneResource)
	f.spec.Backend = &api.Backend{Type: "kubernetes", Config: raw(`{"secret_suffix": "mine"}`)}
	f.start()
	assert.Contains(t, f.endedAs(1, api.ResultFailed).Status.Plan.Message, "bind the ClusterRole magos-state-backend")

	f.Kubectl("create", "serviceaccount", "own")
	f.Kubectl("create", "rolebinding", "own", "--clusterrole=magos-state-backend",
		"--serviceaccount="+f.Namespace+":own")
	f.edit(func(spec *api.WorkspaceSpec) { spec.ServiceAccountName = "own" })
	assert.Equal(t, "kubernetes", f.endedAs(2, api.ResultApplied).Status.State.Backend)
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

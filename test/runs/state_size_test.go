package runs_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

const largeResource = `resource "terraform_data" "large" { triggers_replace = sensitive(filebase64("data")) }`

func noise(seed byte, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

func TestAStateOfFiveMiBIsAppliedChangedAndPlannedEmpty(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		repo := gitserver.NewRepo(t)
		repo.Commit(map[string]string{
			"data":    noise(1, 5<<20),
			"main.tf": largeResource,
		})
		f.git(repo, ".")
		f.start()
		assert.Empty(t, f.endedAs(1, api.ResultApplied).Status.Warnings)

		repo.Commit(map[string]string{"more.tf": oneResource})
		f.annotate(api.AnnotationReconcileRequest, "changed")
		assert.EqualValues(t, 2, f.endedAs(2, api.ResultApplied).Status.State.Resources)

		f.annotate(api.AnnotationReconcileRequest, "unchanged")
		f.endedAs(3, api.ResultNoChanges)

		output, err := f.tryByHand(map[string]string{"main.tf": f.kubernetesBackend()}, nil, "plan")
		assert.Error(t, err, "the kubernetes backend must not take it for empty")
		assert.Contains(t, output, "state file")
	})
}

func TestAStateThatTerraformSplitOpens(t *testing.T) {
	f := newFixture(t, terraform)
	files := map[string]string{"data": noise(1, 3<<19), "main.tf": largeResource, "backend.tf": f.kubernetesBackend()}
	f.byHand(files, nil, "apply", "-auto-approve")
	continued := &corev1.Secret{}
	f.Get(stateSecret()+"-part-1", continued)

	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"data": files["data"], "main.tf": largeResource + "\n" + oneResource})
	f.git(repo, ".")
	f.start()
	run := f.endedAs(1, api.ResultApplied)
	assert.EqualValues(t, []int32{1, 2}, []int32{run.Status.Summary.Create, run.Status.State.Resources})
	f.AwaitGone(continued)
	assert.Equal(t, "terraform_data.large\n", f.shell().magos("state list app --version 1"))
}

//go:build bench

package noretry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/gitserver"
	"github.com/magos-serverless/magos/test/harness"
)

// slowlyEndedAs gives each step of a run the harness's whole timeout.
func (f *fixture) slowlyEndedAs(number int64, result api.Result) *api.Run {
	var workspace api.Workspace
	f.Get(f.name, &workspace)
	for _, step := range []func(*api.RunStatus) bool{
		func(status *api.RunStatus) bool { return status.Summary != nil },
		func(status *api.RunStatus) bool { return status.Apply != nil },
	} {
		harness.Await(f.H, names.Run(f.name, names.RunID(workspace.UID, number)), "the next step",
			func(run *api.Run) bool { return run.Status.Result != "" || step(&run.Status) })
	}
	return f.endedAs(number, result)
}

// It takes minutes and gigabytes, so make test leaves it to make test-largest-state.
func TestTheLargestStateAppliesAndALargerOneIsRefusedFirst(t *testing.T) {
	f := newFixture(t, tofu)
	repo := gitserver.NewRepo(t)
	copies := func(count int) string {
		return fmt.Sprintf(`resource "terraform_data" "large" {
			count            = %d
			triggers_replace = sensitive(filebase64("data"))
		}`, count)
	}
	repo.Commit(map[string]string{"data": noise(1, 2<<20), "main.tf": copies(30)})
	f.git(repo, ".")
	f.start()
	f.slowlyEndedAs(1, api.ResultApplied)

	repo.Commit(map[string]string{"main.tf": copies(31)})
	f.annotate(api.AnnotationReconcileRequest, "62 MiB")
	f.slowlyEndedAs(2, api.ResultApplied)

	repo.Commit(map[string]string{"main.tf": copies(33)})
	f.annotate(api.AnnotationReconcileRequest, "66 MiB")
	refused := f.slowlyEndedAs(3, api.ResultFailed)
	assert.Nil(t, refused.Spec.Apply)
	assert.Contains(t, refused.Status.Message, "the default backend holds 64 MiB")
}

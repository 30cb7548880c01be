//go:build bench

package runs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

// slowlyEndedAs waits for longer than the harness would.
func (f *fixture) slowlyEndedAs(number int64, result api.Result) *api.Run {
	require.Eventually(f.t, func() bool {
		ws, _ := kube.Find[api.Workspace](f.t.Context(), f.Client, f.Namespace, f.name)
		return ws != nil && ws.Status.Run.Result() != "" && ws.Status.Run.Number == number
	}, 25*time.Minute, time.Second)
	f.t.Logf("run %d ended at %s", number, time.Now().Format(time.TimeOnly))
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

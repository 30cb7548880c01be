package runs_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
)

// limitSecrets leaves the namespace room for this many more Secrets. With a negative number, deleting some frees none,
// as when other Workspaces take each place at once.
func (f *fixture) limitSecrets(room int) (lift func()) {
	var secrets corev1.SecretList
	f.List("", &secrets)
	f.Kubectl("create", "quota", "secrets", fmt.Sprint("--hard=secrets=", max(0, len(secrets.Items)+room)))
	quota := harness.Await(f.H, "secrets", "the quota to count",
		func(quota *corev1.ResourceQuota) bool { return len(quota.Status.Used) > 0 })
	return func() { f.remove(quota) }
}

const noRoomAtAll = -1000

func (f *fixture) head() *statestore.Head {
	head, err := statestore.For(f.Client, f.Namespace, f.name).Open(f.t.Context())
	require.NoError(f.t, err)
	return head
}

func (f *fixture) tracks(resource string) bool {
	state, err := f.head().Read(f.t.Context())
	require.NoError(f.t, err)
	return assert.Regexp(f.t, `"name": ?"`+resource+`"`, fmt.Sprintf("%.2000s", state))
}

func (g gate) resource(name string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\nprovisioner \"local-exec\" { command = %q }\n}\n", name,
		g.command())
}

const resourceOverAMiB = `resource "terraform_data" "large" { triggers_replace = sensitive(filebase64("data")) }` + "\n"

func TestAQuotaThatFillsDuringAnApplyLosesNoState(t *testing.T) {
	t.Parallel()
	for size, more := range map[string]string{"small": "", "in parts": resourceOverAMiB} {
		t.Run(size, func(t *testing.T) {
			f, repo := newFixture(t, tofu), gitserver.NewRepo(t)
			provisioner, lift := f.newGate(), func() {}
			repo.Commit(files{"data": noise(1, 1200<<10), "main.tf": more + provisioner.resource("a")})
			f.git(repo, ".")
			f.start()
			provisioner.during(func() { lift = f.limitSecrets(noRoomAtAll) })
			assert.Contains(t, f.ended(1).Status.Message, "the plan was applied, but its outputs were not published")
			require.True(t, f.tracks("a"))
			lift()
			f.annotate(api.AnnotationReconcileRequest, "outputs")
			f.endedAs(2, api.ResultNoChanges)

			repo.Commit(files{"b.tf": provisioner.resource("b")})
			f.annotate(api.AnnotationReconcileRequest, "more")
			provisioner.during(func() { f.limitSecrets(noRoomAtAll) })
			f.endedAs(3, api.ResultApplied)
			f.tracks("b")
			var slots corev1.SecretList
			f.List("tfstate=true", &slots)
			for _, slot := range slots.Items {
				assert.NotEmpty(t, slot.Data, "the room that %s held was given back", slot.Name)
			}
		})
	}
}

func TestAnApplyIsRefusedWhenItsStateWouldHaveNoRoom(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"default", "http"} {
		t.Run(backend, func(t *testing.T) {
			f, repo, ledger := newFixture(t, terraform), gitserver.NewRepo(t), filepath.Join(t.TempDir(), "ledger")
			if backend == "http" {
				f.useBackend()
			}
			repo.Commit(files{"data": noise(1, 1200<<10), "main.tf": resourceOverAMiB + ledgered(ledger, "a")})
			f.git(repo, ".")
			f.spec.AutoApply = new(false)
			f.start()
			run := f.parked()
			f.limitSecrets(2)
			f.approve(run)
			run = f.endedAs(1, api.ResultFailed)
			assert.Equal(t, api.ReasonApplyFailed, run.Status.Reason)
			assert.Regexp(t, "^nothing was applied.*raise the namespace's quota.*exceeded quota", run.Status.Message)
			assert.Empty(t, entriesOf(ledger))
		})
	}
}

func TestAStateIsRescuedThoughTheQuotaFillsDuringTheApply(t *testing.T) {
	f := newFixture(t, tofu)
	backend, provisioner := f.useBackend(), f.newGate()
	backend.refusesWrites = true
	f.inline(provisioner.resource("a"))
	f.start()
	provisioner.during(func() { f.limitSecrets(noRoomAtAll) })

	run := f.endedAs(1, api.ResultFailed)
	require.Equal(t, api.ReasonStateRescued, run.Status.Reason, run.Status.Message)
	assert.Contains(t, f.read(run.Status.RescuedState), `"a"`)
}

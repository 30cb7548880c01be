//go:build upgrade

package upgrade_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestUpgradeFromFormat1(t *testing.T) { upgradeFrom(t, format1) }
func TestUpgradeFromFormat2(t *testing.T) { upgradeFrom(t, format2) }

func upgradeFrom(t *testing.T, format string) {
	t.Parallel()
	old, current, dir := earlier(t, format), today(t), t.TempDir()
	c := old.local(t, dir)
	alone, mixed := newEstate(c.in("alone"), nil), newEstate(c.in("mixed"), map[string]string{"mixed": "true"})
	var held *heldEstate
	if format == format2 {
		held = newHeldEstate(old, c)
	}
	aloneBefore, mixedBefore := alone.standings(), mixed.standings()
	require.Zero(t, c.StopWith(syscall.SIGTERM))

	// Local mode leaves the second namespace to the replicas that the test starts and stops.
	c = current.local(t, dir, "MAGOS_NAMESPACE_SELECTOR=!mixed")
	alone.H, mixed.H = c.in("alone"), c.in("mixed")

	t.Log("the upgrade starts no run and voids no plan")
	alone.reconsider("2h0m0s")
	require.Equal(t, aloneBefore, alone.standings())

	t.Log("old plans and logs open")
	assert.Contains(t, current.prints(c, alone.H, "plan", "resting"), "terraform_data.database")
	assert.Contains(t, current.prints(c, alone.H, "plan", "waiting"), "terraform_data.journal")
	assert.Contains(t, current.prints(c, alone.H, "logs", "resting"), "Apply complete")
	assert.Contains(t, current.prints(c, alone.H, "logs", "failed"), "Unclosed configuration block")
	assert.Equal(t, "5432\n", current.prints(c, alone.H, "outputs", "consumer", "port"))

	if held != nil {
		t.Log("holds are still holds, and now outlast their Workspaces")
		held.H = c.in(held.Namespace)
		held.checkAfterUpgrade()
	}

	t.Log("the shared account keeps its rights for as long as a plan of format 1 waits, and no longer")
	require.Equal(t, format == format1, alone.sweptAndStillShares())
	finishWhatWaits(t, alone)
	alone.Eventually("the old binding to go", func() bool { return !alone.sweptAndStillShares() })
	planAgain(t, alone)

	t.Log("replicas of both releases, side by side, start no run")
	oldReplica, newReplica := old.serve(c, "mixed"), current.serve(c, "mixed")
	mixed.reconsider("2h0m0s")
	require.Equal(t, mixedBefore, mixed.standings())
	finishWhatWaits(t, mixed)

	t.Log("an old replica cannot undo what a new one wrote")
	require.Zero(t, oldReplica.StopWith(syscall.SIGTERM))
	late := mixed.addDoomed("late")
	story.Delete(mixed.H, late)
	story.AwaitGate(mixed.H, late.Name)
	planAgain(t, mixed)
	leftByNew := story.Current(mixed.H, "resting").Status
	require.Zero(t, newReplica.StopWith(syscall.SIGTERM))
	oldReplica = old.serve(c, "mixed")
	story.Annotate(mixed.H, "resting", api.AnnotationReconcileInterval, "3h")
	oldReplica.Await("a newer release wrote this status")
	require.Zero(t, oldReplica.StopWith(syscall.SIGTERM))
	require.Equal(t, leftByNew, story.Current(mixed.H, "resting").Status)

	t.Log("and a new one carries on")
	current.serve(c, "mixed")
	mixed.approve(late.Name)
	mixed.AwaitGone(late)
	assert.Contains(t, mixed.journal.Entries(), "-late")
}

// sweptAndStillShares does a sweep's part in the upgrade, which local mode would do within five minutes.
func (e *estate) sweptAndStillShares() bool {
	ctx := e.T.Context()
	owners := stateowner.Registry{Client: e.Client, Namespace: "magos-system"}
	require.NoError(e.T, migrate.Sweep(ctx, owners, func(namespace string) (bool, error) {
		return namespace == e.Namespace, nil
	}))
	binding, err := kube.Find[rbacv1.RoleBinding](ctx, e.Client, e.Namespace, "magos-runner")
	require.NoError(e.T, err)
	return binding != nil
}

func finishWhatWaits(t *testing.T, e *estate) {
	t.Log("the plan that waited is the one that applies")
	runID := e.approve("waiting")
	assert.Equal(t, runID, e.AwaitPhase("waiting", api.PhaseApplied).Status.LastSuccess.RunID)

	t.Log("the Rollout goes on")
	e.approve("second")
	e.AwaitPhase("third", api.PhaseApplied)

	t.Log("the destroy that waited destroys")
	e.approve("doomed")
	e.AwaitGone(&api.Workspace{ObjectMeta: e.Meta("doomed")})
	assert.Equal(t, []string{"doomed", "waiting", "-doomed"}, e.journal.Entries())
}

func planAgain(t *testing.T, e *estate) {
	t.Log("the next plan is empty")
	before := e.standings()
	for _, name := range []string{"resting", "consumer", "first", "waiting", e.rendered} {
		story.Annotate(e.H, name, api.AnnotationReconcileRequest, "after the upgrade")
		ws := harness.Await(e.H, name, "another run to end", func(ws *api.Workspace) bool {
			return ws.Status.CurrentRunID != before[name].RunID && !ws.Status.Run.Open()
		})
		assert.Equal(t, api.ReasonNoChanges, ws.Status.Reason, name)
		assert.Equal(t, api.TriggerManual, ws.Status.CurrentRunTrigger, name)
		for i := range ws.Status.Outputs {
			ws.Status.Outputs[i].Shape = "" // An output gains it with its next run, and keeps its digest.
		}
		assert.Equal(t, before[name].Outputs, ws.Status.Outputs, name)
	}
}

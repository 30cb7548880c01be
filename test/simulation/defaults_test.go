package simulation

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func (w *world) setDefaults(defaults string) {
	w.must(w.api.Patch(w.ctx, &api.Project{ObjectMeta: named(mainProject)},
		fmt.Appendf(nil, `{"spec":{"defaults":%s}}`, defaults)))
}

func (w *world) accountOfLastRun(name string) string {
	return w.accounts[names.Run(name, w.workspace(name).Status.CurrentRunID)]
}

func TestNewDefaultsStartNoRunAndComeWithChecksThatAreSpread(t *testing.T) {
	w := newWorld(1, false)
	defer w.close()
	var members []*member
	for i := range 12 {
		members = append(members, newMember(fmt.Sprint("ws", i), -1))
	}
	w.install(fleet{members: members})
	w.runFor(10 * time.Minute)

	w.setDefaults(`{"serviceAccountName":"deployer","sync":{"period":"1h"}}`)
	w.runFor(25 * time.Minute)
	minutes := map[time.Time]bool{}
	for _, m := range members {
		status := w.workspace(m.name).Status
		require.EqualValues(t, 1, status.Run.Number)
		require.Equal(t, "every 1h0m0s", status.Schedule)
		minutes[status.NextReconcileTime.Truncate(time.Minute)] = true
	}
	assert.Greater(t, len(minutes), len(members)/2)

	w.runFor(3 * time.Hour)
	for _, m := range members {
		ws := w.workspace(m.name)
		assert.Equal(t, "deployer", w.accounts[names.Run(m.name, ws.Status.LastSuccess.RunID)])
		assert.True(t, ws.Status.Run.IsProbe(), "only the first check is a real run")
		assert.EqualValues(t, 2, names.RunNumber(ws.Status.LastSuccess.RunID))
	}
	require.NoError(t, w.err())
}

func TestAWaitingPlanAndADestroyKeepTheirDefaults(t *testing.T) {
	w, m := newWorld(1, false), newMember("net", -1)
	defer w.close()
	m.gated, m.destroys = true, true
	w.ensureProject(mainProject)
	w.setDefaults(`{"serviceAccountName":"first"}`)
	w.install(fleet{members: []*member{m}})
	waiting := func() *api.AwaitingApproval { return w.workspace("net").Status.AwaitingApproval }
	waitFor(t, w, func() bool { return waiting() != nil })
	w.edit(m, func(ws *api.Workspace) { ws.Spec.DiscardStalePlan = true })
	w.runFor(5 * time.Minute)
	planned := waiting().RunID

	w.setDefaults(`{"pod":{"resources":{"limits":{"memory":"1Gi"}}}}`)
	w.runFor(10 * time.Minute)
	assert.Nil(t, waiting().Outdated)
	w.setDefaults(`{"serviceAccountName":"second"}`)
	w.runFor(10 * time.Minute)
	assert.Equal(t, planned, waiting().RunID)
	assert.Equal(t, &api.Outdated{Defaults: true}, waiting().Outdated)

	w.review(m, true)
	w.runFor(10 * time.Minute)
	assert.Equal(t, planned, w.workspace("net").Status.CurrentRunID)
	assert.Equal(t, api.PhaseApplied, w.workspace("net").Status.Phase)
	w.delete(m)
	waitFor(t, w, func() bool { return waiting() != nil })
	assert.Equal(t, "first", w.accountOfLastRun("net"))
	assert.Nil(t, waiting().Outdated)
	require.NoError(t, w.err())
}

func TestAnInheritedSyncPolicyLimitsADriftCheck(t *testing.T) {
	w, m := newWorld(1, false), newMember("net", -1)
	defer w.close()
	w.settings.Defaults = &api.Defaults{Sync: &api.DefaultSync{Period: "5m", Policy: api.PolicyObserve}}
	w.install(fleet{members: []*member{m}})
	w.runFor(3 * time.Minute)
	m.drifted = true
	w.runFor(20 * time.Minute)
	assert.True(t, m.drifted)
	assert.Equal(t, api.ResultObserved, w.workspace("net").Status.LastFullRun.GetRun().Result())
	require.NoError(t, w.err())
}

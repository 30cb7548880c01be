package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func TestAProbeMakesWayForAChangeAndLeavesTheLastRunStanding(t *testing.T) {
	probing := func(f *facts) {
		status := &f.ws.Status
		status.LastFullRun = api.NewFullRun(api.TriggerConfiguration, status.Run)
		status.Run = &api.RunProgress{
			Number: 2, Stage: api.StagePlanning, Kind: api.RunReconcile, Inputs: status.Run.Inputs,
			Probe: &api.Probe{BasisRunID: status.CurrentRunID},
		}
		status.CurrentRunID, status.CurrentRunTrigger = "r2-probe", api.TriggerScheduled
		f.run = runprotocol.ProbeOrder(f.ws, &api.Run{})
	}
	assert.True(t, decide(atRestAfter(probing)).status.Run.IsProbing())

	f := atRestAfter(probing, pushed("B"))
	status := decide(f).status
	assert.True(t, status.Run.IsOvertakenProbe())
	assert.False(t, status.NextReconcileTime.After(status.Run.Outcome.EndTime.Time), "the check is still due")
	assert.Equal(t, f.ws.Status.LastFullRun.GetRun(), status.StandingRun())
	f.ws.Status, f.run = status, nil
	assert.Equal(t, api.TriggerRevision, decide(f).status.CurrentRunTrigger)

	t.Log("without its basis, it goes on as a real run")
	run := decide(atRestAfter(probing, func(f *facts) { f.run = nil })).status.Run
	assert.True(t, run.HasJob() && !run.IsProbe())
}

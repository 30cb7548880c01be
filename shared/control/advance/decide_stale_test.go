package advance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func examined(effect api.CommitEffect) edit {
	return func(f *facts) {
		f.pushed, f.newer = "B", &api.NewerCommit{ID: "B", Subject: "Fix it", Author: "dev", Effect: effect}
	}
}

func TestWhatANewerInputDoesToAWaitingPlan(t *testing.T) {
	const current, discarded = "", "discarded"
	drift := func(f *facts) { f.ws.Status.CurrentRunTrigger = api.TriggerScheduled }
	retriedDrift := func(f *facts) { f.ws.Status.CurrentRunTrigger = api.TriggerRetry }
	unrelated, changes, reverts := examined(api.CommitUnrelated), examined(api.CommitChanges),
		examined(api.CommitReverts)
	for name, test := range map[string]struct {
		edits []edit
		want  string
	}{
		"an unrelated commit":   {[]edit{unrelated}, current},
		"with discardStalePlan": {[]edit{unrelated, strict}, current},
		"or a drift plan":       {[]edit{unrelated, drift}, current},
		"a change": {
			[]edit{changes}, `The plan is outdated: commit B, "Fix it" by "dev", is newer.`,
		},
		"a commit that nobody examined": {[]edit{pushed("C")}, "The plan is outdated: commit C is newer."},
		"one after an unrelated one": {
			[]edit{unrelated, func(f *facts) { f.pushed = "C" }, strict}, discarded,
		},
		"a rotation":                     {[]edit{rotated}, "The plan is outdated: its variables have changed."},
		"a set that is only settling":    {[]edit{unsettled}, current},
		"a change with discardStalePlan": {[]edit{changes, strict}, discarded},
		"a change after a drift check":   {[]edit{changes, drift}, discarded},
		"or after its retry":             {[]edit{changes, retriedDrift}, discarded},
		"a fix for an apply that keeps failing": {
			[]edit{changes, func(f *facts) { f.ws.Status.Run.Attempt = 4 }}, discarded,
		},
		"a rotation after a drift check":  {[]edit{rotated, drift}, discarded},
		"a revert, even with an approval": {[]edit{reverts, approved}, discarded},
	} {
		t.Run(name, func(t *testing.T) {
			status := decide(atRestAfter(append([]edit{finishedPlan, parked}, test.edits...)...)).status
			if test.want == discarded {
				assert.Equal(t, api.ResultDiscarded, status.Run.Result())
				return
			}
			require.NotNil(t, status.AwaitingApproval)
			assert.Equal(t, test.want != current, status.AwaitingApproval.Outdated != nil)
			assert.Contains(t, status.Message, test.want)
		})
	}
}

func TestAnAccidentIsNamedWhicheverGateAsksFirst(t *testing.T) {
	status := decide(atRestAfter(finishedPlan, emptying, manual)).status
	assert.Equal(t, api.ReasonPlanSucceeded, status.Reason)
	assert.Contains(t, status.Message, "autoApply is off. It would leave no resource")
	assert.Contains(t, status.AwaitingApproval.Caution, "no resource")
}

func TestAPlanMadeWhileAnOptionalSourceWasAwayIsDiscarded(t *testing.T) {
	for name, test := range map[string]struct {
		now    []api.OptionalSource
		absent []api.SourceRef
		reason string
	}{
		"it stayed":    {[]api.OptionalSource{{SourceRef: database, UID: "1"}}, nil, api.ReasonApplyStarted},
		"it came back": {[]api.OptionalSource{{SourceRef: database, UID: "2"}}, nil, api.ReasonSuperseded},
		"it is away":   {nil, []api.SourceRef{database}, api.ReasonSuperseded},
	} {
		f := atRestAfter(finishedPlan)
		f.ws.Status.Run.Inputs.Optional = []api.OptionalSource{{SourceRef: database, UID: "1"}}
		f.desired.Inputs.Optional, f.desired.Absent = test.now, test.absent
		assert.Equal(t, test.reason, decide(f).status.Reason, name)
	}
}

func TestSpentAttemptsGoOnAtTheLongestWait(t *testing.T) {
	for _, test := range []struct {
		attempts, attempt int32
		wait              time.Duration
	}{
		{6, 1, 20 * time.Second}, {6, 5, 27 * time.Minute}, {6, 6, 27 * time.Minute}, {6, 90, 27 * time.Minute},
		{1, 1, time.Hour},
	} {
		status := decide(atRestAfter(finishedPlan, func(f *facts) {
			f.settings.MaxAttempts, f.ws.Status.Run.Attempt = test.attempts, test.attempt
			f.run.Status.Plan.Verdict = api.VerdictFailed
		})).status
		assert.InEpsilon(t, test.wait, status.Run.RetryTime.Sub(noon), 0.26, "%+v", test)
	}

	rejected := decide(atRestAfter(overdue, func(f *facts) {
		f.ws.Status.Run.Attempt, f.ws.Status.Run.Outcome.Result = 4, api.ResultRejected
	})).status
	assert.EqualValues(t, 5, rejected.Run.Attempt, "a rejection gives no fresh attempts")
}

func TestObservingANewerSecretIsNotApplyingIt(t *testing.T) {
	for version, unapplied := range map[string]bool{"1": false, "2": true} {
		f := atRestAfter(finishedPlan)
		f.ws.Status.Run.Policy = api.PolicyObserve
		f.ws.Status.LastSuccess.Inputs.Sources = []api.SourceVersion{{Name: "db", Version: "1"}}
		f.ws.Status.Run.Inputs.Sources = []api.SourceVersion{{Name: "db", Version: version}}
		assert.Equal(t, unapplied, decide(f).status.LastSuccess.Unapplied, version)
	}
}

package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/resemblance"
)

const place = "0123456789abcdef"

func nothingToDo(f *facts) { f.run.Status.Summary = &api.PlanSummary{} }
func checking(f *facts)    { f.ws.Status.CurrentRunTrigger = api.TriggerScheduled }

func reasonsOf(doubts []api.Doubt) (reasons []string) {
	for _, doubt := range doubts {
		reasons = append(reasons, doubt.Reason)
	}
	return reasons
}

// finding has the plan report a state, which is the one of the record if there is one.
func finding(serial int64, resources int32, record *stateowner.Record) edit {
	return func(f *facts) {
		f.run.Spec.WorkspaceSpec = f.ws.Spec
		f.run.Status.State = &api.StateInfo{Place: place, Lineage: "one", Serial: serial, Resources: resources}
		f.ownership = &ownership{record: record}
	}
}

func TestWhichDriftChecksWait(t *testing.T) {
	newCommit := func(f *facts) { f.ws.Status.Run.Commit = "B" }
	sameFiles := func(f *facts) {
		f.ws.Status.LastSuccess.Watch, f.run.Status.Watch = &api.Watch{Digest: "files"}, &api.Watch{Digest: "files"}
	}
	retrying := func(f *facts) { f.ws.Status.CurrentRunTrigger = api.TriggerRetry }
	allowed := func(f *facts) { f.ws.Spec.Sync = &api.Sync{Policy: api.PolicyFullControl} }
	for name, test := range map[string]struct {
		edits []edit
		waits bool
	}{
		"one that replaces":                    {[]edit{checking, replacing}, true},
		"its retry":                            {[]edit{retrying, replacing}, true},
		"one at a commit with the same files":  {[]edit{checking, replacing, newCommit, sameFiles}, true},
		"one that updates":                     {[]edit{checking}, false},
		"one that makes what is missing":       {[]edit{checking, creating}, false},
		"one that sync.policy lets remove":     {[]edit{checking, replacing, allowed}, false},
		"one that is first to see a change":    {[]edit{checking, replacing, newCommit}, false},
		"the run for a change, which is meant": {[]edit{replacing}, false},
	} {
		status := decide(atRestAfter(append([]edit{finishedPlan}, test.edits...)...)).status
		want := map[bool]string{true: api.ReasonDriftRemoves, false: api.ReasonApplyStarted}[test.waits]
		assert.Equal(t, want, status.Reason, name)
	}
}

func TestWhichDoubtsOutlastAnEmptyPlan(t *testing.T) {
	same := stateowner.PlanBasis(applied, nil, "")
	for name, test := range map[string]struct {
		doubt     api.Doubt
		resources int32
		stays     bool
	}{
		"a backup":                          {api.Doubt{Reason: api.ReasonRestored}, 1, true},
		"an apply of other inputs, cut off": {api.Doubt{Reason: api.ReasonInterrupted, SettledBy: "other"}, 1, true},
		"an apply of these inputs, cut off": {api.Doubt{Reason: api.ReasonInterrupted, SettledBy: same}, 1, false},
		"an edit":                           {api.Doubt{Reason: api.ReasonStateEdited}, 1, false},
		"drift that has gone":               {api.Doubt{Reason: api.ReasonDriftRemoves}, 1, false},
		"another's state, all imported":     {api.Doubt{Reason: api.ReasonOwnerlessState}, 1, false},
		"a lost state, and no module yet":   {api.Doubt{Reason: api.ReasonStateLost}, 0, true},
	} {
		f := atRestAfter(finishedPlan, nothingToDo, doubting(test.doubt), finding(1, test.resources, nil))
		f.ws.Status.State = f.run.Status.State
		status := decide(f).status
		require.Equal(t, api.ReasonNoChanges, status.Reason, name)
		assert.Equal(t, test.stays, status.Recovery.Doubt(test.doubt.Reason) != nil, name)
	}
}

func TestANewOwnerMeetsWhatIsKnownOfTheState(t *testing.T) {
	wasEdited := []api.Doubt{{Reason: api.ReasonStateEdited}}
	rescued := &api.Hold{RunID: "r7", Rescued: &api.Artifact{Name: "rescued"}}
	for name, test := range map[string]struct {
		record          stateowner.Record
		edits           []edit
		reason, message string
	}{
		"nothing":    {reason: api.ReasonApplyStarted},
		"an edit":    {record: stateowner.Record{Doubts: wasEdited}, reason: "StateEdited"},
		"a rescue":   {record: stateowner.Record{Hold: rescued}, reason: "StateRescued", message: "restore-state=r7"},
		"a mismatch": {record: stateowner.Record{Hold: &api.Hold{RunID: "r7"}}, reason: "StateChanged", message: "r7"},
		"an apply whose end nobody saw": {
			record: stateowner.Record{Applying: &api.Doubt{Reason: api.ReasonInterrupted, RunID: "r7"}},
			reason: api.ReasonPlanSucceeded, message: "After run r7",
		},
		"a rescue in another namespace": {
			record: stateowner.Record{Namespace: "other", Hold: rescued}, reason: "StateChanged", message: "accept",
		},
		"a newer version": {
			record: stateowner.Record{Serial: 6}, reason: "StateChanged", message: "serial 5 where there was 6",
		},
		"a newer version that was kept": {
			record: stateowner.Record{Serial: 6}, edits: []edit{func(f *facts) { f.ownership.hasNewerCopy = true }},
			reason: "StateChanged", message: "magos state restore app",
		},
		"another folder": {
			record: stateowner.Record{AppliedSource: inputs.Location(api.Source{Path: "other"})},
			edits:  []edit{replacing}, reason: api.ReasonSourceMoved,
		},
		"another folder, known only by its origin": {
			record: stateowner.Record{Origin: "other"}, edits: []edit{replacing}, reason: api.ReasonSourceMoved,
		},
	} {
		record := test.record
		record.Place, record.UID, record.Workspace, record.Lineage, record.Resources = place, "earlier", "app", "one", 1
		f := atRestAfter(finishedPlan, finding(5, 1, &record))
		if record.Origin == "" {
			record.Origin = stateowner.Origin(record.Namespace, f.ws.Spec.Source)
		}
		f.ws.Status.AppliedSource, f.ws.Status.LastSuccess = "", nil
		for _, change := range test.edits {
			change(f)
		}
		d := decide(f)
		assert.Equal(t, test.reason, d.status.Reason, name)
		assert.Contains(t, d.status.Message, test.message, name)
		kept := d.owns.Learn(f.ws, &d.status)
		assert.Equal(t, d.status.Recovery.Hold, kept.Hold, name)
		assert.Equal(t, reasonsOf(d.status.Recovery.Doubts), reasonsOf(kept.Doubts), name)
		assert.Equal(t, max(record.Serial, 5), max(kept.Serial, 5), "%s: the serial never falls", name)
	}
}

func TestAnObserverThatFindsNoStateIsInDoubt(t *testing.T) {
	observing := func(f *facts) { f.ws.Spec.Policy, f.ws.Status.Run.Policy = api.PolicyObserve, api.PolicyObserve }
	for resources, want := range map[int32][]string{0: {api.ReasonOnlyObserved}, 1: nil} {
		status := decide(atRestAfter(finishedPlan, observing, creating, finding(1, resources, nil))).status
		assert.Equal(t, want, reasonsOf(status.Recovery.Doubts))
	}
	status := decide(atRestAfter(finishedPlan, observing, nothingToDo, finding(1, 0, nil))).status
	assert.Empty(t, status.Recovery.Doubts, "a module without resources needs no state")
}

func TestAFirstBuildOfARootThatTheSetHasNotReadWaits(t *testing.T) {
	for address, want := range map[string]string{"a.read[0]": api.ReasonApplyStarted, "a.other": "PossibleRename"} {
		f := atRestAfter(finishedPlan, creating, finding(0, 0, nil))
		f.ws.Status.AppliedSource, f.ws.Status.LastSuccess = "", nil
		f.ws.Annotations[api.AnnotationSetLikeness] = string(resemblance.Of("text", []string{"a.read"}))
		f.run.Status.Changes = []string{"create " + address}
		assert.Equal(t, want, decide(f).status.Reason, address)
	}
}

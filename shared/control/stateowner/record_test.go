package stateowner_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
)

func workspace(uid types.UID, created int64, place string, edits ...func(*api.Workspace)) *api.Workspace {
	ws := &api.Workspace{Spec: api.WorkspaceSpec{Policy: api.PolicyFullControl}}
	ws.UID, ws.CreationTimestamp = uid, metav1.NewTime(time.Unix(created, 0))
	ws.Status.State = &api.StateInfo{Place: place}
	for _, edit := range edits {
		edit(ws)
	}
	return ws
}

func observing(ws *api.Workspace) { ws.Spec.Policy = api.PolicyObserve }
func aliased(ws *api.Workspace)   { ws.Spec.Policy = api.PolicyObserveOnly }
func planning(ws *api.Workspace)  { ws.Status.Run = &api.RunProgress{Stage: api.StagePlanning} }
func held(ws *api.Workspace)      { ws.Status.Run = &api.RunProgress{Contested: &api.StateInfo{}} }

func TestWhoStillHoldsAPlace(t *testing.T) {
	record := &stateowner.Record{Place: "here", UID: "a"}
	for name, test := range map[string]struct {
		ws    *api.Workspace
		holds bool
	}{
		"its owner":                         {workspace("a", 0, "here"), true},
		"after an old replica's write":      {workspace("a", 0, ""), true},
		"on its way here":                   {workspace("a", 0, "there", planning), true},
		"one that has moved":                {workspace("a", 0, "there"), false},
		"one that only observes now":        {workspace("a", 0, "here", observing), false},
		"one that says observe-only":        {workspace("a", 0, "here", aliased), false},
		"a later Workspace of the one name": {workspace("b", 0, "here"), false},
		"one that is gone":                  {nil, false},
	} {
		assert.Equal(t, test.holds, record.HeldBy(test.ws), name)
	}
}

func TestWhoHadAPlaceWithoutARecordFirst(t *testing.T) {
	me := workspace("me", 5, "")
	for name, test := range map[string]struct {
		other *api.Workspace
		first bool
	}{
		"an older one that has not run since format 1": {workspace("a", 1, ""), true},
		"a younger one":                   {workspace("a", 9, ""), false},
		"a younger one that has it":       {workspace("a", 9, "here"), true},
		"one with a copy elsewhere":       {workspace("a", 1, "there"), false},
		"an observer":                     {workspace("a", 1, "here", observing), false},
		"one that says observe-only":      {workspace("a", 1, "here", aliased), false},
		"one that was itself turned away": {workspace("a", 1, "", held), false},
		"itself":                          {me, false},
	} {
		assert.Equal(t, test.first, stateowner.Precedes(test.other, me, "here"), name)
	}
	twin := workspace("twin", 5, "")
	assert.NotEqual(t, stateowner.Precedes(twin, me, "here"), stateowner.Precedes(me, twin, "here"))
}

func TestAnotherNamespaceCannotClaimADefaultStateUnseen(t *testing.T) {
	record := &stateowner.Record{Namespace: "other", Lineage: "seen"}
	assert.False(t, record.CanBeTrue("team", &api.StateInfo{Backend: api.BackendDefault}))
	assert.False(t, record.CanBeTrue("team", &api.StateInfo{Backend: api.BackendDefault, Lineage: "ours"}))
	assert.True(t, record.CanBeTrue("team", &api.StateInfo{Backend: api.BackendDefault, Lineage: "seen"}))
	assert.True(t, record.CanBeTrue("team", &api.StateInfo{Backend: "s3"}))
	assert.True(t, record.CanBeTrue("other", &api.StateInfo{Backend: api.BackendDefault}))
}

func TestARecordKeepsWhatItsWorkspaceHasNotHeardOf(t *testing.T) {
	restored, hold := []api.Doubt{{Reason: api.ReasonRestored}}, &api.Hold{RunID: "r1"}
	unaware, aware := workspace("a", 1, "here"), workspace("a", 1, "here")
	aware.Status.Recovery = api.Recovery{Doubts: restored, Hold: hold}
	record, note := stateowner.Record{Place: "here", Doubts: restored}, stateowner.NoteFor(unaware)
	settled := &unaware.Status
	note.Hold = hold

	assert.Equal(t, restored, record.Learn(unaware, settled).Doubts)
	assert.Empty(t, record.Learn(aware, settled).Doubts)
	assert.Equal(t, hold, note.Learn(unaware, settled).Hold)
	assert.Nil(t, note.Learn(aware, settled).Hold)
}

package migrate

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

var (
	install = settings.Settings{RetryBase: 20 * time.Second, MaxAttempts: 6}
	noon    = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
)

func stored(t *testing.T, text string) *api.Workspace {
	ws := &api.Workspace{Spec: api.WorkspaceSpec{Policy: api.PolicyFullControl}}
	require.NoError(t, json.Unmarshal([]byte(text), ws))
	return ws
}

func TestEachHoldBecomesADoubt(t *testing.T) {
	const (
		restored = `"metadata": {"annotations": {"magosproject.io/restored": "true"}}`
		renamed  = `"metadata": {"annotations": {"magosproject.io/renamed-from": "old/key"}}`
	)
	for text, want := range map[string][]api.Doubt{
		`{"status": {"recovery": {"editedBy": "r1"}}}`:                  {{Reason: "StateEdited", RunID: "r1"}},
		`{"status": {"recovery": {"interrupted": {"runID": "r1"}}}}`:    nil,
		`{"status": {"run": {"abandoned": {}}}}`:                        {{Reason: "StateLost"}},
		`{"status": {"run": {"abandoned": {"kept": true}}}}`:            {{Reason: "StateKept", Kept: true}},
		`{"spec": {"policy": "observe"}, "status": {"run": {}}}`:        {{Reason: "OnlyObserved"}},
		`{` + restored + `, "status": {"appliedSource": "empty plan"}}`: {{Reason: "Restored"}},
		`{` + renamed + `}`: {{Reason: "PossibleRename", Workspace: "old", StateKey: "key"}},
		`{` + renamed + `, "status": {"appliedSource": "a"}}`:                          nil,
		`{` + restored + `, "status": {"appliedSource": "a", "lastApplyRunID": "r2"}}`: nil,
		`{"status": {"recovery": {"interrupted": {"runID": "r1", "applying": true}}}}`: {
			{Reason: "Interrupted", RunID: "r1"},
		},
		`{"status": {"lastFullRun": {"run": {"abandoned": {"workspace": "old", "stateKey": "key"}}}}}`: {
			{Reason: "OwnerlessState", Workspace: "old", StateKey: "key"},
		},
	} {
		status := current(stored(t, text), nil, install, noon)
		assert.Equal(t, want, status.Recovery.Doubts, text)
		again, err := json.Marshal(status)
		require.NoError(t, err)
		assert.NotRegexp(t, "editedBy|applying|abandoned", string(again))
		assert.EqualValues(t, api.Format, status.Format)
	}
}

func TestTheAppliedSourceIsFoundOrCalledUnknown(t *testing.T) {
	const success = `"lastSuccess": {"runID": "r1", "inputs": {"configuration": "one"}}`
	earlier := &api.Run{}
	earlier.Spec.WorkspaceSpec.Source.Path = "earlier"
	same := stored(t, `{"status": {`+success+`, "run": {"inputs": {"configuration": "one"}}}}`)
	edited := stored(t, `{"status": {`+success+`, "run": {"inputs": {"configuration": "two"}}}}`)
	assert.Equal(t, inputs.Location(api.Source{Path: "earlier"}), current(edited, earlier, install, noon).AppliedSource)
	assert.Equal(t, inputs.Location(api.Source{}), current(same, nil, install, noon).AppliedSource)
	assert.Equal(t, inputs.UnknownLocation, current(edited, nil, install, noon).AppliedSource)
}

func TestARunOfFormat1GetsItsKindAndItsNextAttempt(t *testing.T) {
	status := current(stored(t, `{"status": {"currentRunTrigger": "retry", "run": {"stage": "Ended", "attempt": 6,
		"destroy": true, "outcome": {"result": "Failed", "reason": "PlanFailed"}}}}`), nil, install, noon)
	last := status.LastFullRun
	assert.Equal(t, []any{api.TriggerRetry, api.RunDestroy, int32(6)},
		[]any{last.Trigger, last.Run.Kind, last.Run.AttemptsWithoutApply})
	assert.WithinDuration(t, noon.Add(27*time.Minute), last.Run.RetryTime.Time, 7*time.Minute)
}

func TestAnOldSuspensionIsNoNews(t *testing.T) {
	ws := stored(t, `{"spec": {"suspend": true}}`)
	assert.True(t, current(ws, nil, install, noon).Outbox.Suspended)
	ws.Generation++
	assert.False(t, current(ws, nil, install, noon).Outbox.Suspended, "but one that nobody has seen yet is")
}

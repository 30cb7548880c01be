package explain

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestARolloutNamesItsChangeAndWhatItWaitsFor(t *testing.T) {
	inputs := func(version string) api.Inputs {
		return api.Inputs{Sources: []api.SourceVersion{{Kind: api.KindSecret, Name: "token", Version: version}}}
	}
	applied := func(commit, version, reason string) *api.Workspace {
		ws := &api.Workspace{}
		ws.Status.Reason = reason
		ws.Status.LastSuccess = &api.Success{Commit: commit, CheckedCommit: commit, Inputs: inputs(version)}
		ws.Status.Run = &api.RunProgress{
			Stage: api.StageEnded, Commit: commit, Inputs: inputs(version),
			Outcome: &api.Outcome{Result: api.ResultApplied},
		}
		return ws
	}
	running := func(stage api.Stage, commit, version string) *api.Workspace {
		ws := applied("old", "1", "")
		if ws.Status.Run = (&api.RunProgress{Stage: stage, Commit: commit,
			Inputs: inputs(version)}); stage == api.StagePlanned {
			ws.Status.AwaitingApproval = &api.AwaitingApproval{}
		}
		return ws
	}
	behind := applied("old", "1", api.ReasonAwaitingRollout)
	told := behind.DeepCopy()
	told.Annotations = map[string]string{api.AnnotationDetectedRevision: "new"}
	for name, test := range map[string]struct {
		first, second *api.Workspace
		state         State
		change        string
	}{
		"a commit waits for a person": {running(api.StagePlanned, "new", "1"), behind, Approval, "commit new."},
		"a rotation runs": {
			running(api.StageApplying, "old", "2"), behind, Running, "a new version of Secret token.",
		},
		"between two steps": {
			applied("new", "2", ""), told, Waiting, "commit new and a new version of Secret token.",
		},
		"the first member lags": {told, applied("new", "1", ""), Waiting, "commit new."},
		"nothing is under way":  {applied("old", "2", ""), applied("old", "1", ""), Waiting, ""},
	} {
		order := &api.Rollout{}
		order.Status.MarkWaiting(api.PhaseReconciling, api.ReasonLevelProgressing, "")
		got := Rollout(order, [][]*api.Workspace{{test.first}, {test.second}})
		assert.Equal(t, test.state, got.State, name)
		assert.Equal(t, test.change, strings.TrimPrefix(got.Change, "It is rolling out "), name)
	}
}

func TestRelativeIsNeverFarOff(t *testing.T) {
	now := time.Now()
	for gap, want := range map[time.Duration]string{
		119 * time.Minute: "in 1h59m", time.Hour: "in 1h", -47 * time.Hour: "1d23h ago", 59 * time.Minute: "in 59m",
		-24*time.Hour - time.Minute: "1d ago",
	} {
		assert.Equal(t, want, Relative(now.Add(gap), now))
	}
}

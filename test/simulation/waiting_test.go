package simulation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// waitingOnAPush returns a Workspace at rest, whose plan for a further commit waits.
func waitingOnAPush(t *testing.T, seed uint64, discards bool) (w *world, m *member, runID string) {
	w, m = newWorld(seed, false), newMember("net", -1)
	t.Cleanup(w.close)
	m.gated = true
	w.install(fleet{members: []*member{m}, adopting: true})
	w.edit(m, func(ws *api.Workspace) { ws.Spec.DiscardStalePlan = discards })
	waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" && w.inFlight == 0 })
	w.push(w.git.addCommit(sound, m.path))
	waitFor(t, w, func() bool { return w.workspace(m.name).Status.AwaitingApproval != nil })
	w.faults = faults{drop: 0.5, repeat: 0.2, delay: 0.4, stall: 0.1, crash: 0.1, loseAnswer: 0.1}
	return w, m, w.workspace(m.name).Status.CurrentRunID
}

func TestACommitElsewhereLeavesAWaitingPlanAloneAmidFaults(t *testing.T) {
	for seed := range uint64(40) {
		w, m, runID := waitingOnAPush(t, seed, true)
		for range 2 {
			w.push(w.git.addCommit(sound))
			w.runFor(w.upTo(6 * time.Minute))
		}
		w.faults = faults{}
		w.runFor(10 * time.Minute)
		waiting := w.workspace(m.name).Status.AwaitingApproval
		require.Equal(t, []any{runID, (*api.Outdated)(nil)}, []any{waiting.RunID, waiting.Outdated}, "seed %d", seed)
		w.settle()
		require.NoError(t, w.err(), "seed %d", seed)
		require.Equal(t, runID, w.workspace(m.name).Status.CurrentRunID, "seed %d", seed)
	}
}

func TestARevertedCommitsPlanGoesAmidFaults(t *testing.T) {
	for seed := range uint64(40) {
		w, m, runID := waitingOnAPush(t, seed, false)
		revert := w.git.addCommit(sound)
		revert.modules = w.git.history[0].modules
		w.push(revert)
		waitFor(t, w, func() bool { return w.workspace(m.name).Status.CurrentRunID != runID })
		w.faults = faults{}
		w.settle()
		require.NoError(t, w.err(), "seed %d", seed)
		require.False(t, m.touched, "seed %d", seed)
	}
}

package simulation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var troubled = faults{drop: 0.3, repeat: 0.2, delay: 0.4, stall: 0.2, crash: 0.1, loseAnswer: 0.1}

func TestOfTwoWorkspacesOnOneStateOnlyOneAppliesAmidFaults(t *testing.T) {
	for seed := range uint64(40) {
		w, first, second := newWorld(seed, false), newMember("a", -1), newMember("b", -1)
		t.Cleanup(w.close)
		first.stateKey, second.stateKey, w.faults = "shared", "shared", troubled
		w.install(fleet{members: []*member{first, second}})
		waitFor(t, w, func() bool { return first.touched || second.touched })
		if second.touched {
			first, second = second, first
		}
		w.push(w.git.addCommit(sound, first.path))
		w.requestRun(second)
		w.runFor(10 * time.Minute)
		w.faults = faults{}
		w.runFor(10 * time.Minute)
		require.False(t, second.touched, "seed %d", seed)
		require.Equal(t, api.ReasonStateInUse, w.workspace(second.name).Status.Reason, "seed %d", seed)

		w.delete(first)
		w.settle()
		require.NoError(t, w.err(), "seed %d", seed)
		require.True(t, second.touched, "seed %d", seed)
	}
}

func TestARenamedWorkspaceWaitsAmidFaults(t *testing.T) {
	for seed := range uint64(40) {
		w, old, renamed := newWorld(seed, false), newMember("old", -1), newMember("renamed", -1)
		t.Cleanup(w.close)
		w.faults = troubled
		w.install(fleet{members: []*member{old}})
		waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" })
		w.delete(old)
		w.members = append(w.members, renamed)
		w.createWorkspace(renamed)
		waitFor(t, w, func() bool { return w.workspace(renamed.name).Status.Reason == api.ReasonOwnerlessState })
		require.False(t, renamed.touched, "seed %d", seed)
	}
}

func TestARestoredWorkspaceAsksOnlyOnceAmidFaults(t *testing.T) {
	for seed := range uint64(40) {
		w, m := newWorld(seed, false), newMember("app", -1)
		t.Cleanup(w.close)
		w.install(fleet{})
		w.ensureProject(m.project)
		w.members, w.faults = []*member{m}, troubled
		w.restoreBackup(m)
		waitFor(t, w, func() bool { return w.workspace(m.name).Status.Reason == api.ReasonRestored })
		require.False(t, m.touched, "seed %d", seed)

		w.review(m, true)
		waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" })
		w.push(w.git.addCommit(sound, m.path))
		waitFor(t, w, func() bool { return w.divergence() == "" })
	}
}

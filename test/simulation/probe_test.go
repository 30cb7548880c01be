package simulation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProbesLeaveNoRunAndDriftIsFoundWithinTheIntervalAndATick(t *testing.T) {
	const interval, tick = 3 * time.Minute, time.Minute
	for seed := range uint64(24) {
		w := newWorld(seed, false)
		defer w.close()
		w.settings.DriftInterval, w.settings.MaxRunners = interval, 20
		w.install(fleet{members: []*member{newMember("net", -1)}})
		m := w.members[0]
		waitFor(t, w, func() bool { return w.workspace("net").Status.Run.GetNumber() > 3 })
		w.runFor(time.Duration(w.IntN(180)) * time.Second)
		require.True(t, w.workspace("net").Status.Run.IsProbe())
		require.Len(t, w.api.All("Run"), 1)

		m.drifted = true
		since := w.elapsed
		waitFor(t, w, func() bool { return !w.workspace("net").Status.Run.IsProbe() })
		assert.LessOrEqual(t, w.elapsed-since, interval+tick+time.Second)
		waitFor(t, w, func() bool { return !m.drifted })
		assert.LessOrEqual(t, w.elapsed-since, interval+tick+2*longestEngine+10*time.Second, "with its plan and apply")
	}
}

package simulation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bound is the most pings that pass before the infrastructure has changed and every status says so.
// It is the next sweep, if one is needed, and then so many ticks. Here a Job takes less than a tick.
type bound struct{ sweeps, ticks int }

func waitFor(t *testing.T, w *world, done func() bool) {
	t.Helper()
	for limit := w.elapsed + settleLimit; !done(); w.runFor(time.Second) {
		require.NoError(t, w.err())
		require.Less(t, w.elapsed, limit)
	}
}

func TestWithOnlyThePingsEverythingConvergesWithinItsBound(t *testing.T) {
	alone := func() fleet { return fleet{members: []*member{newMember("net", -1)}} }
	ordered := func() fleet { return fleet{members: threeSteps(), ordered: true} }
	push := func(w *world) { w.push(w.git.addCommit(sound, modulePaths...)) }
	for _, test := range []struct {
		name   string
		fleet  func() fleet
		change func(*world)
		want   bound
	}{
		{"a finished apply", alone, func(w *world) {
			m := w.members[0]
			m.drifted = true
			w.requestRun(m)
			waitFor(t, w, func() bool { return !m.drifted && len(w.pods) == 0 })
			w.runFor(time.Second)
		}, bound{0, 1}},
		{"an approval", func() fleet { f := alone(); f.members[0].gated = true; return f }, func(w *world) {
			push(w)
			waitFor(t, w, func() bool { return w.workspace("net").Status.AwaitingApproval != nil })
			w.runFor(time.Duration(w.IntN(60)) * time.Second)
			w.review(w.members[0], true)
		}, bound{0, 2}},
		{"a push", alone, push, bound{1, 2}},
		{"a rotation", alone, (*world).rotate, bound{1, 2}},
		{"a push through three steps", ordered, push, bound{1, 8}},
		{"a rotation through three steps", ordered, (*world).rotate, bound{1, 8}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var worst bound
			for seed := range uint64(12) {
				w := newWorld(seed, false)
				defer w.close()
				w.install(test.fleet())
				waitFor(t, w, func() bool { w.attend(); return w.divergence()+w.misreport() == "" && w.inFlight == 0 })
				w.faults = faults{drop: 1}
				w.runFor(time.Duration(w.IntN(300)) * time.Second)
				test.change(w)

				var took bound
				start, sweeps := w.pings["tick"], w.pings["sweep"]
				waitFor(t, w, func() bool {
					if took.sweeps < test.want.sweeps && w.pings["sweep"] > sweeps {
						took.sweeps, start = 1, w.pings["tick"]
					}
					took.ticks = w.pings["tick"] - start
					return w.divergence()+w.misreport() == ""
				})
				worst = bound{max(worst.sweeps, took.sweeps), max(worst.ticks, took.ticks)}
			}
			assert.Equal(t, test.want, worst, "docs/internals/simulation.md states this bound")
		})
	}
}

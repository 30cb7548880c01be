package simulation

import (
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	schedules = flag.Uint64("schedules", 1000, "how many schedules to run")
	firstSeed = flag.Uint64("first", 1, "the seed of the first schedule")
	replay    = flag.Uint64("seed", 0, "run only this schedule, and print its trace")
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// Next to nothing stays alive, so by default the collector would run all the time.
	debug.SetGCPercent(1600)
	os.Exit(m.Run())
}

func TestNoScheduleBreaksAnInvariant(t *testing.T) {
	if *replay != 0 {
		w := simulate(*replay, sabotage{}, true)
		fmt.Println(strings.Join(w.trace, "\n"))
		require.Nil(t, w.violation)
		return
	}
	const maxFailures, reportEvery = 20, 5000
	var started, passed, failed, requests, applies atomic.Uint64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := started.Add(1); n <= *schedules && failed.Load() < maxFailures; n = started.Add(1) {
				seed := *firstSeed + n - 1
				w := simulate(seed, sabotage{}, false)
				requests.Add(uint64(w.requests))
				for _, p := range w.plans {
					if p.applied {
						applies.Add(1)
					}
				}
				if w.violation != nil {
					failed.Add(1)
					t.Errorf("%v\n\treplay: go test ./test/simulation -run NoSchedule -seed %d", w.violation, seed)
				} else if count := passed.Add(1); count%reportEvery == 0 {
					t.Logf("%d have passed", count)
				}
			}
		})
	}
	workers.Wait()
	t.Logf("%d schedules passed and %d failed, with %d requests and %d applies", passed.Load(), failed.Load(), requests.Load(), applies.Load())
	assert.Greater(t, applies.Load(), passed.Load(), "too little happened for the invariants to mean anything")
}

func TestASeedReplaysExactly(t *testing.T) {
	var previous []string
	for seed := range uint64(15) {
		first, second, untraced := simulate(seed, sabotage{}, true), simulate(seed, sabotage{}, true), simulate(seed, sabotage{}, false)
		require.Equal(t, first.trace, second.trace, "seed %d", seed)
		require.Equal(t, first.Uint64(), untraced.Uint64(), "tracing changed the course of seed %d", seed)
		require.NotEqual(t, previous, first.trace)
		previous = first.trace
	}
}

func TestEachSafeguardIsMissedWhenRemoved(t *testing.T) {
	for _, test := range []struct {
		name    string
		removed sabotage
		breaks  string
	}{
		{"without the conditional write two engines run at once", sabotage{unconditionalStatus: true}, oneEngine},
		{"without the claim two engines run at once", sabotage{noClaim: true}, oneEngine},
		{"without the claim a plan applies twice", sabotage{noClaim: true}, appliesOnce},
		{"without the sweep a lost event is lost for good", sabotage{noSweep: true}, converges},
	} {
		t.Run(test.name, func(t *testing.T) {
			for seed := uint64(1); seed <= 5000; seed++ {
				if broken := simulate(seed, test.removed, false).violation; broken != nil && broken.invariant == test.breaks {
					t.Logf("seed %d: %v", seed, broken)
					require.Nil(t, simulate(seed, sabotage{}, false).violation, "the seed fails with the safeguard too")
					return
				}
			}
			t.Fatal("no schedule broke the invariant")
		})
	}
}

package simulation

import (
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	schedules = flag.Uint64("schedules", 1000, "how many schedules to run, of all kinds together")
	firstSeed = flag.Uint64("first", 1, "the seed of the first schedule")
	replay    = flag.Uint64("seed", 0, "run only this schedule, and print its trace")
	without   = flag.String("without", "", "remove a safeguard: conditional-write, reservation or sweep")
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// Next to nothing stays alive, so by default the collector would run all the time.
	debug.SetGCPercent(800)
	os.Exit(m.Run())
}

func TestNoScheduleBreaksAnInvariant(t *testing.T) {
	fifth := *schedules / 5
	t.Run("fleet", func(t *testing.T) { runSchedules(t, simulate, *schedules-2*fifth) })
	t.Run("pulls", func(t *testing.T) { runSchedules(t, simulatePulls, fifth) })
	t.Run("operations", func(t *testing.T) { runSchedules(t, simulateOperations, fifth) })
}

func runSchedules(t *testing.T, simulate func(uint64, sabotage, bool) *world, count uint64) {
	removed := sabotage(*without)
	require.Contains(t, []sabotage{intact, noConditionalWrite, noReservation, noSweep}, removed)
	if *replay != 0 {
		w := simulate(*replay, removed, true)
		fmt.Println(strings.Join(w.trace, "\n"))
		require.NoError(t, w.err())
		return
	}
	const maxFailures, reportEvery = 20, 5000
	var started, passed, failed, requests, applies, reviewed, operated atomic.Uint64
	// An interrupted run still says how far it got.
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := started.Add(1); n <= count && failed.Load() < maxFailures &&
				ctx.Err() == nil; n = started.Add(1) {
				seed := *firstSeed + n - 1
				w := simulate(seed, removed, false)
				requests.Add(uint64(w.requests))
				for _, p := range w.plans {
					if p.applied {
						applies.Add(1)
					}
					if p.applied && p.operation != "" {
						operated.Add(1)
					}
					if p.applied && !p.approved && !p.automatic {
						reviewed.Add(1)
					}
				}
				if w.violation != nil {
					failed.Add(1)
					t.Errorf("%v\n\treplay: go test ./test/simulation -run %s -without=%s -seed %d",
						w.violation, t.Name(), removed, seed)
				} else if count := passed.Add(1); count%reportEvery == 0 {
					t.Logf("%d have passed", count)
				}
			}
		})
	}
	workers.Wait()
	t.Logf("%d schedules passed and %d failed, with %d requests and %d applies, %d by review and %d of Operations",
		passed.Load(), failed.Load(), requests.Load(), applies.Load(), reviewed.Load(), operated.Load())
	assert.Equal(t, strings.HasSuffix(t.Name(), "operations"), operated.Load() > passed.Load()/4)
	assert.NoError(t, ctx.Err(), "the run was interrupted")
	assert.Equal(t, strings.HasSuffix(t.Name(), "pulls"), reviewed.Load() > 0)
	assert.Greater(t, applies.Load(), passed.Load(), "too little happened for the invariants to mean anything")
}

func TestASeedReplaysExactly(t *testing.T) {
	var previous []string
	for seed := range uint64(12) {
		simulate := simulate
		if seed >= 8 {
			simulate = simulatePulls
		}
		first, second, untraced := simulate(seed, intact, true), simulate(seed, intact, true),
			simulate(seed, intact, false)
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
		{"without the conditional write two replicas take the same step", noConditionalWrite, stepsOnce},
		{"without the reservation two engines run at once", noReservation, oneEngine},
		{"without the reservation a plan applies twice", noReservation, appliesOnce},
		{"without the sweep a lost event is lost for good", noSweep, converges},
	} {
		t.Run(test.name, func(t *testing.T) {
			for seed := uint64(1); seed <= 1000; seed++ {
				if broken := simulate(seed, test.removed, false).violation; broken != nil &&
					broken.invariant == test.breaks {
					t.Logf("seed %d: %v", seed, broken)
					require.NoError(t, simulate(seed, intact, false).err(), "the seed fails with the safeguard too")
					return
				}
			}
			t.Fatal("no schedule broke the invariant")
		})
	}
}

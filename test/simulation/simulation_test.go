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
	without   = flag.String("without", "",
		"remove a safeguard: conditional-write, reservation, sweep, dependency-report or state-records")
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// Next to nothing stays alive, so by default the collector would run all the time.
	debug.SetGCPercent(800)
	os.Exit(m.Run())
}

type simulator func(seed uint64, removed sabotage, tracing bool) *world

// kinds has each kind of schedule with its share of them all.
var kinds = []struct {
	name     string
	simulate simulator
	tenths   uint64
}{
	{"fleet", simulate, 3}, {"pulls", simulatePulls, 1}, {"applied-pulls", simulateEarlyApplies, 1},
	{"operations", simulateOperations, 2},
	{"units", simulateUnits, 1}, {"readers", simulateReaders, 1}, {"sets", simulateSets, 1},
}

func TestNoScheduleBreaksAnInvariant(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) { runSchedules(t, kind.simulate, *schedules*kind.tenths/10) })
	}
}

func runSchedules(t *testing.T, simulate simulator, count uint64) {
	removed := sabotage(*without)
	require.Contains(t,
		[]sabotage{intact, noConditionalWrite, noReservation, noSweep, noDependencyReport, noStateRecords}, removed)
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
	assert.Greater(t, applies.Load(), passed.Load()/2, "too little happened for the invariants to mean anything")
}

func TestASeedReplaysExactly(t *testing.T) {
	var previous []string
	for seed := range uint64(12) {
		simulate := kinds[int(seed)%len(kinds)].simulate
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
		name     string
		simulate simulator
		removed  sabotage
		breaks   string
	}{
		{"without the conditional write two replicas take the same step", simulate, noConditionalWrite, stepsOnce},
		{"without the reservation two engines run at once", simulate, noReservation, oneEngine},
		{"without the reservation a plan applies twice", simulate, noReservation, appliesOnce},
		{"without the sweep a lost event is lost for good", simulate, noSweep, converges},
		{"without the runner's report a unit applies too soon", simulateUnits, noDependencyReport, needsOutputs},
		{"without the states' records a root is built twice", simulateSets, noStateRecords, buildsOnce},
		{"without the states' records a suspension is lost", simulateSets, noStateRecords, staysSuspended},
	} {
		t.Run(test.name, func(t *testing.T) {
			for seed := uint64(1); seed <= 1000; seed++ {
				if broken := test.simulate(seed, test.removed, false).violation; broken != nil &&
					broken.invariant == test.breaks {
					t.Logf("seed %d: %v", seed, broken)
					require.NoError(t, test.simulate(seed, intact, false).err(),
						"the seed fails with the safeguard too")
					return
				}
			}
			t.Fatal("no schedule broke the invariant")
		})
	}
}

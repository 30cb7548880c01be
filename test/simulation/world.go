package simulation

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

const (
	namespace       = "team"
	systemNamespace = "magos-system"
)

// world is one schedule.
type world struct {
	scheduler
	fleet
	ctx      context.Context
	api      *memapi.Server
	git      repository
	forge    *forge
	dayTwo   *dayTwo
	set      *workspaceSet
	settings settings.Settings
	faults   faults
	sabotage sabotage

	// stickiness is the chance that a task makes its next request before anyone else acts.
	stickiness             float64
	mergeEvents, hastyJobs bool
	// appliesEarly gives the Project applyBeforeMerge.
	appliesEarly bool

	inbox      map[string]*message
	inFlight   int
	pods       map[string]*pod
	collecting bool
	// stalled has the tasks to wake at each version of the API server.
	stalled map[int][]func()
	// onProgress, when set, hears of each write to a Workspace or its Runs.
	onProgress func(workspace string)

	plans []*plan
	// steps are what each Workspace has committed, in order. heard has the IDs of the events that the sink took.
	steps map[string][]step
	heard map[string]bool
	// forfeited are the runs of Workspaces whose finalizers were removed.
	forfeited map[string]bool
	// rejected are the runs that must never apply.
	rejected map[string]bool
	// decidedAfter has, by run ID, a version of the API server from before any read that led to the run.
	decidedAfter map[string]int

	// accounts has that of each Run's plan.
	accounts map[string]string

	replicas, requests, writes int
	pings                      map[string]int
}

func newWorld(seed uint64, tracing bool) *world {
	w := &world{
		scheduler: scheduler{Rand: rand.New(rand.NewPCG(seed, 0)), tracing: tracing, actor: "user"},
		ctx:       parallel.InOrder(context.Background()),
		git:       newRepository(),
		settings: settings.Settings{
			SystemNamespace: systemNamespace, RunnerImage: "runner", PathFilter: true, RunHistory: 1,
			DriftInterval: 1000 * time.Hour, RetryBase: 20 * time.Second, MaxAttempts: 2,
			SourceGracePeriod: 2 * time.Minute,
		},
		steps: map[string][]step{}, heard: map[string]bool{}, forfeited: map[string]bool{},
		rejected: map[string]bool{},
		stalled:  map[int][]func(){},
		inbox:    map[string]*message{}, pods: map[string]*pod{},
		decidedAfter: map[string]int{}, pings: map[string]int{}, accounts: map[string]string{},
	}
	w.stickiness, w.mergeEvents, w.hastyJobs = pick(&w.scheduler, 0, 0.7, 0.95), w.chance(0.8), w.chance(0.3)
	w.git.head = w.git.addCommit(sound, modulePaths...)
	w.api = memapi.New(w.now)
	w.api.Changed = func(kind string, before, after kube.Object) {
		if w.tracing {
			w.logf("%s", describe(kind, before, after))
		}
		w.ready = append(w.ready, w.stalled[w.api.Version()]...)
		w.witness(kind, before, after)
		w.announce(kind, before, after)
		w.control(before, after)
		if run, ok := after.(*api.Run); ok && w.onProgress != nil {
			w.onProgress(run.Spec.Workspace)
		} else if kind == "Workspace" && before != nil && w.onProgress != nil {
			w.onProgress(before.GetName())
		}
	}
	for _, ping := range routes.Pings {
		w.keepPinging(ping)
	}
	return w
}

// simulate runs the schedule of one seed: people work amid faults, the faults stop, and all must come to rest.
func simulate(seed uint64, removed sabotage, tracing bool) *world {
	w := newWorld(seed, tracing)
	defer w.close()
	w.sabotage = removed
	w.install(w.randomFleet())
	if w.ordered && w.chance(0.6) {
		w.runFor(time.Minute) // Otherwise most changes would come before the later steps had ever run.
	}
	w.amidFaults(func() { w.work() })
	w.mend()
	w.settle()
	return w
}

func (w *world) amidFaults(work func()) {
	w.faults, w.actor = randomFaults(&w.scheduler), "user"
	w.logf("THE FAULTS START %+v", w.faults)
	work()
	w.faults, w.actor = faults{}, "user"
	w.logf("THE FAULTS STOP")
}

// must is for the models' own requests, which cannot fail.
func (w *world) must(err error) {
	if err != nil {
		w.violate(noPanic, "a model's request failed: %v", err)
	}
}

// workspace returns the stored object, which must not be edited, or nil.
func (w *world) workspace(name string) *api.Workspace {
	ws, _ := w.api.Peek("Workspace", namespace, name).(*api.Workspace)
	return ws
}

func (w *world) alive(m *member) bool {
	ws := w.workspace(m.name)
	return ws != nil && ws.DeletionTimestamp == nil
}

func (w *world) memberNamed(name string) *member {
	if w.set != nil {
		return w.set.byName[name]
	}
	return w.members[slices.IndexFunc(w.members, func(m *member) bool { return m.name == name })]
}

package simulation

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// These take too many coincidences for a thousand random schedules to be sure of meeting them.

func TestAConsumerThatReadAnOutputEarlyFollowsItBack(t *testing.T) {
	net, app := newMember("net", -1), newMember("app", -1)
	app.producer = net
	w := newWorld(1, false)
	defer w.close()
	w.install(fleet{members: []*member{net, app}})
	waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" && w.inFlight == 0 })
	resize := func(size string) {
		net.size = size
		w.edit(net, func(ws *api.Workspace) { ws.Spec.Values = w.valuesOf(net) })
		waitFor(t, w, func() bool { return net.deployed.size == size })
	}

	// The producer has published its new output, but its status still names the old one.
	w.faults = faults{drop: 1}
	resize("s1")
	w.requestRun(app)
	waitFor(t, w, func() bool { return app.deployed.input == net.deployed.output() })
	w.edit(app, func(ws *api.Workspace) { ws.Spec.Suspend = true })
	w.faults = faults{}
	resize("s0")
	waitFor(t, w, func() bool { return !w.workspace(net.name).Status.Run.Open() })

	w.mend()
	w.settle()
	require.NoError(t, w.err())
}

func TestADestroyIsBlockedWhenTheRunOfTheFirstApplyWasDeleted(t *testing.T) {
	m := newMember("net", -1)
	m.destroys = true
	w := newWorld(1, false)
	defer w.close()
	w.faults = faults{slowEngine: 1}
	w.install(fleet{members: []*member{m}})
	waitFor(t, w, func() bool { return m.engine.applying != nil })
	w.must(w.api.Delete(w.ctx, w.api.All("Run")[0]))
	w.delete(m)
	waitFor(t, w, func() bool {
		ws := w.workspace(m.name)
		return ws != nil && ws.Status.Reason == api.ReasonDestroyBlocked
	})
}

func TestAProducerWhoseOutputsAreGoneDoesNotWaitForItsConsumer(t *testing.T) {
	net, app := newMember("net", -1), newMember("app", -1)
	app.producer, app.destroys = net, true
	w := newWorld(1, false)
	defer w.close()
	w.install(fleet{members: []*member{net, app}})
	waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" && w.inFlight == 0 })

	// A function has crashed between removing the outputs and the finalizer, and only then is the consumer deleted.
	w.delete(net)
	w.must(w.api.Delete(w.ctx, w.api.Peek("Secret", namespace, names.Outputs(net.name))))
	w.delete(app)
	waitFor(t, w, func() bool { return w.workspace(net.name) == nil })
	waitFor(t, w, func() bool { return w.workspace(app.name).Status.Reason == api.ReasonDestroyBlocked })
}

// stallsAtRun lets a test act just before a replica creates a Run.
type stallsAtRun struct {
	kube.Client
	meanwhile func()
}

func (c stallsAtRun) Create(ctx context.Context, obj kube.Object) error {
	if _, isRun := obj.(*api.Run); isRun {
		c.meanwhile()
	}
	return c.Client.Create(ctx, obj)
}

func TestASlowReplicaStartsNoEngineBesideOneWhoseRunAndJobWereDeleted(t *testing.T) {
	m := newMember("net", -1)
	w := newWorld(1, false)
	defer w.close()
	w.faults = faults{drop: 1, slowEngine: 1}
	w.install(fleet{members: []*member{m}})

	stalled := false
	slow := stallsAtRun{w.api, func() {
		waitFor(t, w, func() bool { return m.engine != engine{} })
		w.must(w.api.Delete(w.ctx, w.api.All("Run")[0]))
		w.must(w.api.Delete(w.ctx, w.api.All("Job")[0]))
		stalled = true
	}}
	env := host.Env{
		Client: slow, Settings: w.settings, Now: w.now, Send: func(context.Context, event.Event) error { return nil },
	}
	require.NoError(t, advance.New(env).Advance(w.ctx, namespace, m.name))
	require.True(t, stalled)

	w.faults = faults{}
	w.settle()
	require.NoError(t, w.err())
}

func TestAPlansRepeatedReportLeavesTheApplysFindingsAlone(t *testing.T) {
	m := newMember("net", -1)
	m.drifted = true
	w := newWorld(1, false)
	defer w.close()
	w.faults = faults{slowEngine: 1}
	w.install(fleet{members: []*member{m}})
	stored := func() *api.Run { return w.api.All("Run")[0].(*api.Run).DeepCopy() }
	waitFor(t, w, func() bool { return m.engine.applying != nil })
	planned := stored()
	waitFor(t, w, func() bool { return stored().Status.Apply.Verdict != "" })
	applied := stored()
	require.NotEqual(t, planned.Status.Outputs, applied.Status.Outputs)

	require.NoError(t, runprotocol.Report(w.ctx, w.api, planned, runprotocol.Plan, planned.Status.Plan))
	require.Equal(t, applied, stored())
}

func (w *world) openCommentedPull(t *testing.T) *pull {
	p := w.openPull()
	for p.changes[w.members[0].path] == (module{}) {
		w.pushToPull(p)
	}
	waitFor(t, w, func() bool { return p.comment() != "" })
	return p
}

func TestAClosedPullRequestThatIsMergedBeforeItIsSeenOpenSaysSoOnce(t *testing.T) {
	w := newWorld(1, false)
	defer w.close()
	w.installWithForge()
	p := w.openCommentedPull(t)
	isForgotten := func() bool { return len(w.api.All("PullRequest")) == 0 && w.inFlight == 0 }
	p.Closed = true
	w.announcePull(p)
	waitFor(t, w, isForgotten)
	require.Contains(t, p.comment(), "Closed without a merge")

	w.faults, p.Closed = faults{drop: 1}, false
	w.mergePull(p)
	waitFor(t, w, func() bool { return p.Closed })
	require.Contains(t, p.comment(), "Closed without a merge")
	w.faults = faults{}
	w.announcePull(p)
	waitFor(t, w, isForgotten)
	require.Contains(t, p.comment(), "Merged.")

	shown := p.shown
	w.announcePull(p)
	waitFor(t, w, isForgotten)
	require.Equal(t, shown, p.shown, "a later hook wrote the comment again")
}

func TestAHookIsNotLostToThePassThatForgetsItsPullRequest(t *testing.T) {
	for seed := range uint64(25) {
		w := newWorld(seed, false)
		defer w.close()
		w.installWithForge()
		p := w.openCommentedPull(t)
		w.faults, p.Closed = faults{stall: 0.3}, true
		w.announcePull(p)
		waitFor(t, w, func() bool { return strings.Contains(p.comment(), "Closed without a merge") })
		p.Closed = false
		w.mergePull(p)
		waitFor(t, w, func() bool { return p.Closed })
		w.faults = faults{}
		w.runFor(20 * time.Minute)
		require.NoError(t, w.err(), "seed %d", seed)
		require.Contains(t, p.comment(), "Merged.", "seed %d", seed)
	}
}

func TestDeletingTheKindDestroysNothing(t *testing.T) {
	for seed := range uint64(40) {
		w := newWorld(seed, false)
		defer w.close()
		w.install(fleet{members: threeSteps()})
		for _, m := range w.members {
			w.edit(m, func(ws *api.Workspace) { ws.Spec.DeletionPolicy = api.DeletionDestroy })
		}
		w.faults = randomFaults(&w.scheduler)
		w.runFor(w.upTo(5 * time.Minute))
		// No member is marked as one that destroys, so any destroy breaks an invariant.
		w.must(w.api.Delete(w.ctx, definition("workspaces")))
		w.deleteAll(nil)
		w.faults = faults{}
		waitFor(t, w, func() bool { return len(w.api.All("Workspace")) == 0 })
		require.NoError(t, w.err(), "seed %d", seed)
	}
}

package simulation

import (
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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
		w.edit(net, func(ws *api.Workspace) { ws.Spec.Values = net.values() })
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

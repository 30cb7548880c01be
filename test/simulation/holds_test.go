package simulation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// holds each bring an applied Workspace to wait for a person, under the reason that is their key.
var holds = map[string]func(t *testing.T, w *world, m *member){
	api.ReasonStateEdited: func(t *testing.T, w *world, m *member) {
		w.create(&api.Operation{
			ObjectMeta: named("edit"), Spec: api.OperationSpec{Workspace: m.name, Type: api.OperationRemove},
		})
		waitFor(t, w, func() bool { return w.workspace(m.name).Status.Reason == api.ReasonOperationPlanned })
		w.review(m, true)
	},
	api.ReasonPlanSucceeded: func(t *testing.T, w *world, m *member) {
		for !m.untracked {
			m.drifted = true
			w.requestRun(m)
			waitFor(t, w, func() bool { return m.engine.applying != nil || !m.drifted })
			for _, p := range w.pods {
				if m.engine.applying != nil && p.process == m.engine.process {
					w.kill(p, p.process)
				}
			}
		}
	},
	api.ReasonStateRescued: func(_ *testing.T, w *world, m *member) {
		m.backendRefuses = true
		w.push(w.git.addCommit(sound, m.path))
	},
	api.ReasonStateChanged: func(_ *testing.T, w *world, m *member) {
		w.rollBack(m)
		w.requestRun(m)
	},
	api.ReasonSourceMoved: func(_ *testing.T, w *world, m *member) {
		m.path = modulePaths[1]
		w.edit(m, func(ws *api.Workspace) { ws.Spec.Source.Path = m.path })
		w.push(w.git.addCommit(sound, m.path))
	},
	api.ReasonRestored: func(t *testing.T, w *world, m *member) {
		w.delete(m)
		waitFor(t, w, func() bool { return w.workspace(m.name) == nil })
		m.drifted = true
		w.restoreBackup(m)
	},
	api.ReasonDriftRemoves: func(_ *testing.T, w *world, m *member) { w.moveImage(m) },
	api.ReasonLeavesNothing: func(_ *testing.T, w *world, m *member) {
		w.push(w.git.addCommit(emptied, m.path))
	},
	api.ReasonOwnerlessState: func(t *testing.T, w *world, m *member) {
		w.delete(m)
		waitFor(t, w, func() bool { return w.workspace(m.name) == nil })
		m.stateKey, m.deployed, m.serial = "another", deployment{}, 0
		w.createWorkspace(m)
	},
	api.ReasonStateKept: func(t *testing.T, w *world, m *member) {
		w.delete(m)
		waitFor(t, w, func() bool { return w.workspace(m.name) == nil })
		w.loseState(m)
		w.createWorkspace(m)
	},
	api.ReasonOnlyObserved: func(t *testing.T, w *world, m *member) {
		w.delete(m)
		waitFor(t, w, func() bool { return w.workspace(m.name) == nil })
		m.stateKey, m.path, m.deployed, m.serial = "another", modulePaths[1], deployment{}, 0
		w.createWorkspace(m)
		w.edit(m, func(ws *api.Workspace) { ws.Spec.Policy = api.PolicyObserve })
		waitFor(t, w, func() bool { return w.workspace(m.name).Status.Reason == api.ReasonDriftObserved })
		w.edit(m, func(ws *api.Workspace) { ws.Spec.Policy = api.PolicyFullControl })
	},
}

func (w *world) loseState(m *member) {
	for _, secret := range w.api.All("Secret") {
		if secret.GetNamespace() == namespace && statestore.SuffixOf(secret.GetName()) != "" {
			w.must(w.api.Delete(w.ctx, secret))
		}
	}
	m.deployed, m.serial = deployment{}, 0
}

func (w *world) applies() (count int) {
	for _, p := range w.plans {
		if p.applied {
			count++
		}
	}
	return count
}

func TestEveryHoldOutlastsItsWorkspaceAmidFaults(t *testing.T) {
	ways := map[string]func(*world, *member){
		"recreated": (*world).recreate, "forced": (*world).recreateByForce, "replaced": (*world).replace,
	}
	for reason, bringAbout := range holds {
		for way, upset := range ways {
			t.Run(reason+"/"+way, func(t *testing.T) {
				t.Parallel()
				for seed := range uint64(4) {
					w, m := newWorld(seed, false), newMember("app", -1)
					t.Cleanup(w.close)
					w.faults = troubled
					w.install(fleet{members: []*member{m}})
					waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" })
					bringAbout(t, w, m)
					isHeld := func() bool {
						ws := w.workspace(m.name)
						return w.alive(m) && ws.Status.Reason == reason && !w.hasPod(m)
					}
					waitFor(t, w, isHeld)
					before, first := w.applies(), w.workspace(m.name).UID
					upset(w, m)
					waitFor(t, w, func() bool {
						return isHeld() && (way == "replaced" || w.workspace(m.name).UID != first)
					})
					w.runFor(10 * time.Minute)
					require.True(t, isHeld(), "seed %d", seed)
					require.Equal(t, before, w.applies(), "seed %d", seed)
					w.faults = faults{}
					w.mend()
					w.settle()
					require.NoError(t, w.err(), "seed %d", seed)
				}
			})
		}
	}
}

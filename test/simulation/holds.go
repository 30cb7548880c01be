package simulation

import (
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
)

// What tools do to a Workspace, and what befalls its state.

// recreate deletes a Workspace, and creates it again as soon as it has gone.
func (w *world) recreate(m *member) {
	if w.delete(m); w.workspace(m.name) == nil {
		w.createWorkspace(m)
		return
	}
	gone := w.workspace(m.name).UID
	var look func()
	look = func() {
		if ws := w.workspace(m.name); ws == nil {
			w.createWorkspace(m)
		} else if ws.UID == gone {
			w.after(5*time.Second, "user", look)
		}
	}
	look()
}

// recreateByForce removes the finalizer, and with it any destroy and all that was yet to be told.
func (w *world) recreateByForce(m *member) {
	if !w.alive(m) || m.destroys || w.hasPod(m) {
		return
	}
	for _, untold := range w.steps[m.name] {
		w.forfeited[untold.runID] = true
	}
	w.steps[m.name] = nil
	w.edit(m, func(ws *api.Workspace) { ws.Finalizers = nil })
	w.delete(m)
	w.createWorkspace(m)
}

func (w *world) hasPod(m *member) bool {
	for _, p := range w.pods {
		if p.job.Labels[api.LabelWorkspace] == m.name && !p.ended {
			return true
		}
	}
	return false
}

// replace drops the labels and annotations that its manifest lacks, as kubectl replace does.
func (w *world) replace(m *member) {
	if w.alive(m) {
		w.edit(m, func(ws *api.Workspace) {
			w.withdrawUnseenRejection(ws)
			ws.Labels, ws.Annotations = map[string]string{"step": ws.Labels["step"]}, nil
		})
	}
}

// withdrawUnseenRejection is for one that is wiped while its run is still open, so that no function has recorded it.
func (w *world) withdrawUnseenRejection(ws *api.Workspace) {
	runID := ws.Status.CurrentRunID
	if !ws.Status.Run.Open() || ws.Annotations[api.AnnotationRejected] != runID {
		return
	}
	delete(w.rejected, runID)
	for _, p := range w.plans {
		if p.runID == runID {
			p.rejected = false
		}
	}
}

// restoreBackup does what magos backup restore does for a Workspace that is missing.
func (w *world) restoreBackup(m *member) {
	if w.workspace(m.name) != nil {
		return
	}
	note := stateowner.NoteFor(&api.Workspace{ObjectMeta: named(m.name), Spec: api.WorkspaceSpec{StateKey: m.stateKey}})
	w.must(stateowner.Registry{Client: w.api, Namespace: systemNamespace}.Raise(w.ctx, note,
		api.Doubt{Reason: api.ReasonRestored}, w.now()))
	m.restored = true
	w.createWorkspace(m)
}

// rollBack puts an older version in the place of a state at rest, whose serial the product has seen.
func (w *world) rollBack(m *member) {
	ws := w.workspace(m.name)
	if w.alive(m) && !ws.Status.Run.Open() && ws.Status.State.TracksResources() && ws.Status.State.Serial > 0 &&
		ws.Status.Recovery.Hold == nil {
		m.serial, m.untracked, m.drifted = ws.Status.State.Serial-1, true, true
	}
}

// moveImage changes what a data source finds, and has that checked often.
func (w *world) moveImage(m *member) {
	w.drift(m)
	m.imageMoved = m.deployed != deployment{}
}

// answerHold restores a rescued state more often than it goes on without one.
func (w *world) answerHold(m *member) {
	ws := w.workspace(m.name)
	switch hold := ws.Status.Recovery.Hold; {
	case hold == nil || ws.Status.Run.Open():
	case hold.Rescued != nil && w.chance(0.7):
		w.annotate(m, api.AnnotationRestoreState, hold.RunID)
	default:
		w.annotate(m, api.AnnotationAcceptState, hold.RunID)
	}
}

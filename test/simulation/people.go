package simulation

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// actions are what people do, each to a Workspace picked at random.
var actions = []func(*world, *member){
	func(w *world, m *member) { w.push(w.git.addCommit(sound, m.path)) },
	func(w *world, _ *member) { w.push(w.git.addCommit(sound, w.git.head.folders()...)) },
	func(w *world, _ *member) { w.push(w.git.addCommit(sound)) },
	func(w *world, m *member) { w.push(w.git.addCommit(pick(&w.scheduler, failsPlan, failsApply), m.path)) },
	func(w *world, m *member) { w.push(w.git.addCommit(pick(&w.scheduler, denied, audited), m.path)) },
	func(w *world, _ *member) { w.push(pick(&w.scheduler, w.git.history...)) },
	func(w *world, _ *member) { w.rotate() },
	func(w *world, _ *member) { w.rotate() },
	func(w *world, _ *member) { w.deleteSecret() },
	func(w *world, m *member) { w.push(w.git.addCommit(emptied, m.path)) },
	(*world).moveSource,
	(*world).renameClaim,
	(*world).resize,
	func(w *world, m *member) {
		w.edit(m, func(ws *api.Workspace) { *ws.Spec.AutoApply = !*ws.Spec.AutoApply })
	},
	(*world).toggleSuspension,
	(*world).requestRun,
	(*world).approveBlindly,
	(*world).rejectOpenRun,
	(*world).holdAndReject,
	(*world).drift,
	(*world).deleteOrCreate,
	(*world).deleteOrCreate,
	(*world).deleteAll,
	(*world).recreate,
	(*world).recreateByForce,
	(*world).replace,
	(*world).restoreBackup,
	(*world).rollBack,
	(*world).moveImage,
	func(_ *world, m *member) { m.backendRefuses = true },
	(*world).deleteOrCreateProject,
	(*world).changeDefaults,
	func(w *world, _ *member) {
		if w.policies {
			w.togglePolicy(pick(&w.scheduler, denied, audited))
		}
	},
}

func (w *world) someOf(all []func(*world, *member)) []func(*world, *member) {
	habits := make([]func(*world, *member), 2+w.IntN(4))
	for i := range habits {
		habits[i] = pick(&w.scheduler, all...)
	}
	return habits
}

// work is workBy for some of the usual actions, and more.
func (w *world) work(more ...func(*world, *member)) {
	habits := w.someOf(actions)
	if w.ordered && w.chance(0.5) {
		habits = []func(*world, *member){habits[0], func(w *world, _ *member) { w.rotate() }}
	}
	w.workBy(append(habits, more...))
}

// workBy has people repeat a few kinds of action, in bursts, while someone reviews the waiting plans.
func (w *world) workBy(habits []func(*world, *member)) {
	act := func(m *member) { pick(&w.scheduler, habits...)(w, m) }
	var span time.Duration
	for range 1 + w.IntN(4) {
		span += w.upTo(pick(&w.scheduler, 5*time.Second, time.Minute, 4*time.Minute))
		w.after(span, "user", func() { act(pick(&w.scheduler, w.members...)) })
	}
	// The narrow windows are between a function's writes, and the clock alone would seldom hit them.
	impulses, haste := w.IntN(9), pick(&w.scheduler, 0, 0.3)
	w.onProgress = func(name string) {
		if m := w.memberNamed(name); m.gated && w.chance(haste) {
			w.after(0, "reviewer", func() { w.approveBlindly(m) })
		}
		if impulses > 0 && w.chance(0.1) {
			impulses--
			m := pick(&w.scheduler, w.memberNamed(name), pick(&w.scheduler, w.members...))
			w.after(pick(&w.scheduler, 0, 0, w.upTo(10*time.Second)), "user", func() {
				if w.onProgress != nil {
					act(m)
				}
			})
		}
	}
	// Without events, each step waits for a ping.
	span += time.Minute + w.upTo(4*time.Minute) + time.Duration(8*w.faults.drop*w.faults.drop)*time.Minute
	for at := time.Duration(0); at < span; at += w.upTo(time.Minute) {
		w.after(at, "reviewer", func() {
			for _, m := range w.members {
				w.review(m, w.chance(0.85))
			}
		})
	}
	w.runFor(span)
	w.onProgress = nil
}

func (w *world) edit(m *member, change func(*api.Workspace)) {
	if ws := w.workspace(m.name).DeepCopy(); ws != nil {
		change(ws)
		w.must(w.api.Update(w.ctx, ws))
	}
}

func (w *world) annotate(m *member, key, value string) {
	w.edit(m, func(ws *api.Workspace) { metav1.SetMetaDataAnnotation(&ws.ObjectMeta, key, value) })
}

func (w *world) fresh(prefix string) string { return prefix + strconv.Itoa(w.api.Version()) }

func (w *world) rotate() {
	w.noteAbsence()
	w.secret = w.fresh("v")
	secret := &corev1.Secret{ObjectMeta: named(secretName), Data: map[string][]byte{secretName: []byte(w.secret)}}
	if w.api.Update(w.ctx, secret) != nil {
		w.create(secret)
	}
}

func (w *world) deleteSecret() {
	if w.api.Delete(w.ctx, &corev1.Secret{ObjectMeta: named(secretName)}) == nil {
		w.secretWent = w.elapsed
	}
}

// noteAbsence is called before the Secret returns, and before anything is judged by how long it was away.
func (w *world) noteAbsence() {
	if w.api.Peek("Secret", namespace, secretName) == nil {
		w.longestAbsence = max(w.longestAbsence, w.elapsed-w.secretWent)
	}
}

// moveSource leaves units and a Rollout's members alone, which are judged by their folders.
func (w *world) moveSource(m *member) {
	if !w.ordered && !w.units {
		m.path = pick(&w.scheduler, modulePaths...)
		w.edit(m, func(ws *api.Workspace) { ws.Spec.Source.Path = m.path })
	}
}

// renameClaim does to a Workspace what the claim function does to the old half of a suspected rename.
func (w *world) renameClaim(m *member) {
	if w.alive(m) {
		w.annotate(m, api.AnnotationExternalName, m.name)
		w.annotate(m, api.AnnotationClaimRenamedTo, "another")
		m.renamed = true
		w.delete(m)
	}
}

// resize may go back to an earlier size.
func (w *world) resize(m *member) {
	m.size = pick(&w.scheduler, "s0", "s1", w.fresh("s"))
	w.edit(m, func(ws *api.Workspace) { ws.Spec.Values = w.valuesOf(m) })
}

func (w *world) toggleSuspension(m *member) {
	w.edit(m, func(ws *api.Workspace) { ws.Spec.Suspend = !ws.Spec.Suspend })
}

func (w *world) requestRun(m *member) {
	w.annotate(m, api.AnnotationReconcileRequest, w.fresh("request-"))
}

// review answers a waiting plan, perhaps again.
func (w *world) review(m *member, approve bool) {
	if ws := w.workspace(m.name); ws != nil && ws.Status.AwaitingApproval != nil {
		runID := ws.Status.AwaitingApproval.RunID
		if w.noteVerdict(runID, approve); approve && w.dayTwo != nil && w.chance(0.9) {
			w.approveByName(m, runID)
			return
		}
		w.annotate(m, map[bool]string{true: api.AnnotationApproved, false: api.AnnotationRejected}[approve], runID)
	}
}

// rejectOpenRun rejects a run at any stage: planning, held by a gate, or released.
func (w *world) rejectOpenRun(m *member) {
	if ws := w.workspace(m.name); ws != nil && ws.Status.Run.Open() && !ws.Status.Run.IsProbe() {
		if ws.Status.Run.Stage != api.StageApplying { // From then on it may come too late.
			w.rejected[ws.Status.CurrentRunID] = true
		}
		w.annotate(m, api.AnnotationRejected, ws.Status.CurrentRunID)
	}
}

// holdAndReject suspends a Workspace, approves its plan, takes that back, and resumes it.
func (w *world) holdAndReject(m *member) {
	w.edit(m, func(ws *api.Workspace) { ws.Spec.Suspend = true })
	w.review(m, true)
	w.after(w.upTo(20*time.Second), "user", func() {
		w.rejectOpenRun(m)
		w.edit(m, func(ws *api.Workspace) { ws.Spec.Suspend = false })
	})
}

// approveBlindly names the last run, the current one or the next, whether or not it has a plan.
func (w *world) approveBlindly(m *member) {
	if ws := w.workspace(m.name); ws != nil && ws.Status.Run != nil {
		runID := names.RunID(ws.UID, ws.Status.Run.Number+pick[int64](&w.scheduler, -1, 0, 0, 0, 1))
		if ws.Status.Run.Stage != api.StageApplying { // Too late to excuse a release.
			w.noteVerdict(runID, true)
		}
		w.annotate(m, api.AnnotationApproved, runID)
	}
}

// drift changes the infrastructure behind the engine's back, and has it checked often.
func (w *world) drift(m *member) {
	m.drifted = m.drifted || m.deployed != deployment{}
	w.annotate(m, api.AnnotationReconcileInterval, pick(&w.scheduler, "45s", "2m"))
}

func (w *world) deleteOrCreate(m *member) {
	if w.workspace(m.name) == nil {
		w.createWorkspace(m)
	} else {
		w.delete(m)
	}
}

func (w *world) delete(m *member) {
	if w.alive(m) {
		m.deletedAt = w.api.Version()
		w.must(w.api.Delete(w.ctx, w.workspace(m.name)))
	}
}

func (w *world) deleteAll(*member) {
	for _, m := range slices.Backward(w.members) {
		w.delete(m)
	}
}

func (w *world) deleteOrCreateProject(m *member) {
	if project := w.api.Peek("Project", namespace, m.project); project != nil {
		w.projectWasDeleted = true
		w.must(w.api.Delete(w.ctx, project))
	} else {
		w.ensureProject(m.project)
	}
}

func (w *world) deleteRun(j *job) {
	name, _ := names.RunOfJob(j.Name)
	if run := w.api.Peek("Run", namespace, name); run != nil {
		w.memberNamed(j.Labels[api.LabelWorkspace]).lostRuns[name] = true
		w.must(w.api.Delete(w.ctx, run))
	}
}

// mend undoes what people did to stop the Workspaces, or to keep them busy.
func (w *world) mend() {
	var broken []string
	for _, path := range w.git.head.folders() {
		if flaw := w.git.head.modules[path].flaw; flaw != sound && flaw != audited && flaw != emptied {
			broken = append(broken, path)
		}
	}
	if broken != nil {
		w.push(w.git.addCommit(sound, broken...))
	}
	if w.api.Peek("Secret", namespace, secretName) == nil {
		w.rotate()
	}
	for _, m := range w.members {
		m.backendRefuses = false
		w.edit(m, func(ws *api.Workspace) {
			ws.Spec.Suspend = false
			delete(ws.Annotations, api.AnnotationReconcileInterval)
		})
	}
}

// attend does only what the product leaves to a person: it approves, asks again for a run that is over for good,
// gives up a destroy whose inputs were deleted, and brings back what others need.
func (w *world) attend() {
	w.actor = "operator"
	w.askAgainForLostPreviews()
	for _, m := range w.members {
		w.ensureProject(m.project)
		ws := w.workspace(m.name)
		if ws == nil {
			if w.ordered || slices.ContainsFunc(w.members, func(other *member) bool {
				return other.producer == m && w.workspace(other.name) != nil
			}) {
				w.createWorkspace(m)
			}
			continue
		}
		if w.set != nil {
			w.settleRemoval(m)
		}
		if w.set != nil && ws.Spec.Suspend { // It has come back so.
			w.toggleSuspension(m)
		}
		w.review(m, true)
		w.answerHold(m)
		if (len(m.lostRuns) > 0 || w.rewired) && ws.Status.Reason == api.ReasonDestroyBlocked {
			m.destroys = false
			w.edit(m, func(ws *api.Workspace) { ws.Spec.DeletionPolicy = api.DeletionRetain })
		}
		run := ws.Status.StandingRun()
		failedOperation := run != ws.Status.Run && ws.Status.Run.Result() == api.ResultFailed && !m.fullRunFailed
		if (run.Result() == api.ResultRejected || run.Result() == api.ResultObserved || failedOperation) &&
			ws.Annotations[api.AnnotationReconcileRequest] == "" {
			w.requestRun(m)
		}
	}
}

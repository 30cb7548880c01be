package simulation

import (
	"strconv"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// The invariants. They are judged by what engines and people did, never by what a status says.
const (
	oneEngine       = "a Workspace has at most one engine"
	appliesOnce     = "a plan applies at most once"
	needsGrant      = "nothing applies without its grant"
	needsApproval   = "nothing applies without its approval"
	rejectsTruly    = "a run that ends as rejected has applied nothing"
	needsPolicy     = "nothing applies without its policy pass"
	asksFirst       = "what looks like an accident waits for approval"
	waitsForSource  = "an optional source counts as gone only after its grace period"
	keepsOrder      = "a Rollout keeps its order"
	stepsOnce       = "each step of a run is committed once"
	toldInOrder     = "the sink hears of each step, in order"
	recordedOnce    = "the history has each apply and verdict, once"
	keepsCap        = "the runner caps hold"
	deletesAsAsked  = "deletion follows the deletion policy"
	keepsItsAccount = "an apply keeps its account to the end"
	converges       = "everything converges"
	goesQuiet       = "everything goes quiet"
	noPanic         = "nothing panics"
)

// deployment is the infrastructure of one Workspace. The zero value is none.
type deployment struct {
	module              module
	secret, size, input string
}

// engine is a running one, with the plan that it applies, if any.
type engine struct {
	process  *task
	run      string
	applying *plan
}

// plan is a saved plan, and what has been true since it was made.
type plan struct {
	member              *member
	runID, digest, path string
	// text is how a preview of the same plan would read.
	text string
	// accident says why the plan must not apply by itself, whatever autoApply says.
	accident string
	commit   *commit
	destroy  bool
	// checksDrift is true for a drift check that would replace what is deployed as it should be.
	checksDrift bool
	wanted      deployment
	operation   api.OperationType
	approvers   []string

	approved, rejected, applied bool
	automatic, ordered          bool
	seen                        permissions
}

// permissions each held at some moment since the plan was made or, if it had to wait for that, approved.
// No more can be asked, because a permission may be withdrawn while an apply's pod starts.
type permissions struct{ resumed, granted, project, policyAbsent bool }

func (w *world) planMade(p *plan) {
	p.ordered = w.api.Peek("Rollout", namespace, p.member.project) != nil
	p.accident = w.accidentIn(p)
	w.plans = append(w.plans, p)
	w.observe(p)
}

func (w *world) accidentIn(p *plan) string {
	m, ws := p.member, w.workspace(p.member.name)
	switch {
	case p.operation != "":
		return "it is an Operation"
	case m.edited:
		return "the state was edited"
	case m.restored:
		return "its state came from a backup"
	case p.checksDrift && ws != nil && ws.Status.LastSuccess != nil && ws.Status.LastSuccess.Commit == p.commit.id &&
		!w.mayHaveNewerOutputs(ws):
		return "it is drift that replaces"
	case m.failedApplies >= w.settings.MaxAttempts:
		return "its apply keeps failing"
	case p.destroy && m.renamed:
		return "its claim was renamed"
	case p.destroy:
		return ""
	case p.wanted.module.flaw == emptied:
		return "it leaves nothing"
	case m.hasSucceeded && m.deployed != deployment{} && !m.paths[p.path]:
		return "its source moved"
	default:
		return ""
	}
}

// checkSource is about a Workspace that has applied the Secret and now goes without it.
func (w *world) checkSource(p *plan) {
	ws := w.workspace(p.member.name)
	if p.destroy || p.wanted.secret != "" || ws == nil || ws.Status.LastSuccess == nil {
		return
	}
	if w.noteAbsence(); len(ws.Status.LastSuccess.Inputs.Sources) > 0 &&
		w.longestAbsence < w.settings.SourceGracePeriod {
		w.violate(waitsForSource, "run %s of %s applies after only %s", p.runID, p.member.name, w.longestAbsence)
	}
}

func (w *world) observe(p *plan) {
	ws, seen := w.workspace(p.member.name), &p.seen
	if ws == nil || p.applied {
		return
	}
	p.automatic = p.automatic || (*ws.Spec.AutoApply && !w.needsReview(p))
	seen.resumed = seen.resumed || !ws.Spec.Suspend
	seen.granted = seen.granted || (!ws.Spec.Suspend && ws.Annotations[api.AnnotationExecutionAllowed] == "true")
	project := w.api.Peek("Project", namespace, p.member.project)
	seen.project = seen.project || (project != nil && project.GetDeletionTimestamp() == nil)
	seen.policyAbsent = seen.policyAbsent || !w.objects(p)
}

// noteVerdict records a person's word on a run's plan. One on a plan that does not exist yet counts for nothing.
func (w *world) noteVerdict(runID string, approved bool) {
	for _, p := range w.plans {
		switch {
		case p.runID != runID:
		case !approved:
			p.rejected = true
		case !p.approved:
			if p.approved = true; !p.automatic {
				p.seen = permissions{}
			}
		}
	}
}

// witness follows each change for the invariants.
func (w *world) witness(kind string, before, after kube.Object) {
	if job, isJob := after.(*batchv1.Job); isJob && before == nil {
		w.checkAccount(job)
	}
	if kind != "Workspace" && kind != "Project" && kind != policyKind {
		return
	}
	for _, p := range w.plans {
		w.observe(p)
	}
	old, _ := before.(*api.Workspace)
	if ws, _ := after.(*api.Workspace); kind == "Workspace" && w.set != nil {
		w.witnessMember(old, ws)
	}
	if old == nil {
		return
	}
	if ws, exists := after.(*api.Workspace); exists {
		w.noteSteps(old, ws)
		w.witnessOperations(old, ws)
		w.witnessRejection(ws)
	}
	m := w.memberNamed(old.Name)
	m.hasSucceeded = m.deployed != deployment{} && (m.hasSucceeded || old.Status.LastSuccess != nil)
	switch ws, _ := after.(*api.Workspace); {
	case ws == nil && m.engine.process != nil:
		w.violate(deletesAsAsked, "%s went while its engine ran", m.name)
	case ws == nil && m.destroys && m.touched && m.deployed != deployment{}:
		w.violate(deletesAsAsked, "%s went and left %+v", m.name, m.deployed)
	case ws != nil && ws.Status.CurrentRunID != old.Status.CurrentRunID:
		w.decidedAfter[ws.Status.CurrentRunID], _ = strconv.Atoi(old.ResourceVersion)
		if ws.Status.CurrentRunTrigger != api.TriggerRetry {
			m.failedApplies = 0
		}
	}
}

func (w *world) witnessRejection(ws *api.Workspace) {
	if ws.Status.Run.Result() != api.ResultRejected {
		return
	}
	w.rejected[ws.Status.CurrentRunID] = true
	for _, p := range w.plans {
		if p.runID == ws.Status.CurrentRunID && p.applied {
			w.violate(rejectsTruly, "an engine applied run %s of %s", p.runID, ws.Name)
		}
	}
}

func (w *world) engineStarted(m *member, started engine) {
	if p := started.applying; p != nil {
		w.checkApply(p)
	}
	// A Job's second pod is kept out by a reservation in the Run, which is lost if a person deletes that Run.
	arePlansOfLostRun := m.lostRuns[started.run] && started.run == m.engine.run &&
		started.applying == nil && m.engine.applying == nil
	if other := m.engine.process; other != nil && !arePlansOfLostRun {
		w.violate(oneEngine, "%s and %s both run %s", other.name, started.process.name, m.name)
	}
	m.engine = started
	var all, inProject int32
	for _, other := range w.members {
		if other.engine.process != nil {
			if all++; other.project == mainProject {
				inProject++
			}
		}
	}
	if limit := w.settings.MaxRunners; limit > 0 && all > limit {
		w.violate(keepsCap, "%d engines run, and the cap is %d", all, limit)
	}
	// A Project's cap goes with the Project.
	if w.projectCap > 0 && inProject > w.projectCap && !w.projectWasDeleted {
		w.violate(keepsCap, "%d engines run in the Project, and its cap is %d", inProject, w.projectCap)
	}
}

func (w *world) checkApply(p *plan) {
	if w.set != nil {
		w.checkRoot(p)
	}
	if w.checkPermissions(p); p.operation != "" {
		p.applied = true
		return
	}
	w.checkUnmerged(p)
	w.checkSource(p)
	w.checkOutputs(p)
	if p.destroy && w.set == nil {
		w.checkDestroy(p.member)
	} else if p.ordered {
		w.checkOrder(p)
	}
	p.member.paths[p.path] = true
	p.applied, p.member.touched, p.member.untracked, p.member.restored = true, true, false, false
}

func (w *world) checkPermissions(p *plan) {
	m, flaw := p.member, p.wanted.module.flaw
	switch objected := !p.seen.policyAbsent; {
	case p.applied:
		w.violate(appliesOnce, "run %s of %s applies again", p.runID, m.name)
	case !p.seen.resumed || (!p.destroy && (!p.seen.granted || !p.seen.project)):
		w.violate(needsGrant, "run %s of %s had only %+v", p.runID, m.name, p.seen)
	case p.rejected || w.rejected[p.runID]:
		w.violate(needsApproval, "run %s of %s was rejected", p.runID, m.name)
	case !p.approved && !p.automatic && !w.wasReviewed(p) && !w.wasAskedFor(p):
		w.violate(needsApproval, "run %s of %s has autoApply off, or a new commit", p.runID, m.name)
	case !p.approved && p.accident != "":
		w.violate(asksFirst, "run %s of %s applies by itself, though %s", p.runID, m.name, p.accident)
	case !p.approved && m.untracked:
		w.violate(needsApproval, "run %s of %s follows an apply that was killed", p.runID, m.name)
	case objected && p.operation == "" && (flaw == denied || !p.approved):
		w.violate(needsPolicy, "run %s of %s is %s", p.runID, m.name, flaw)
	}
}

// checkOrder leaves out a member that joined after the run may have been decided, and what is not new to this one.
func (w *world) checkOrder(p *plan) {
	m := p.member
	for _, earlier := range w.members {
		if earlier.step < 0 || earlier.step >= m.step || !w.alive(earlier) ||
			earlier.createdAt > w.decidedAfter[p.runID] {
			continue
		}
		if !earlier.had[p.commit.modules[earlier.path]] && !m.had[p.commit] {
			w.violate(keepsOrder, "%s applies commit %.4s before %s", m.name, p.commit.id, earlier.name)
		}
		if secret := p.wanted.secret; earlier.usesSecret && m.usesSecret && !earlier.had[secret] && !m.had[secret] {
			w.violate(keepsOrder, "%s applies value %s before %s", m.name, secret, earlier.name)
		}
	}
}

func (w *world) checkDestroy(m *member) {
	if w.alive(m) || !m.destroys {
		w.violate(deletesAsAsked, "%s is destroyed, and nobody asked for that", m.name)
	}
	if w.rewired {
		return // The branch no longer says what a unit depended on when it was deleted.
	}
	for _, consumer := range w.members {
		if consumer.producer == m && consumer.destroys && consumer.touched && consumer.deployed != (deployment{}) &&
			!w.alive(consumer) && consumer.deletedAt < m.deletedAt && !w.isUnknownReader(consumer) {
			w.violate(deletesAsAsked, "%s is destroyed before its consumer %s", m.name, consumer.name)
		}
	}
}

// reached records that the infrastructure is all that a plan wanted.
func (m *member) reached(p *plan) {
	m.paths[p.path], m.edited = true, false
	if m.unmerged = nil; p.commit != nil && p.commit.head != "" {
		m.unmerged = p
	}
	if !p.destroy {
		m.had[p.commit], m.had[p.wanted.module], m.had[p.wanted.secret] = true, true, true
	}
}

// applyPartly leaves something to do, whichever way the next plan goes.
func (w *world) applyPartly(p *plan) {
	if p.member.drifted = true; w.chance(0.5) {
		p.member.deploy(p.wanted)
	}
}

func (w *world) engineKilled(process *task) {
	for _, m := range w.members {
		if m.engine.process == process {
			if p := m.engine.applying; p != nil {
				m.untracked = true
				w.applyPartly(p)
			}
			m.engine = engine{}
		}
	}
}

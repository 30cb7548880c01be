package simulation

import (
	"cmp"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// The invariants of Operations, Freezes and approvers, besides needsApproval and converges.
const (
	operatesOnce  = "an Operation is given one run"
	neverRetried  = "only a full run's failure is retried"
	countsNothing = "an Operation counts as no commit applied"
	keepsFreeze   = "no pod that starts in a freeze applies, unless it is let through"
	needsTwo      = "a Project's two approvers are two people"
)

// dayTwo is what the invariants above go by.
type dayTwo struct {
	needsTwo bool
	// frozenAt is the version of the API server at which the Freeze was made, or zero while there is none.
	frozenAt   int
	overridden map[string]bool
	runOf      map[types.UID]operationRun
}

type operationRun struct {
	workspace types.UID
	id        string
}

func newDayTwo(needsTwo bool) *dayTwo {
	return &dayTwo{needsTwo: needsTwo, overridden: map[string]bool{}, runOf: map[types.UID]operationRun{}}
}

var operationTypes = []api.OperationType{
	api.OperationReplace, api.OperationTarget, api.OperationRefresh, api.OperationImport, api.OperationMove,
	api.OperationRemove, api.OperationPush, api.OperationRollback,
}

// simulateOperations is simulate for people who also ask for Operations and freeze.
func simulateOperations(seed uint64, removed sabotage, tracing bool) *world {
	w := newWorld(seed, tracing)
	defer w.close()
	w.sabotage = removed
	w.dayTwo = newDayTwo(w.chance(0.4))
	for _, kind := range []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"} {
		w.create(&metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{APIVersion: "admissionregistration.k8s.io/v1", Kind: kind},
			ObjectMeta: metav1.ObjectMeta{Name: "magos-approval"},
		})
	}
	w.install(w.randomFleet())
	w.runFor(w.upTo(2 * time.Minute))
	w.amidFaults(func() {
		w.work((*world).operate, (*world).operate, pick(&w.scheduler, (*world).withdraw, (*world).toggleFreeze),
			pick(&w.scheduler, (*world).override, (*world).toggleFreeze, (*world).rejectOpenRun))
	})
	if w.dayTwo.frozenAt > 0 {
		w.toggleFreeze(nil)
	}
	w.mend()
	w.settle()
	return w
}

func (w *world) operate(m *member) {
	w.create(&api.Operation{
		ObjectMeta: named(w.fresh("op-")),
		Spec:       api.OperationSpec{Workspace: m.name, Type: pick(&w.scheduler, operationTypes...)},
	})
}

func (w *world) withdraw(*member) {
	if all := w.api.All("Operation"); len(all) > 0 {
		w.must(w.api.Delete(w.ctx, pick(&w.scheduler, all...)))
	}
}

func (w *world) toggleFreeze(*member) {
	freeze := &api.Freeze{ObjectMeta: named("freeze"), Spec: api.FreezeSpec{Reason: "incident"}}
	if w.dayTwo.frozenAt = 0; w.api.Delete(w.ctx, freeze) != nil {
		w.create(freeze)
		w.dayTwo.frozenAt = w.api.Version()
	}
}

func (w *world) override(m *member) {
	if ws := w.workspace(m.name); ws != nil {
		w.dayTwo.overridden[ws.Status.CurrentRunID] = true
		w.sign(m, api.AnnotationOverrideFreeze, ws.Status.CurrentRunID, "lead")
	}
}

func (w *world) sign(m *member, key, value, name string) {
	w.edit(m, func(ws *api.Workspace) {
		metav1.SetMetaDataAnnotation(&ws.ObjectMeta, key, value)
		ws.Annotations[api.SignedBy(key)] = value + "/" + name
	})
}

// approveByName has one of two people approve, perhaps again.
func (w *world) approveByName(m *member, runID string) {
	name := pick(&w.scheduler, "one", "two")
	for _, p := range w.plans {
		if p.runID == runID && !slices.Contains(p.approvers, name) {
			p.approvers = append(p.approvers, name)
		}
	}
	w.sign(m, api.AnnotationApproved, runID, name)
}

// planOperation plans one that leaves the infrastructure as it is, but for something that a full plan would find.
func (r *runner) planOperation(p *plan) error {
	p.operation, p.wanted = r.run.Spec.Operation.Type(), r.member.deployed
	p.wanted.module.flaw = sound
	r.run.Status.Commit, r.run.Status.Summary = p.commit.id, &api.PlanSummary{HasChanges: true, Update: 1}
	if err := r.runEngine(nil); err != nil || r.chance(r.faults.refuse*5) {
		return cmp.Or(err, errors.New("there is no such address"))
	}
	return r.save(p)
}

func (r *runner) applyOperation(p *plan) error {
	m := r.member
	p.wanted, m.edited = m.deployed, m.edited || p.operation.EditsState()
	err := r.runEngine(p)
	if m.drifted = m.deployed != (deployment{}); err != nil || r.chance(r.faults.kill) {
		return cmp.Or(err, errors.New("the apply failed"))
	}
	if p.operation.EditsState() {
		return nil
	}
	return r.publishOutputs()
}

// checkDayTwo is for a plan that is about to apply, in a pod that started at this version of the API server.
func (w *world) checkDayTwo(p *plan, started int) {
	switch rules := w.dayTwo; {
	case rules == nil:
	case rules.frozenAt > 0 && rules.frozenAt <= started && !rules.overridden[p.runID]:
		w.violate(keepsFreeze, "run %s of %s applies", p.runID, p.member.name)
	case rules.needsTwo && !w.projectWasDeleted && len(p.approvers) < 2:
		w.violate(needsTwo, "run %s of %s has only %v", p.runID, p.member.name, p.approvers)
	}
}

func (w *world) witnessOperations(old, ws *api.Workspace) {
	m, before, after := w.memberNamed(ws.Name), old.Status.Run, ws.Status.Run
	started := old.Status.CurrentRunID != ws.Status.CurrentRunID
	switch {
	case w.dayTwo == nil || after == nil:
	case started && after.Operation != nil:
		// A Workspace may be deleted before its run has a Job, and the next of that name then takes the Operation.
		earlier, wasTaken := w.dayTwo.runOf[after.Operation.UID]
		hasPlanned := slices.ContainsFunc(w.plans, func(p *plan) bool { return p.runID == earlier.id })
		if wasTaken && (earlier.workspace == ws.UID || hasPlanned) {
			w.violate(operatesOnce, "%s had run %s already", after.Operation.Name, earlier.id)
		}
		w.dayTwo.runOf[after.Operation.UID] = operationRun{ws.UID, ws.Status.CurrentRunID}
	case started && ws.Status.CurrentRunTrigger == api.TriggerRetry && !m.fullRunFailed:
		w.violate(neverRetried, "run %s of %s is a retry", ws.Status.CurrentRunID, m.name)
	case after.Operation != nil && (old.Status.ObservedRevision != ws.Status.ObservedRevision ||
		cmp.Or(ws.Status.LastSuccess, &api.Success{}).RunID == ws.Status.CurrentRunID):
		w.violate(countsNothing, "run %s of %s does", ws.Status.CurrentRunID, m.name)
	case after.Operation == nil && before.Open() && !after.Open() && after.Result() != api.ResultDiscarded:
		m.fullRunFailed = after.Result() == api.ResultFailed || (m.fullRunFailed && !after.Result().Succeeded())
	}
}

func (w *world) unfinishedOperation() string {
	for _, obj := range w.api.All("Operation") {
		if obj.(*api.Operation).Status.Result == "" {
			return "Operation " + obj.GetName() + " has no result"
		}
	}
	return ""
}

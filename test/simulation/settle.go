package simulation

import (
	"cmp"
	"fmt"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

const (
	settleLimit = time.Hour
	attendEvery = 20 * time.Second
)

// settle waits until the infrastructure is as people asked, the statuses say so, and the pings cause no write.
func (w *world) settle() {
	for end := w.elapsed + settleLimit; w.violation == nil; {
		w.attend()
		w.tellMovesApart()
		w.runFor(attendEvery)
		problem := cmp.Or(w.setDivergence(), w.divergence(), w.misreport(), w.undelivered(), w.misinformation(),
			w.unfinishedOperation(), w.stillHeld())
		if problem == "" && w.busy+w.inFlight+len(w.pods) == 0 && w.pingsWriteNothing() {
			if problem = w.leftover(); problem == "" {
				break
			}
		}
		if w.elapsed > end && problem != "" {
			w.violate(converges, "%s", problem)
		} else if w.elapsed > end {
			w.violate(goesQuiet, "the functions or the runners are still at work")
		}
	}
	w.checkTelling()
	// Whatever was only postponed falls due now.
	w.elapsed, w.timers = w.elapsed+24*time.Hour, nil
	if !w.pingsWriteNothing() {
		w.violate(goesQuiet, "a ping caused a write a day later")
	}
}

func (w *world) pingsWriteNothing() bool {
	before := w.writes
	for _, ping := range routes.Pings {
		w.ping(ping)
	}
	w.runFor(0)
	return w.writes == before
}

func (w *world) wanted(m *member) deployment {
	wanted := deployment{module: w.git.head.modules[m.path], size: m.size}
	if m.usesSecret {
		wanted.secret = w.secret
	}
	if m.producer != nil {
		wanted.input = m.producer.deployed.output()
	}
	return wanted
}

// divergence compares the infrastructure with what people asked for. Only a drift check would mend drift.
func (w *world) divergence() string {
	for _, m := range w.members {
		if w.workspace(m.name) == nil {
			continue
		}
		if !w.alive(m) {
			return m.name + " has not gone"
		}
		if wanted := w.wanted(m); m.deployed != wanted {
			return fmt.Sprintf("%s has %+v, and should have %+v", m.name, m.deployed, wanted)
		}
	}
	return ""
}

// misreport finds a status that has not caught up.
func (w *world) misreport() string {
	for _, obj := range w.api.All("Workspace") {
		ws := obj.(*api.Workspace)
		if ws.Status.Phase != api.PhaseApplied || ws.Status.ObservedGeneration != ws.Generation {
			return fmt.Sprintf("%s is %s: %s", ws.Name, ws.Status.Phase, ws.Status.Message)
		}
	}
	return ""
}

// leftover finds what should have been tidied, once nothing more is written.
func (w *world) leftover() string {
	for _, obj := range w.api.All("Workspace") {
		ws := obj.(*api.Workspace)
		if pending := cmp.Or(ws.Annotations[api.AnnotationDetectedRevision],
			ws.Annotations[api.AnnotationReconcileRequest], ws.Labels[api.LabelQueued]); pending != "" {
			return fmt.Sprintf("%s still waits with %s", ws.Name, pending)
		}
	}
	for _, obj := range w.api.All("Rollout") {
		if status := obj.(*api.Rollout).Status; status.Reason != api.ReasonRolloutCompleted {
			return "the Rollout says: " + status.Message
		}
	}
	for _, source := range w.api.Peek("VariableSet", namespace, secretName).(*api.VariableSet).Status.Sources {
		if source.PendingCount > 0 {
			return fmt.Sprintf("the VariableSet waits for %v", source.Pending)
		}
	}
	for _, obj := range w.api.All("Run") {
		run := obj.(*api.Run)
		if run.Status.Result == "" {
			return "Run " + run.Name + " has no result"
		}
		// Two slow replicas can leave an empty copy of a Run behind: one writes it again, and the other records it.
		if ws := w.workspace(run.Spec.Workspace); run.Status.Summary != nil && run.Spec.Preview == nil &&
			(ws == nil || ws.UID != run.Spec.OwnerUID) {
			return "Run " + run.Name + " outlives its Workspace"
		}
	}
	for _, secret := range w.api.All("Secret") {
		if secret.GetLabels()[artifact.LabelKind] != "" && w.isRecorded(secret.GetName()) {
			return "the saved plan " + secret.GetName() + " outlives its run"
		}
	}
	if ledger, err := (&runnerslots.Pool{Client: w.api, Namespace: systemNamespace}).Read(w.ctx); err != nil ||
		len(ledger.Holders) > 0 {
		return fmt.Sprintf("runner slots are still taken: %+v %v", ledger, err)
	}
	return w.stateLeftover()
}

// isRecorded is false for a plan whose runner was killed before it could report. That one goes with its Run.
func (w *world) isRecorded(chunk string) bool {
	for _, obj := range w.api.All("Run") {
		if saved := obj.(*api.Run).Status.SavedPlan; saved != nil && artifact.ChunkName(saved, 0) == chunk {
			return true
		}
	}
	return false
}

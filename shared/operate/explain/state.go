package explain

import (
	"slices"

	"knative.dev/pkg/apis"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// State sorts objects by what they ask of a person.
type State string

// States.
const (
	Failed    State = "failed"
	Approval  State = "approval"
	Running   State = "running"
	Waiting   State = "waiting"
	Removed   State = "removed"
	Drifted   State = "drifted"
	Suspended State = "suspended"
	Ready     State = "ready"
)

// States lists every state, the most urgent first.
var States = []State{Failed, Approval, Running, Waiting, Removed, Drifted, Suspended, Ready}

// Urgency is lower for a state that needs a person sooner.
func (s State) Urgency() int { return slices.Index(States, s) }

// Label names the state for people.
func (s State) Label() string {
	return map[State]string{
		Failed: "Failed", Approval: "Needs approval", Running: "Running", Waiting: "Waiting", Drifted: "Drifted",
		Removed: "Removed", Suspended: "Suspended", Ready: "Up to date",
	}[s]
}

var stuckPodReasons = []string{
	api.ReasonImagePullFailed, api.ReasonPodConfigMissing, api.ReasonPodUnschedulable, api.ReasonPodRejected,
}

// StateOf classifies a Workspace. A pod that cannot start counts as a failure, since it seldom recovers unaided.
func StateOf(ws *api.Workspace) State {
	switch status, state := &ws.Status, StateOfSummary(&ws.Status.Summary); {
	case status.AwaitingApproval != nil:
		return Approval
	case state == Failed || slices.Contains(stuckPodReasons, status.Reason):
		return Failed
	case status.Run.HasJob():
		return Running
	case ws.DeletionTimestamp != nil && !ws.Spec.Suspend:
		return Waiting
	case ws.IsRemoved() && ws.DeletionTimestamp == nil:
		return Removed
	case ws.Spec.Suspend:
		return Suspended
	case status.Reason == api.ReasonDriftObserved:
		return Drifted
	default:
		return state
	}
}

// StatesOf is StateOf, and then Drifted and Suspended where something more urgent hides those.
func StatesOf(ws *api.Workspace) []State {
	states := []State{StateOf(ws)}
	waiting := ws.Status.AwaitingApproval
	hasDrifted := ws.Status.Outbox.Drifting || waiting != nil && waiting.Summary.Drifted > 0
	if hasDrifted && !slices.Contains([]State{Drifted, Running, Ready}, states[0]) {
		states = append(states, Drifted)
	}
	if ws.IsRemoved() && states[0] != Removed {
		states = append(states, Removed)
	}
	if ws.Spec.Suspend && states[0] != Suspended {
		states = append(states, Suspended)
	}
	return states
}

// IsRequested reports that someone has asked for a run, and none has answered yet.
func IsRequested(ws *api.Workspace) bool {
	request := ws.Annotations[api.AnnotationReconcileRequest]
	return request != "" && request != ws.Status.Run.GetRequests().Reconcile
}

// StateOfSummary classifies any object by its Ready condition.
func StateOfSummary(summary *api.Summary) State {
	switch ready := summary.GetCondition(apis.ConditionReady); {
	case ready.IsTrue():
		return Ready
	case ready.IsFalse():
		return Failed
	default:
		return Waiting
	}
}

// Progress is how far one run has come, or how it ended.
type Progress struct {
	State State
	Label string
	// Outcome is nil while the run is open.
	Outcome *api.Outcome
}

// ProgressOf describes a run. The Workspace's record counts for more than the Run, which is written after it.
func ProgressOf(ws *api.Workspace, run *api.Run) Progress {
	outcome := &run.Status.Outcome
	if latest := ws.Status.Run; latest != nil && run.Spec.ID == ws.Status.CurrentRunID {
		switch state := StateOf(ws); {
		case latest.Outcome != nil:
			outcome = latest.Outcome
		case state == Running:
			return Progress{State: Running, Label: string(latest.Stage)}
		case state == Approval:
			return Progress{State: Approval, Label: Approval.Label()}
		case state == Failed:
			return Progress{State: Failed, Label: "Stuck"}
		default:
			return Progress{State: Waiting, Label: "Waiting to apply"}
		}
	}
	progress := Progress{State: Waiting, Label: string(outcome.Result), Outcome: outcome}
	switch outcome.Result {
	case api.ResultApplied:
		progress.State = Ready
	case api.ResultNoChanges:
		progress.State, progress.Label = Ready, "No changes"
	case api.ResultObserved:
		progress.State = Drifted
	case api.ResultFailed, api.ResultDenied:
		progress.State = Failed
	case "":
		progress.Label, progress.Outcome = "Starting", nil
	}
	return progress
}

// HasBegunToApply reports that a runner has reserved the apply. The Run may be nil.
func HasBegunToApply(run *api.Run) bool {
	return run != nil && run.Status.Apply != nil && run.Status.Apply.Pod != ""
}

// MayBeRejected reports that this is the latest run, and that it may yet apply but has not begun to.
func MayBeRejected(ws *api.Workspace, run *api.Run) bool {
	return ws.Status.Run.Open() && ws.Status.CurrentRunID == run.Spec.ID && !HasBegunToApply(run)
}

package explain

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/pkg/apis"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Two waits that the gauges tell from the rest, since each has a remedy of its own.
const (
	Frozen State = "frozen"
	Queued State = "queued"
)

// Waits are the states whose age the gauges give.
var Waits = []State{Approval, Waiting, Frozen, Queued}

// Signals are the states in which the gauges count a Workspace, each of Waits with the time at which it began.
// A failure or drift lasts through the run that follows it, or each retry would end an alert.
func Signals(ws *api.Workspace) map[State]time.Time {
	status, signals := &ws.Status, map[State]time.Time{}
	shown := ws.CreationTimestamp.Time
	if ready := status.GetCondition(apis.ConditionReady); ready != nil {
		shown = ready.LastTransitionTime.Inner.Time
	}
	for _, state := range StatesOf(ws) {
		signals[state] = shown
	}
	if _, runs := signals[Running]; runs {
		if status.LastFullRun.GetRun().Result().IsFailure() {
			signals[Failed] = shown
		}
		if status.Outbox.Drifting || status.LastFullRun.GetRun().Result() == api.ResultObserved {
			signals[Drifted] = shown
		}
	}
	if status.AwaitingApproval != nil {
		signals[Approval] = status.AwaitingApproval.Since.Time
	}
	if status.Frozen != nil {
		signals[Frozen] = shown
		delete(signals, Waiting)
	}
	if ws.Labels[api.LabelQueued] != "" && !status.Run.HasJob() {
		signals[Queued] = shown
		// A drift check or a retry waits with the last result on show.
		if due := RoutineDue(ws); status.Reason != api.ReasonQueued && due != nil {
			signals[Queued] = due.Time
		}
		delete(signals, Waiting)
	}
	return signals
}

// RoutineDue is when a Workspace that shows how its last run ended is next retried or checked for drift, or nil.
func RoutineDue(ws *api.Workspace) *metav1.Time {
	run := ws.Status.StandingRun()
	switch {
	case ws.Spec.Suspend || ws.Status.Run.Open() || run.Result() == "" || ws.Status.Reason != run.Outcome.Reason:
		return nil
	case run.Result() == api.ResultFailed:
		return run.RetryTime
	case slices.Contains([]State{Ready, Drifted}, StateOf(ws)):
		return ws.Status.NextReconcileTime
	default:
		return nil
	}
}

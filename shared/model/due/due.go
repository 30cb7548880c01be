// Package due sorts Workspaces by when the tick must next read them. The API server can select on a field's value
// only, so status.due names a minute.
package due

import (
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const (
	// EachTick is also what a new Workspace has.
	EachTick = ""
	// Never leaves a Workspace to its events, and to the sweep.
	Never = "never"
	// shortWait is not worth being rounded up to a minute.
	shortWait = 2 * time.Minute
)

// Key is the value of status.due for a Workspace with this status.
func Key(ws *api.Workspace, status *api.WorkspaceStatus, now time.Time) string {
	if awaitsDecision(ws, status) {
		return Never
	}
	if !rests(ws, status) {
		return EachTick
	}
	next := status.NextReconcileTime
	if run := status.StandingRun(); run.Result() == api.ResultFailed {
		next = run.RetryTime
	}
	switch {
	case next == nil || ws.Spec.Suspend:
		return Never
	case !next.After(now) || status.LastReconcileTime == nil || next.Sub(status.LastReconcileTime.Time) <= shortWait:
		return EachTick
	default:
		return minute(next.Add(time.Minute - time.Nanosecond))
	}
}

// awaitsDecision reports a Workspace whose root was removed, and which only a person or a commit can move.
func awaitsDecision(ws *api.Workspace, status *api.WorkspaceStatus) bool {
	_, polls := ws.Annotations[api.AnnotationGitPollInterval]
	awaitsRetry := status.Run.Result() == api.ResultFailed && status.CurrentRunTrigger != api.TriggerRestore &&
		!ws.IsRendered()
	return status.Reason == api.ReasonRemoved && !status.Outbox.Pending() && status.NextOperation == "" &&
		!awaitsRetry && !polls && ws.DeletionTimestamp == nil
}

// rests reports a Workspace that shows how its last run ended, and waits for nothing but the clock.
func rests(ws *api.Workspace, status *api.WorkspaceStatus) bool {
	_, polls := ws.Annotations[api.AnnotationGitPollInterval]
	run := status.StandingRun()
	return run != nil && run.Outcome != nil && !status.Run.Open() && run.Result() != api.ResultDiscarded &&
		(status.Reason == run.Outcome.Reason || status.Reason == api.ReasonSuspended) &&
		!status.Outbox.Pending() && status.NextOperation == "" && len(status.MissingSources) == 0 &&
		!polls && ws.DeletionTimestamp == nil
}

// Selectors pick what a tick must read. They reach one period back, in case a minute fell between two ticks.
func Selectors(now time.Time, period time.Duration) []string {
	selectors := []string{"status.due=" + EachTick}
	for at := now.Add(-min(period, 10*time.Minute)).Truncate(time.Minute); !at.After(now); at = at.Add(time.Minute) {
		selectors = append(selectors, "status.due="+minute(at))
	}
	return selectors
}

func minute(at time.Time) string { return at.UTC().Format("2006-01-02T15:04Z") }

package advance

import (
	"fmt"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// nextOperation is the Operation whose turn it is when no run is open. A request for a run goes first.
func (s situation) nextOperation() *api.TakenOperation {
	if s.operations == nil || s.requests().Any() {
		return nil
	}
	return s.operations.next
}

// isAsked reports that a person has asked for a run.
func (s situation) isAsked() bool { return s.requests().Any() || s.nextOperation() != nil }

// endedOperation is the latest run, if that was an Operation's and has ended.
func (s situation) endedOperation() *api.RunProgress {
	if run := s.current.Run; run.Work() == api.RunOperation && !run.Open() {
		return run
	}
	return nil
}

// takeOperation makes next an Operation's run.
func (d *decider) takeOperation(next *api.RunProgress) {
	next.Kind = api.RunOperation
	next.Operation = d.nextOperation().DeepCopy()
	next.Operation.Spec = *next.Operation.Spec.WithoutSecrets()
}

// describeOperation takes the runner's words, since only it knows what is secret.
func (d *decider) describeOperation() {
	if operation := d.status.Run.Operation; operation != nil {
		operation.Description = cut(d.run.Status.Operation, maxFieldRunes)
	}
}

// keepOperationsResult takes from a successful Operation only what is true of the state now.
func (d *decider) keepOperationsResult(result api.Result) {
	kind := d.status.Run.Operation.Type()
	if full := d.status.LastFullRun; full != nil && kind.EditsState() && result == api.ResultApplied {
		full.EditedSince = true
	}
	switch {
	case kind.ReplacesState() && d.status.Recovery.Hold != nil && result == api.ResultApplied:
		d.status.Recovery.Hold, d.status.State = nil, d.run.Status.State.DeepCopy()
	case !kind.EditsState() && result == api.ResultApplied:
		// An output that a partial plan did not reach is missing from the state, as a null one is.
		d.status.Outputs = slices.DeleteFunc(d.stamped(d.run.Status.DeepCopy().Outputs), func(output api.Output) bool {
			return output.Null && !slices.Contains(d.ws.Status.Outputs, output)
		})
	}
}

// noteOperationsApply follows an Operation's apply that may have begun, however it ended.
func (d *decider) noteOperationsApply() {
	progress, success := d.status.Run, d.status.LastSuccess
	switch {
	case progress.Operation.Type().EditsState():
		d.status.Recovery.Raise(api.Doubt{Reason: api.ReasonStateEdited, RunID: d.status.CurrentRunID})
	case success == nil:
		d.status.Recovery.PartialRunID = d.status.CurrentRunID
	case success.Commit != progress.Commit && success.CheckedCommit != progress.Commit:
		success.Watch = nil // A commit that goes back to the applied files now has something to undo.
	}
}

// operationLeftTrouble reports a failure that is the Workspace's too, and not only a request that came to nothing.
func (s situation) operationLeftTrouble() bool {
	recovery := s.current.Recovery
	return s.endedOperation().Result() == api.ResultFailed &&
		(s.current.LastApplyRunID == s.current.CurrentRunID || recovery.Hold != nil || recovery.Lock != nil)
}

// operationWarning tells of an Operation that came to nothing, while the status shows the last full run.
func (s situation) operationWarning() string {
	run := s.endedOperation()
	endedAsAsked := run.Result().Succeeded() || run.Result() == api.ResultRejected
	if run.GetOperation() == nil || endedAsAsked || s.operationLeftTrouble() {
		return ""
	}
	return fmt.Sprintf("Operation %s was not carried out: %s", run.Operation.Name, cut(run.Outcome.Message, 1000))
}

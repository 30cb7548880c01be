package advance

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/changelist"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/resemblance"
)

var (
	// abandonedStates are the doubts that an earlier state may track what an empty one does not.
	abandonedStates = []string{api.ReasonOwnerlessState, api.ReasonStateKept, api.ReasonStateLost}
	// firstBuilds are all the doubts about building in a state that began empty. An import does not settle them, since
	// it may leave other resources out. An approved build does, and so does a move to a state that has resources.
	firstBuilds = append([]string{api.ReasonPossibleRename, api.ReasonOnlyObserved}, abandonedStates...)
)

// noteObservation is for the end of a run, even one that failed before it found its state.
func (d *decider) noteObservation() {
	switch {
	case d.run == nil || !d.run.Spec.OnlyObserves() || d.status.Run.Operation != nil:
	case d.status.State.TracksResources(), d.run.Status.Summary != nil && !d.run.Status.Summary.HasChanges:
		d.status.Recovery.Settle(api.ReasonOnlyObserved)
	default:
		d.status.Recovery.Raise(api.Doubt{Reason: api.ReasonOnlyObserved})
	}
}

// doubtRename keeps the word of the set or the claim, which a replace of the Workspace would drop.
func (d *decider) doubtRename(found *api.StateInfo) {
	name, key, renamed := strings.Cut(d.annotation(api.AnnotationRenamedFrom), "/")
	if found.Resources == 0 && d.status.AppliedSource == "" && (renamed || d.plansUnreadRoot()) {
		d.status.Recovery.Raise(api.Doubt{Reason: api.ReasonPossibleRename, Workspace: name, StateKey: key})
	}
}

// plansUnreadRoot reports a member whose folder was given another root before its set could judge that move. A unit's
// resources are those of its source, which the set does not read.
func (d *decider) plansUnreadRoot() bool {
	if d.status.Run.Work() != api.RunReconcile || d.ws.Spec.Terraform.Terragrunt != nil {
		return false
	}
	var addresses []string
	changes, _ := changelist.Unpack(d.run.Status.Planned())
	for _, change := range changes {
		_, address, _ := changelist.Split(change)
		addresses = append(addresses, address)
	}
	return resemblance.Likeness(d.annotation(api.AnnotationSetLikeness)).HasNone(addresses)
}

// doubtDriftThatRemoves outlasts the check's own plan. Otherwise any other run would apply what it was held for.
func (d *decider) doubtDriftThatRemoves() {
	if d.onlyChecksDrift() && d.planRemoves() && !d.checksMayRemove() {
		d.status.Recovery.Raise(api.Doubt{Reason: api.ReasonDriftRemoves, RunID: d.status.CurrentRunID})
	}
}

// onlyChecksDrift is false for a check that came upon a new commit before any webhook told of it.
func (s situation) onlyChecksDrift() bool {
	run, success, found := s.current.Run, s.current.LastSuccess, &s.run.Status
	if !routine(s.current.CurrentRunTrigger) || success == nil || !success.Inputs.Same(run.Inputs) {
		return false
	}
	return success.Watch.SameAs(found.Watch) || success.Covers(run.Commit)
}

func (s situation) checksMayRemove() bool {
	return s.sync() != nil && s.sync().Policy == api.PolicyFullControl
}

// acceptState ends a hold, and takes whatever state the next run finds.
func (d *decider) acceptState() {
	hold, success := d.status.Recovery.Hold, d.status.LastSuccess
	doubt := api.Doubt{Reason: api.ReasonInterrupted, RunID: hold.RunID}
	nothingAppliedSince := success != nil &&
		names.RunNumber(d.status.LastApplyRunID) <= names.RunNumber(success.RunID)
	if nothingAppliedSince {
		doubt.SettledBy = stateowner.PlanBasis(success.Inputs, success.Watch, success.Tree)
	}
	d.status.Recovery.Raise(doubt)
	d.status.Recovery.Interrupted = &api.Interruption{RunID: hold.RunID}
	d.status.Recovery.Hold, d.status.State = nil, nil
}

// noteApply follows an apply that may have begun, however it ended.
func (d *decider) noteApply() {
	run := d.status.Run
	if run.Work() == api.RunReconcile && run.Approval != nil {
		d.status.Recovery.Settle(firstBuilds...) // A retry need not ask again what a person has answered.
	}
	if run.Work() != api.RunDestroy && !run.Operation.Type().EditsState() {
		d.status.AppliedSource = cmp.Or(d.status.AppliedSource, d.plannedSource())
	}
	if run.Operation != nil {
		d.noteOperationsApply()
	}
}

// doubtsAfter are those that outlast a full run's success, which is none if a person approved it. An empty plan shows
// only that the state tracks what these files and inputs declare, and others may come back.
func (s situation) doubtsAfter(result api.Result) (remaining []api.Doubt) {
	if result == api.ResultApplied && s.current.Run.Approval != nil {
		return nil
	}
	basis := stateowner.PlanBasis(s.current.Run.Inputs, s.run.Status.Watch, s.run.Status.Tree)
	for _, doubt := range s.current.Recovery.Doubts {
		switch {
		case doubt.Reason == api.ReasonRestored,
			doubt.Reason == api.ReasonInterrupted && doubt.SettledBy != basis,
			slices.Contains(firstBuilds, doubt.Reason) && !s.current.State.TracksResources():
			remaining = append(remaining, doubt)
		}
	}
	return remaining
}

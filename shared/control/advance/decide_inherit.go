package advance

import (
	"cmp"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
)

// At the end of each plan, the status takes over what the state's record knows and it does not. That is how a
// Workspace that was deleted, replaced or renamed meets the holds of the one before it.

// inheritDoubts comes before the plan is judged.
func (d *decider) inheritDoubts(found *api.StateInfo) {
	recovery, record := &d.status.Recovery, d.trustedRecord(found)
	if note := d.ownership.note; note != nil {
		recovery.Inherit(d.doubtsOf(note)...)
	}
	if found.Resources > 0 && d.status.State.GetPlace() != found.Place {
		recovery.Settle(firstBuilds...) // Those were about another state.
	} else if d.ownership.note != nil && found.Resources > 0 {
		recovery.Settle(api.ReasonOnlyObserved)
	}
	if record != nil {
		recovery.Inherit(d.doubtsOf(record)...)
		d.inheritSource(record)
	}
	d.doubtRename(found)
	if d.plansFromNothing(d.ownership.record) { // The earlier states have been looked for afresh.
		if recovery.Settle(abandonedStates...); d.ownership.abandoned != nil {
			recovery.Raise(*d.ownership.abandoned)
		}
	}
	if restored := recovery.Doubt(api.ReasonRestored); restored != nil {
		restored.Kept = d.ownership.hasNewerCopy
	}
}

func (f *facts) trustedRecord(found *api.StateInfo) *stateowner.Record {
	if record := f.ownership.record; record != nil && record.CanBeTrue(f.ws.Namespace, found) {
		return record
	}
	return nil
}

// doubtsOf names nothing of another namespace, whose readers may be others.
func (s situation) doubtsOf(record *stateowner.Record) (doubts []api.Doubt) {
	doubts = append(doubts, record.Doubts...)
	if record.Applying != nil && record.UID != s.ws.UID {
		doubts = append(doubts, *record.Applying)
	}
	for i, doubt := range doubts {
		if doubt.Workspace != "" && record.Namespace != s.ws.Namespace {
			doubts[i] = api.Doubt{Reason: api.ReasonOnlyObserved}
		}
	}
	return doubts
}

func (d *decider) inheritSource(record *stateowner.Record) {
	if record.Origin == "" || (d.status.AppliedSource != "" && d.status.State.GetPlace() == record.Place) {
		return
	}
	// A record may have only the origin, which for inline files changes with each edit.
	source := d.run.Spec.WorkspaceSpec.Source
	isFromElsewhere := source.Inline == nil && record.Origin != stateowner.Origin(record.Namespace, source)
	if record.UID != d.ws.UID && isFromElsewhere {
		d.status.AppliedSource = inputs.UnknownLocation
	}
	d.status.AppliedSource = cmp.Or(record.AppliedSource, d.status.AppliedSource)
}

// inheritHold ends the run if the record holds all runs, or knows of a newer state than the one that was found.
func (d *decider) inheritHold(found *api.StateInfo) (held bool) {
	record := d.trustedRecord(found)
	if d.status.Recovery.Hold != nil {
		return false // This run is its cure.
	}
	hold, cause := d.holdOf(cmp.Or(record, &stateowner.Record{}))
	if note := d.ownership.note; hold == nil && note != nil {
		hold, cause = d.holdOf(note)
	}
	// An empty state is asked about as one that was lost, and a restore has had the engine's own checks.
	isComparable := record != nil && found.Resources > 0 && !d.run.Status.Restored
	if hold == nil && isComparable {
		if difference := record.State().Unlike(found); difference != "" {
			hold = &api.Hold{RunID: d.status.CurrentRunID}
			cause = "The state is not the one that its last owner left: " + difference + "."
		}
	}
	if hold == nil {
		return false
	}
	d.status.Recovery.Hold, d.status.State = hold, found.DeepCopy()
	if record != nil {
		d.status.State = record.State()
	}
	switch {
	case hold.Rescued != nil:
		d.fail(api.ReasonStateRescued, cause)
	case d.status.Run.Operation.Type().ReplacesState():
		return false
	default:
		d.fail(api.ReasonStateChanged, cause+d.keptCopyAdvice())
	}
	return true
}

func (s situation) holdOf(record *stateowner.Record) (_ *api.Hold, cause string) {
	hold, answers := record.Hold, s.current.Run.Requests
	switch {
	case hold == nil || hold.RunID == answers.AcceptState || hold.RunID == answers.RestoreState:
		return nil, ""
	case hold.Rescued == nil:
		return hold.DeepCopy(), fmt.Sprintf("Run %s of its last owner expected another state.", hold.RunID)
	case record.Namespace != s.ws.Namespace:
		return &api.Hold{RunID: hold.RunID}, fmt.Sprintf("Run %s of its last owner could not save the state, "+
			"which was rescued in another namespace.", hold.RunID)
	default:
		return hold.DeepCopy(), fmt.Sprintf("Run %s of its last owner could not save the state, "+
			"which was rescued as %s.", hold.RunID, hold.Rescued.Name)
	}
}

func (s situation) keptCopyAdvice() string {
	if s.ownership == nil || !s.ownership.hasNewerCopy {
		return ""
	}
	return s.newerCopyAdvice()
}

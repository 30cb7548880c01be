package advance

import (
	"cmp"
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
)

// ownership is who has the state in question.
type ownership struct {
	// record is nil for a place that nobody has had.
	record *stateowner.Record
	// owner is the other Workspace that has the place.
	owner *api.Workspace
	// note is what was known of the state before its place was. It is read only when the place is new to the Workspace.
	note *stateowner.Record
	// abandoned is set for a plan from nothing, when an earlier state may track the same resources.
	abandoned *api.Doubt
	// hasNewerCopy is true when the install has kept a state that can replace the one that was found.
	hasNewerCopy bool
	// refusal is the API server's answer when it would not take the record.
	refusal string
}

// stateInQuestion is the state that a runner has just reported on, or that the last run found taken. It is nil for
// an observer, who may share.
func (f *facts) stateInQuestion() *api.StateInfo {
	progress := f.ws.Status.StandingRun()
	switch {
	case progress == nil:
		return nil
	case !progress.Open():
		return progress.Contested
	case !progress.HasJob() || f.report() == nil || f.report().Verdict == api.VerdictStateChanged:
		return nil
	case f.run.Status.State == nil || f.run.Status.State.Place == "" || f.run.Spec.OnlyObserves():
		return nil
	default:
		return f.run.Status.State
	}
}

// foundAnotherState reports a runner that stopped at a state which is not the expected one.
func (f *facts) foundAnotherState() bool {
	return f.ws.Status.Run.HasJob() && f.report() != nil && f.report().Verdict == api.VerdictStateChanged
}

// isNewOwner holds until the status has had the place, since the record is written before the status.
func (f *facts) isNewOwner(record *stateowner.Record) bool {
	return record == nil || record.UID != f.ws.UID || f.ws.Status.State.GetPlace() != record.Place
}

// plansFromNothing reports a plan in an empty state that would fill it, or that finds an earlier one gone.
func (f *facts) plansFromNothing(record *stateowner.Record) bool {
	progress, found := f.ws.Status.Run, &f.run.Status
	if progress.Stage != api.StagePlanning || found.State.Resources > 0 {
		return false
	}
	fills := found.SavedPlan != nil && found.Summary != nil &&
		(progress.Operation != nil || found.Summary.Create > 0)
	return fills || (record != nil && record.Resources > 0)
}

// takeState makes the Workspace the owner of the state that its runner found, or ends the run if another is.
func (d *decider) takeState() (taken bool) {
	state, progress := d.stateInQuestion(), d.status.Run
	if state == nil {
		return true
	}
	if owner := d.ownership.owner; owner != nil {
		if progress.Stage == api.StageApplying {
			return true // It has happened, and must be recorded.
		}
		progress.Contested = state.DeepCopy()
		d.end(api.ResultDiscarded, api.ReasonStateInUse, d.inUseMessage(state))
		return false
	}
	if progress.Stage == api.StagePlanning && d.ownership.refusal != "" {
		d.fail(api.ReasonPlanFailed, "The state's owner could not be recorded: "+d.ownership.refusal)
		return false
	}
	had, found := d.ownership.record, d.run.Status
	d.status.Projects = d.bindingProjects()
	wanted := d.recordOf(state)
	if d.ownership.refusal == "" {
		d.owns = wanted
	}
	runnerWroteIt := progress.Stage == api.StageApplying || found.Restored || state.EncryptedFor != ""
	mayHaveChanged := runnerWroteIt || d.isNewOwner(had) || had.Serial != state.Serial
	d.keepsState = state.Backend == api.BackendDefault && state.Lineage != "" && mayHaveChanged
	if progress.Stage == api.StageApplying {
		return true
	}
	progress.TakesOver = wanted.AppliedBy != "" && wanted.AppliedBy != wanted.Holder()
	if d.inheritDoubts(state); !d.inheritHold(state) {
		return true
	}
	if had != nil { // The plan counts for nothing, so it has not made the state its own.
		wanted.Origin, wanted.AppliedBy = had.Origin, had.AppliedBy
	}
	return false
}

// bindingProjects adds to the status's own those that bound the last owner of the state that a runner has found.
func (f *facts) bindingProjects() []string {
	if f.ownership == nil || f.ownership.owner != nil || !f.ws.Status.Run.HasJob() {
		return f.ws.Status.Projects
	}
	had := f.ownership.record
	followsANeighbour := had != nil && f.isNewOwner(had) && had.Namespace == f.ws.Namespace
	if !followsANeighbour || had.Projects == "" {
		return f.ws.Status.Projects
	}
	return union(f.ws.Status.Projects, strings.Split(had.Projects, ",")...)
}

func (s situation) plannedSource() string {
	if s.run == nil {
		return inputs.Location(s.ws.Spec.Source)
	}
	return inputs.Location(s.run.Spec.WorkspaceSpec.Source)
}

// recordOf says who has the place now. The rest of the record follows from the decided status.
func (s situation) recordOf(state *api.StateInfo) *stateowner.Record {
	spec, record := &s.run.Spec.WorkspaceSpec, *cmp.Or(s.ownership.record, &stateowner.Record{})
	record.Place, record.Backend, record.StateKey = state.Place, state.Backend, names.StateKey(s.ws.Name, spec)
	record.Namespace, record.Workspace, record.UID, record.Generation = s.ws.Namespace, s.ws.Name, s.ws.UID,
		s.ws.Generation
	record.Projects = strings.Join(s.current.Projects, ",")
	// What is known of the resources stands until a full run has made the state its own, so a second plan asks again.
	run, summary := s.current.Run, s.run.Status.Summary
	madeItsOwn := run.Operation == nil && (run.Stage == api.StageApplying || (summary != nil && !summary.HasChanges))
	if state.Resources > 0 && (madeItsOwn || record.Origin == "") {
		record.Origin, record.AppliedBy = stateowner.Origin(s.ws.Namespace, spec.Source), record.Holder()
	}
	return &record
}

// inUseMessage names no Workspace of another namespace, whose readers may be others.
func (s situation) inUseMessage(state *api.StateInfo) string {
	owner, record := s.ownership.owner, s.ownership.record
	who, cause := "Workspace "+owner.Name, "the same place in the "+state.Backend+" backend"
	if owner.Namespace != s.ws.Namespace {
		who = "A Workspace in another namespace"
		if record != nil {
			who += fmt.Sprintf(", which the Lease %s/%s names,", s.settings.SystemNamespace,
				stateowner.LeaseName(state.Place))
		}
	}
	remedy := "Give this one a backend location of its own"
	if state.Backend == api.BackendDefault {
		cause, remedy = "the same stateKey", "Give this one a stateKey of its own"
	}
	message := fmt.Sprintf("%s had this state first: both use %s, and would delete each other's resources. "+
		"%s, set policy: observe%s, or remove the other.", who, cause, remedy, s.ws.WhereToSet())
	if owner.Namespace == s.ws.Namespace && owner.IsRemoved() {
		message += " The other's root has been removed, so to take its state over, run: magos forget " + owner.Name
	} else if record == nil {
		message += " If the other has only a copy of the state, its next run shows that."
	}
	return message
}

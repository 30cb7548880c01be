package advance

import (
	"cmp"
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
)

// ownership is who has the state in question.
type ownership struct {
	// record is nil for a place that nobody has had.
	record *stateowner.Record
	// owner is the other Workspace that has the place.
	owner *api.Workspace
	// abandoned is set for a plan from nothing, when an earlier state may track the same resources.
	abandoned *api.AbandonedState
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

// plansFromNothing reports a plan that would create resources in an empty state.
func (f *facts) plansFromNothing() bool {
	progress := f.ws.Status.Run
	return progress.Stage == api.StagePlanning && f.run.Status.SavedPlan != nil && f.run.Status.State.Resources == 0 &&
		f.run.Status.Summary != nil && f.run.Status.Summary.Create > 0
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
	had := d.ownership.record
	// The record is written before the status, so it counts until the status has had the place.
	isNew := had != nil && (had.UID != d.ws.UID || cmp.Or(d.ws.Status.State, &api.StateInfo{}).Place != state.Place)
	if isNew && had.Namespace == d.ws.Namespace && had.Projects != "" {
		d.status.Projects = union(d.status.Projects, strings.Split(had.Projects, ",")...)
	}
	wanted, known := d.recordOf(state), d.ws.Status.State
	if progress.Stage == api.StagePlanning {
		if d.ownership.refusal != "" {
			d.fail(api.ReasonPlanFailed, "The state's owner could not be recorded: "+d.ownership.refusal)
			return false
		}
		progress.Abandoned = d.ownership.abandoned.DeepCopy()
		progress.TakesOver = wanted.AppliedBy != "" && wanted.AppliedBy != wanted.Holder()
	}
	if d.ownership.refusal == "" && (had == nil || *had != *wanted || known == nil || known.Place != state.Place) {
		d.owns = wanted
	}
	found := d.run.Status
	mayHaveChanged := progress.Stage == api.StageApplying || found.Restored || state.EncryptedFor != "" || d.owns != nil
	d.keepsState = state.Backend == api.BackendDefault && state.Lineage != "" && mayHaveChanged
	return true
}

func (s situation) recordOf(state *api.StateInfo) *stateowner.Record {
	spec, had := &s.run.Spec.WorkspaceSpec, s.ownership.record
	record := &stateowner.Record{
		Place: state.Place, Namespace: s.ws.Namespace, Workspace: s.ws.Name, UID: s.ws.UID, Generation: s.ws.Generation,
		StateKey: names.StateKey(s.ws.Name, spec), Backend: state.Backend, Lineage: state.Lineage,
		Projects: strings.Join(s.current.Projects, ","),
	}
	if had != nil {
		record.Version, record.Origin, record.AppliedBy = had.Version, had.Origin, had.AppliedBy
	}
	// What is known of the resources stands until a full run has made the state its own, so a second plan asks again.
	summary := s.run.Status.Summary
	switch applied := s.current.Run.Operation == nil &&
		(s.current.Run.Stage == api.StageApplying || (summary != nil && !summary.HasChanges)); {
	case state.Resources == 0 && applied:
		record.Origin, record.AppliedBy = "", ""
	case state.Resources > 0 && (applied || record.Origin == ""):
		record.Origin, record.AppliedBy = stateowner.Origin(s.ws.Namespace, spec.Source), record.Holder()
	}
	return record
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
		"%s, set policy: observe, or remove the other.", who, cause, remedy)
	if record == nil {
		message += " If the other has only a copy of the state, its next run shows that."
	}
	return message
}

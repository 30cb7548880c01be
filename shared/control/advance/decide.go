package advance

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/due"
)

const suspendedMessage = "Suspended. Set spec.suspend to false to resume."

// decision is what to do next. Unless it is a cancellation, status is the status to commit.
type decision struct {
	// cancel gives up on the Job through its Run, with this message, before any commit does.
	cancel *string
	status api.WorkspaceStatus
	// revision replaces the detected-revision annotation before the commit.
	revision string
	// owns is the record of the place that a runner has just reported, and keepsState asks for a copy of its state.
	// Both come before the commit.
	owns       *stateowner.Record
	keepsState bool
	// release ends the deletion.
	release bool
}

// decider builds one decision. It does no I/O and leaves the facts as they are.
type decider struct {
	situation
	decision
	// showsFault is true once a gate's fault is in the status.
	showsFault bool
}

// situation is the facts and the status as decided so far. Its methods only answer questions.
type situation struct {
	*facts
	current *api.WorkspaceStatus
}

func newDecider(f *facts) *decider {
	d := &decider{decision: decision{status: *f.ws.Status.DeepCopy()}}
	d.situation = situation{f, &d.status}
	return d
}

func decide(f *facts) decision {
	d := newDecider(f)
	d.status.Format = api.Format
	d.noteInherited()
	d.noteStateReads()
	d.noteFollowing()
	d.followSchedule()
	if f.operations != nil {
		d.status.NextOperation = f.operations.waiting
	}
	switch progress := d.status.Run; {
	case progress.IsProbing():
		d.duringProbe()
	case progress.HasJob():
		d.duringJob()
	case progress.Open():
		d.withSavedPlan()
	case f.deleting():
		d.whileDeleting()
	default:
		d.whileIdle()
	}
	d.noteRemoval()
	if !slices.Equal(d.status.Outputs, f.ws.Status.Outputs) {
		d.status.OutputsChangeTime = new(metav1.NewMicroTime(f.gatheredAt))
	}
	if f.deleting() {
		d.status.Phase = api.PhaseDeleting
	}
	d.tell()
	d.status.Warnings, d.status.Due = d.warnings(), due.Key(f.ws, &d.status, f.now)
	return d.decision
}

// pendingRequests are the one-shot annotations that no run has answered yet.
func pendingRequests(ws *api.Workspace, status *api.WorkspaceStatus) (pending api.Requests) {
	answered := new(status.Run.GetRequests()).ByAnnotation()
	for key, request := range pending.ByAnnotation() {
		if value := ws.Annotations[key]; value != *answered[key] {
			*request = value
		}
	}
	// The two answers to a hold count only for that hold, and only one of them does.
	hold := cmp.Or(status.Recovery.Hold, &api.Hold{})
	if hold.Rescued == nil || pending.RestoreState != hold.RunID {
		pending.RestoreState = ""
	}
	if pending.RestoreState != "" || pending.AcceptState != hold.RunID {
		pending.AcceptState = ""
	}
	return pending
}

func (s situation) requests() api.Requests { return pendingRequests(s.ws, s.current) }

// newRevision is a detected commit that the latest run has not tried.
func (s situation) newRevision() string {
	detected, last := s.detectedRevision(), s.current.StandingRun()
	tried := last != nil &&
		slices.Contains([]string{last.Commit, last.DetectedRevision, last.UnrelatedCommit}, detected)
	if newer := s.examinedCommit(); newer != nil {
		tried = newer.Effect == api.CommitUnrelated
	}
	followsCommits := !s.deleting() && s.ws.Spec.Source.RepoURL != "" && s.current.Follows == nil
	if !followsCommits || tried || s.revisionApplied(s.current, detected) {
		return ""
	}
	return detected
}

func (f *facts) revisionApplied(status *api.WorkspaceStatus, commit string) bool {
	return status.SuccessStands(f.ws.Spec.Policy) &&
		(commit == status.LastSuccess.Commit || commit == status.LastSuccess.CheckedCommit)
}

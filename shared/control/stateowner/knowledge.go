package stateowner

import (
	"cmp"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// PlanBasis is a hash of the inputs and the files from which a plan was made, or that of an empty plan that would
// prove the same. The files are the watched ones, or else the whole tree.
func PlanBasis(planned api.Inputs, watch *api.Watch, tree string) string {
	if watch != nil {
		tree = watch.Digest
	}
	return shorthash.Of(planned.Configuration, planned.Variables, planned.Dependencies, tree)
}

// CutOff is the doubt that the latest run's apply leaves if nobody learns how it ended.
func CutOff(status *api.WorkspaceStatus) api.Doubt {
	run := status.Run
	if run.Operation.Type().EditsState() {
		return api.Doubt{Reason: api.ReasonStateEdited, RunID: status.CurrentRunID}
	}
	return api.Doubt{
		Reason: api.ReasonInterrupted, RunID: status.CurrentRunID,
		SettledBy: PlanBasis(run.Inputs, run.Watch, run.Tree),
	}
}

// Learn returns the record with all that a Workspace's status knows of its state.
func (r Record) Learn(ws *api.Workspace, status *api.WorkspaceStatus) *Record {
	recovery := status.Recovery.DeepCopy()
	if r.IsNote() {
		// Nobody takes a note's doubts or its hold over before an owner's plan has found the place.
		if recovery.Inherit(r.Doubts...); ws.Status.Recovery.Hold == nil {
			recovery.Hold = cmp.Or(recovery.Hold, r.Hold)
		}
		if status.State.TracksResources() {
			recovery.Settle(api.ReasonOnlyObserved)
		}
	}
	// A restore writes to the record alone, and the status learns of it only with the next plan.
	restored := (&api.Recovery{Doubts: r.Doubts}).Doubt(api.ReasonRestored)
	if restored != nil && ws.Status.Recovery.Doubt(api.ReasonRestored) == nil {
		recovery.Inherit(*restored)
	}
	r.AppliedSource, r.Hold, r.Doubts, r.Applying = status.AppliedSource, recovery.Hold, recovery.Doubts, nil
	if status.Run != nil && status.Run.Stage == api.StageApplying {
		r.Applying = new(CutOff(status))
	}
	r.Member = MemberOf(ws)
	// While a lost state may come back, the empty one in its place is not the newest.
	isLost := recovery.Doubt(api.ReasonStateLost, api.ReasonStateKept) != nil
	if state := cmp.Or(status.State, &api.StateInfo{}); state.Resources > 0 || !isLost {
		r.Lineage, r.Serial, r.Resources = state.Lineage, state.Serial, state.Resources
	}
	mayBeUntracked := r.Applying != nil || r.Hold != nil || recovery.Doubt(api.ReasonInterrupted) != nil
	switch {
	case r.Resources == 0 && !isLost && !mayBeUntracked:
		r.Origin, r.AppliedBy = "", ""
	case r.Origin == "" && !ws.Spec.Policy.Observes():
		r.Origin, r.AppliedBy = Origin(ws.Namespace, ws.Spec.Source), r.Holder()
	}
	return &r
}

// NoteFor is an empty note for a Workspace's state key.
func NoteFor(ws *api.Workspace) *Record {
	key := names.StateKey(ws.Name, &ws.Spec)
	return &Record{
		Place: NotePlace(ws.Namespace, key), Namespace: ws.Namespace, Workspace: ws.Name, UID: ws.UID, StateKey: key,
	}
}

// RestoreMemory is how long after a restore every first build in its namespaces asks.
const RestoreMemory = 7 * 24 * time.Hour

// RestoreNote stands for all the states of a namespace that a backup may have lacked.
func RestoreNote(namespace string) *Record {
	return &Record{Place: NotePlace(namespace, ""), Namespace: namespace}
}

// MemberOf is empty for a Workspace that no set made.
func MemberOf(ws *api.Workspace) Member {
	member := Member{
		Set: ws.Labels[api.LabelWorkspaceSet], Root: ws.Annotations[api.AnnotationSetRoot],
		Likeness: ws.Annotations[api.AnnotationSetLikeness],
	}
	// A state is that of the root which last applied, whatever its folder holds now.
	former := ws.Annotations[api.AnnotationSetFormerLikeness]
	if likeness, isLastApplied := strings.CutPrefix(former, ws.Status.LastApplyRunID+"/"); isLastApplied {
		member.Likeness = likeness
	}
	return member
}

// ForgetRefusedMove is for a Workspace that is being deleted. A person who deletes a member before its move has been
// applied says that the new root is another, which must then not get this state.
func (r *Record) ForgetRefusedMove(ws *api.Workspace) {
	removedBySet := ws.Annotations[api.AnnotationClaimReleased] != "" || ws.IsRemoved()
	if moved := r.AppliedSource != "" && r.AppliedSource != inputs.Location(ws.Spec.Source); moved && !removedBySet {
		r.Member.Root = ""
	}
}

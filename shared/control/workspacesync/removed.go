package workspacesync

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
)

// mayHaveResources reports a Workspace that would leave infrastructure of its own behind. A record may know that of
// one that has yet to open its state. What it has only ever observed is somebody else's.
func mayHaveResources(workspace *api.Workspace, records []*stateowner.Record) bool {
	status := &workspace.Status
	if workspace.Spec.Policy.Observes() && status.LastApplyRunID == "" {
		return false
	}
	mayBeUntracked := status.Recovery.Hold != nil || status.Recovery.Doubt(api.ReasonInterrupted) != nil ||
		(status.Run != nil && status.Run.Stage == api.StageApplying)
	if status.State != nil || mayBeUntracked {
		return status.State.TracksResources() || mayBeUntracked
	}
	key := names.StateKey(workspace.Name, &workspace.Spec)
	return slices.ContainsFunc(records, func(record *stateowner.Record) bool {
		recovery := api.Recovery{Doubts: record.Doubts}
		return record.StateKey == key && (record.Origin != "" || recovery.Doubt(api.ReasonRestored) != nil)
	})
}

// markedRemoved retains, so that deleting the Workspace destroys nothing unless a person asks for that.
func (f facts) markedRemoved(workspace *api.Workspace) *api.Workspace {
	workspace = annotated(workspace, api.AnnotationClaimRemoved, f.commit)
	workspace.Spec.DeletionPolicy = api.DeletionRetain
	return workspace
}

// isAdopted reports a removed Workspace whose state key a person has given to a member that stays.
func (f facts) isAdopted(removed *api.Workspace) bool {
	key := names.StateKey(removed.Name, &removed.Spec)
	return slices.ContainsFunc(f.existing, func(other api.Workspace) bool {
		return f.owns(&other) && !isLeaving(&other) && !other.IsRemoved() &&
			names.StateKey(other.Name, &other.Spec) == key
	})
}

// recordOf lets a removed member be known again in the same way as one whose Workspace has gone.
func recordOf(removed *api.Workspace) *stateowner.Record {
	record := stateowner.NoteFor(removed)
	record.Member = stateowner.MemberOf(removed)
	record.Origin = stateowner.Origin(removed.Namespace, removed.Spec.Source)
	return record
}

// mayBeWantedElsewhere reports claims that the folder of another ClaimSource may have.
func (f facts) mayBeWantedElsewhere(d decision) bool {
	return f.kind == KindClaimSource && len(d.leaving)+len(d.removed) > 0
}

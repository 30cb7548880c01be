package advance

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// gatherOwnership never reads through a Memo: the holder must be read after the record that names it.
func (a *Advancer) gatherOwnership(ctx context.Context, f *facts) (err error) {
	state, found := f.stateInQuestion(), &ownership{}
	if f.ownership = found; state == nil {
		return a.gatherNewerCopy(ctx, f)
	}
	if found.record, err = a.owners.Find(ctx, state.Place); err != nil {
		return err
	}
	found.owner, err = a.owners.Owner(ctx, f.ws, state, found.record)
	if err != nil || found.owner != nil || f.ws.Status.Run.Stage != api.StagePlanning {
		return err
	}
	if f.isNewOwner(found.record) {
		if found.note, err = a.owners.Find(ctx, stateowner.NotePlace(f.ws.Namespace, f.plannedStateKey())); err != nil {
			return err
		}
	}
	if f.plansFromNothing(found.record) {
		if found.abandoned, err = a.findAbandoned(ctx, f); found.abandoned == nil && err == nil {
			found.abandoned, err = a.findRecentRestore(ctx, f)
		}
		return err
	}
	if f.mayBeBehind(found.record) || f.mayBeBehind(found.note) {
		return a.gatherNewerCopy(ctx, f)
	}
	return nil
}

func (f *facts) plannedStateKey() string { return names.StateKey(f.ws.Name, &f.run.Spec.WorkspaceSpec) }

// mayBeBehind reports a record that knows of a backup, or of a newer state than the one that was found.
func (f *facts) mayBeBehind(record *stateowner.Record) bool {
	if record == nil {
		return false
	}
	recovery := api.Recovery{Doubts: record.Doubts}
	return record.Hold != nil || recovery.Doubt(api.ReasonRestored) != nil ||
		record.State().Unlike(f.run.Status.State) != ""
}

func (a *Advancer) gatherNewerCopy(ctx context.Context, f *facts) (err error) {
	if state := f.run.Status.State; state != nil && state.Backend == api.BackendDefault {
		store := statestore.For(a.env.Client, f.ws.Namespace, f.plannedStateKey())
		f.ownership.hasNewerCopy, err = a.vault.CanRestore(ctx, store)
	}
	return err
}

// findAbandoned looks for an earlier state that may track what an empty one is about to get.
func (a *Advancer) findAbandoned(ctx context.Context, f *facts) (*api.Doubt, error) {
	client, namespace, own := a.env.Client, f.ws.Namespace, f.ownership.record
	if kept, err := a.vault.HoldsLost(ctx, statestore.For(client, namespace, f.plannedStateKey())); kept || err != nil {
		return &api.Doubt{Reason: api.ReasonStateKept, Kept: true}, err
	}
	if own != nil && own.Resources > 0 {
		return &api.Doubt{Reason: api.ReasonStateLost}, nil
	}
	records, err := a.owners.From(ctx, stateowner.Origin(namespace, f.run.Spec.WorkspaceSpec.Source))
	if err != nil || len(records) == 0 {
		return nil, err
	}
	var neighbours api.WorkspaceList
	if err := client.List(ctx, kube.Query{Namespace: namespace}, &neighbours); err != nil {
		return nil, err
	}
	for _, record := range records {
		isInUse := func(ws api.Workspace) bool { return record.IsUsedBy(&ws) }
		if record.Place == f.run.Status.State.Place || record.UID == f.ws.UID ||
			slices.ContainsFunc(neighbours.Items, isInUse) {
			continue
		}
		if abandoned, err := a.stillAbandoned(ctx, record); abandoned != nil || err != nil {
			return abandoned, err
		}
	}
	return nil, nil
}

// findRecentRestore is for a Workspace that git brings back after a restore. If it was added after the backup was made,
// nothing else knows that it had a state.
func (a *Advancer) findRecentRestore(ctx context.Context, f *facts) (*api.Doubt, error) {
	note, err := a.owners.Find(ctx, stateowner.RestoreNote(f.ws.Namespace).Place)
	if note == nil || f.now.Sub(note.Written) > stateowner.RestoreMemory {
		return nil, err
	}
	return &api.Doubt{Reason: api.ReasonRestored}, nil
}

// stillAbandoned is nil for a state that has been deleted.
func (a *Advancer) stillAbandoned(ctx context.Context, record *stateowner.Record) (_ *api.Doubt, err error) {
	abandoned := &api.Doubt{Reason: api.ReasonOwnerlessState, StateKey: record.StateKey, Workspace: record.Workspace}
	if record.Backend != api.BackendDefault {
		return abandoned, nil
	}
	store := statestore.For(a.env.Client, record.Namespace, record.StateKey)
	if abandoned.Kept, err = a.vault.HoldsLost(ctx, store); abandoned.Kept || record.HoldsAnything() || err != nil {
		return abandoned, err
	}
	head, err := kube.FindMetadata(ctx, a.env.Client, api.KindSecret, record.Namespace, store.HeadName())
	if head == nil {
		return nil, err
	}
	return abandoned, nil
}

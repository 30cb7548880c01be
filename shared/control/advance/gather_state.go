package advance

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// gatherOwnership never reads through a Memo: the holder must be read after the record that names it.
func (a *Advancer) gatherOwnership(ctx context.Context, f *facts) (err error) {
	state, found := f.stateInQuestion(), &ownership{}
	if found.record, err = a.owners.Find(ctx, state.Place); err != nil {
		return err
	}
	if found.owner, err = a.owners.Owner(ctx, f.ws, state, found.record); err != nil {
		return err
	}
	if found.owner == nil && f.plansFromNothing() {
		found.abandoned, err = a.findAbandoned(ctx, f, found.record)
	}
	f.ownership = found
	return err
}

func (a *Advancer) findAbandoned(ctx context.Context, f *facts, own *stateowner.Record) (*api.AbandonedState, error) {
	client, namespace, spec := a.env.Client, f.ws.Namespace, &f.run.Spec.WorkspaceSpec
	key := names.StateKey(f.ws.Name, spec)
	if kept, err := a.vault.HoldsLost(ctx, statestore.For(client, namespace, key)); kept || err != nil {
		return &api.AbandonedState{StateKey: key, Kept: true}, err
	}
	if own != nil && own.Origin != "" {
		return &api.AbandonedState{StateKey: key}, nil
	}
	records, err := a.owners.From(ctx, stateowner.Origin(namespace, spec.Source))
	if len(records) == 0 {
		return nil, err
	}
	staying := map[types.UID]bool{}
	if err := kube.EachMetadata(ctx, client, &api.Workspace{}, kube.Query{Namespace: namespace},
		func(neighbour metav1.ObjectMeta) { staying[neighbour.UID] = stays(neighbour) }); err != nil {
		return nil, err
	}
	for _, record := range records {
		if staying[record.UID] {
			continue
		}
		if abandoned, err := a.stillAbandoned(ctx, record); abandoned != nil || err != nil {
			return abandoned, err
		}
	}
	return nil, nil
}

func stays(ws metav1.ObjectMeta) bool { return ws.DeletionTimestamp == nil }

// stillAbandoned is nil for a state that has moved to a Workspace in another place, or that has been deleted.
func (a *Advancer) stillAbandoned(ctx context.Context, record *stateowner.Record) (*api.AbandonedState, error) {
	users, err := a.owners.WithLineage(ctx, record.Namespace, record.Lineage)
	if err != nil || slices.ContainsFunc(users, func(ws api.Workspace) bool {
		return stays(ws.ObjectMeta) && !ws.Spec.Policy.Observes()
	}) {
		return nil, err
	}
	abandoned := &api.AbandonedState{StateKey: record.StateKey, Workspace: record.Workspace}
	if record.Backend != api.BackendDefault {
		return abandoned, nil
	}
	store := statestore.For(a.env.Client, record.Namespace, record.StateKey)
	if abandoned.Kept, err = a.vault.HoldsLost(ctx, store); abandoned.Kept || err != nil {
		return abandoned, err
	}
	head, err := kube.FindMetadata(ctx, a.env.Client, api.KindSecret, record.Namespace, store.HeadName())
	if head == nil {
		return nil, err
	}
	return abandoned, nil
}

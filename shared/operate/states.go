package operate

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// HasOwnBackend reports a Workspace whose state is not in the default backend.
func HasOwnBackend(ws *api.Workspace) bool {
	state := ws.Status.State
	return state != nil && state.Backend != "" && state.Backend != api.BackendDefault
}

// StoreOf is where the default backend keeps a Workspace's state.
func (o *Operator) StoreOf(ws *api.Workspace) statestore.Store {
	return statestore.For(o.Client, ws.Namespace, names.StateKey(ws.Name, &ws.Spec))
}

// StateVersion is a version of the default backend or, with no number, the state that a run kept before its edit.
type StateVersion struct {
	statestore.Version
	Edit string `json:"edit,omitempty"`
}

// Name is what a rollback calls the version.
func (v StateVersion) Name() string {
	if v.Number > 0 {
		return strconv.Itoa(v.Number)
	}
	return v.ReplacedBy
}

// StateVersions lists the states from before the latest changes. With an error it still gives those of the edits.
func (o *Operator) StateVersions(ctx context.Context, ws *api.Workspace) ([]StateVersion, error) {
	versions := []StateVersion{}
	var storeErr error
	if !HasOwnBackend(ws) {
		var head *statestore.Head
		head, storeErr = o.StoreOf(ws).Open(ctx)
		for _, version := range cmp.Or(head, &statestore.Head{}).Versions {
			version.Parts = nil
			versions = append(versions, StateVersion{Version: version})
		}
	}
	edits, err := o.stateEdits(ctx, ws)
	for _, run := range edits {
		at := slices.IndexFunc(versions, func(v StateVersion) bool { return v.ReplacedBy == run.Spec.ID })
		if at < 0 {
			at, versions = len(versions), append(versions, StateVersion{Version: statestore.Version{
				Size: int(run.Status.StateCopy.Size), ReplacedBy: run.Spec.ID,
				ReplacedAt: cmp.Or(run.Status.Apply.StartTime, &run.CreationTimestamp).UTC(),
			}})
		}
		versions[at].Edit = cmp.Or(run.Status.Operation, run.Spec.Operation.Describe())
	}
	return versions, cmp.Or(storeErr, err)
}

package advance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// AdvanceSelected advances those of the selected Workspaces that have something to do about a changed input.
func (a *Advancer) AdvanceSelected(ctx context.Context, query kube.Query) error {
	return a.AdvanceEach(ctx, func(ws *api.Workspace) bool { return !a.AwaitsOnlyItsJob(ws) }, query)
}

// WakeConsumers advances the Workspaces that refer to a Workspace's outputs.
func (a *Advancer) WakeConsumers(ctx context.Context, producer *api.Workspace) error {
	consumers, err := inputs.Consumers(ctx, a.env.Client, producer)
	if err != nil {
		return err
	}
	return a.advanceAll(ctx, a.restless(ctx, kube.NewMemo(a.env.Client), consumers))
}

// ErrUnlisted says that AdvanceEach could not show every selected Workspace.
var ErrUnlisted = errors.New("list the Workspaces")

// AdvanceEach shows keep every selected Workspace, a page at a time, and advances those that it keeps.
func (a *Advancer) AdvanceEach(ctx context.Context, keep func(*api.Workspace) bool, queries ...kube.Query) (err error) {
	shared := kube.NewMemo(a.env.Client)
	var all []types.NamespacedName
	for _, query := range queries {
		if failed := kube.EachWorkspacePage(ctx, a.env.Client, query, func(page []api.Workspace) error {
			page = slices.DeleteFunc(page, func(ws api.Workspace) bool { return !keep(&ws) })
			all = append(all, a.restless(ctx, shared, page)...)
			return nil
		}); failed != nil {
			err = errors.Join(err, fmt.Errorf("%w: %w", ErrUnlisted, failed))
		}
	}
	return errors.Join(err, a.advanceAll(ctx, all))
}

// restless picks the Workspaces that have something to do. It tries the decision on reads that they share, so one that
// is at rest costs no request of its own.
func (a *Advancer) restless(ctx context.Context, shared *kube.Memo, listed []api.Workspace) []types.NamespacedName {
	var mutex sync.Mutex
	var picked []types.NamespacedName
	_ = parallel.ForEach(ctx, listed, func(ws *api.Workspace) error { // No worker returns an error.
		if !a.atRest(ctx, shared, ws) {
			mutex.Lock()
			defer mutex.Unlock()
			picked = append(picked, types.NamespacedName{Namespace: ws.Namespace, Name: ws.Name})
		}
		return nil
	})
	return picked
}

// advanceAll lets no failure stop the others.
func (a *Advancer) advanceAll(ctx context.Context, all []types.NamespacedName) error {
	return parallel.Wide(ctx, parallel.Rotated(all, a.env.Now()), func(ws *types.NamespacedName) error {
		return a.Advance(ctx, ws.Namespace, ws.Name)
	})
}

func (a *Advancer) atRest(ctx context.Context, shared *kube.Memo, ws *api.Workspace) bool {
	if ws.DeletionTimestamp != nil {
		return !slices.Contains(ws.Finalizers, api.Finalizer)
	}
	if managed, err := a.env.ManagesAsRead(ctx, shared, ws.Namespace); err != nil || !managed {
		return err == nil
	}
	if ws.Status.Run.HasJob() || ws.Status.NextOperation != "" || migrate.Needed(ws) {
		return false
	}
	f := a.newFacts(ws)
	if ws.Status.Run.Open() && gatherRun(ctx, a.env.Client, f) != nil {
		return false
	}
	return a.gatherForStage(ctx, shared, f) == nil && equality.Semantic.DeepEqual(ws.Status, decide(f).status) &&
		kube.MetadataPatch(ws, f.finalMetadata) == nil
}

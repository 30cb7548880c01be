package advance

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// AdvanceSelected advances those of the selected Workspaces that have something to do about a changed input.
func (a *Advancer) AdvanceSelected(ctx context.Context, query kube.Query) error {
	return a.AdvanceEach(ctx, query, func(ws *api.Workspace) bool { return !a.AwaitsOnlyItsJob(ws) })
}

// WakeConsumers advances the Workspaces that refer to a Workspace's outputs.
func (a *Advancer) WakeConsumers(ctx context.Context, producer *api.Workspace) error {
	consumers, err := inputs.Consumers(ctx, a.env.Client, producer)
	if err != nil {
		return err
	}
	return a.advanceAll(ctx, kube.NewMemo(a.env.Client), consumers)
}

// AdvanceEach shows keep every selected Workspace, a page at a time, and advances those that it keeps.
func (a *Advancer) AdvanceEach(ctx context.Context, query kube.Query, keep func(*api.Workspace) bool) error {
	shared := kube.NewMemo(a.env.Client)
	var failure error
	err := kube.EachWorkspacePage(ctx, a.env.Client, query, func(page []api.Workspace) error {
		page = slices.DeleteFunc(page, func(ws api.Workspace) bool { return !keep(&ws) })
		if err := a.advanceAll(ctx, shared, page); err != nil {
			failure = err
		}
		return nil
	})
	return errors.Join(err, failure)
}

// advanceAll advances those of the listed Workspaces that have something to do. It first tries the decision on
// reads that they share, so one that is at rest costs no request of its own. One failure does not stop the others.
func (a *Advancer) advanceAll(ctx context.Context, shared *kube.Memo, workspaces []api.Workspace) error {
	return parallel.ForEach(ctx, workspaces, func(ws *api.Workspace) error {
		if a.atRest(ctx, shared, ws) {
			return nil
		}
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
	if ws.Status.Run.HasJob() || ws.Status.NextOperation != "" {
		return false
	}
	f := a.newFacts(ws)
	if ws.Status.Run.Open() && gatherRun(ctx, a.env.Client, f) != nil {
		return false
	}
	d, err := a.gatherAndDecide(ctx, shared, f)
	return err == nil && equality.Semantic.DeepEqual(ws.Status, d.status) &&
		kube.MetadataPatch(ws, f.finalMetadata) == nil
}

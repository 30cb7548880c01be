package operate

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/changelist"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Addresses suggests resources for an Operation: those of the Inventory, and those that the latest plan would create.
// It reads no state, so it needs no right to Secrets.
func (o *Operator) Addresses(ctx context.Context, ws *api.Workspace) ([]string, error) {
	kept, err := kube.Find[api.Inventory](ctx, o.Client, ws.Namespace, ws.Name)
	if unlessForbidden(err) != nil {
		return nil, err
	}
	var resources []inventory.Resource
	if kept != nil && kept.WorkspaceUID == ws.UID {
		resources, _ = inventory.UnpackResources(kept.Resources) // A damaged list suggests nothing.
	}
	var planned []string
	runs, err := o.Runs(ctx, ws)
	if at := slices.IndexFunc(runs, func(run api.Run) bool { return run.Status.Summary != nil }); at >= 0 {
		planned, _ = changelist.Unpack(runs[at].Status.Planned())
	}
	return addressesOf(resources, planned), unlessForbidden(err)
}

func addressesOf(resources []inventory.Resource, planned []string) (addresses []string) {
	for _, resource := range resources {
		addresses = append(addresses, resource.Address)
	}
	for _, change := range planned {
		if action, address, _ := changelist.Split(change); action == string(planview.ActionCreate) {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

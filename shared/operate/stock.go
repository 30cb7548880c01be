package operate

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const inventoriesPerRequest = 250

// Stock is a Workspace and its Inventory, which is nil before a run has written one.
type Stock struct {
	Workspace *api.Workspace
	Inventory *api.Inventory
}

// Place names a Workspace.
type Place struct {
	Namespace string `json:"namespace"`
	Workspace string `json:"workspace"`
}

func (p Place) String() string { return p.Namespace + "/" + p.Workspace }

func (s Stock) place() Place { return Place{s.Workspace.Namespace, s.Workspace.Name} }

// Stocks reads one namespace or, with none, all.
func (o *Operator) Stocks(ctx context.Context, namespace string) ([]Stock, error) {
	return o.stocks(ctx, kube.Query{Namespace: namespace})
}

// DriftedStocks is Stocks without the Inventories that hold no drift.
func (o *Operator) DriftedStocks(ctx context.Context, namespace string) ([]Stock, error) {
	return o.stocks(ctx, kube.Query{Namespace: namespace, Fields: "hasDrift=true"})
}

// stocks leaves out an Inventory whose Workspace has gone, which the garbage collector has yet to remove.
func (o *Operator) stocks(ctx context.Context, query kube.Query) (stocks []Stock, _ error) {
	type owner struct {
		Place
		uid types.UID
	}
	var workspaces []api.Workspace
	inventories := map[owner]*api.Inventory{}
	err := parallel.All(ctx, func() (err error) {
		workspaces, err = o.Workspaces(ctx, kube.Query{Namespace: query.Namespace})
		return err
	}, func() error {
		for page := (kube.Query{Namespace: query.Namespace, Fields: query.Fields, Limit: inventoriesPerRequest}); ; {
			var list api.InventoryList
			if err := o.Client.List(ctx, page, &list); apierrors.IsNotFound(err) {
				return Missing("this cluster has no Inventory kind: apply this release's manifests")
			} else if err != nil {
				return fmt.Errorf("read the Inventories: %w", err)
			}
			for i := range list.Items {
				found := &list.Items[i]
				found.ManagedFields = nil
				inventories[owner{Place{found.Namespace, found.Name}, found.WorkspaceUID}] = found
			}
			if page.Continue = list.Continue; list.Continue == "" {
				return nil
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range workspaces {
		ws := &workspaces[i]
		stocks = append(stocks, Stock{ws, inventories[owner{Place{ws.Namespace, ws.Name}, ws.UID}]})
	}
	return stocks, nil
}

// Gap says why a search may have missed something of a Workspace.
type Gap struct {
	Place
	Why string `json:"why"`
}

// gap is empty for a Workspace whose Inventory is, for all that is known, whole.
func (s Stock) gap() string {
	status := &s.Workspace.Status
	switch {
	case s.Inventory == nil && status.State != nil && !status.State.TracksResources():
		return ""
	case s.Inventory == nil && s.Workspace.Spec.Suspend:
		return "It is suspended, and no run has listed what it manages."
	case s.Inventory == nil:
		return "No run has listed what it manages yet."
	case status.Recovery.Hold != nil:
		return "Its state is on hold, and may lack resources."
	case status.Recovery.Doubt(api.ReasonInterrupted) != nil:
		return "An apply was cut off, so it may have made resources that are not listed."
	case status.Run != nil && status.Run.Stage == api.StageApplying:
		return "It is applying, and is listed as it was before."
	case status.State != nil && status.State.Resources != s.Inventory.Resources.Count && !status.Run.HasJob():
		return fmt.Sprintf("Its state has %d resources, and had %d when they were listed.", status.State.Resources,
			s.Inventory.Resources.Count)
	default:
		return ""
	}
}

// manages is false for a Workspace that only observes, or that is kept from a state which another owns.
func (s Stock) manages() bool {
	standing := s.Workspace.Status.StandingRun()
	last := s.Workspace.Status.LastFullRun.GetRun()
	isKeptOut := (standing != nil && standing.Contested != nil) || (last != nil && last.Contested != nil)
	return !s.Workspace.Spec.Policy.Observes() && !isKeptOut
}

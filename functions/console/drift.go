package console

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// workspaceBytes is an estimate of a Workspace's markup without its resources.
const workspaceBytes = 2000

type driftView struct {
	Tiles []driftTile
	// Drifted are shown with their resources, and Others in a table.
	Drifted   []driftedWorkspace
	Others    []operate.WorkspaceDrift
	Any       bool
	Pager     pager
	CSV, JSON string
}

type driftTile struct {
	State  operate.DriftState
	Count  int
	Link   string
	Chosen bool
}

type driftedWorkspace struct {
	operate.WorkspaceDrift
	Entries []driftEntry
}

type driftEntry struct {
	planEntry
	Since time.Time
}

// driftItem is what a page is filled with: a drifted resource, or a Workspace that has none.
type driftItem struct {
	workspace *operate.WorkspaceDrift
	resource  *inventory.Drift
}

func (i driftItem) entry() driftEntry {
	return driftEntry{Since: i.resource.Since, planEntry: planEntry{
		Title: i.resource.Address, Sign: explain.Sign(i.resource.Action), Label: operate.DriftVerb(*i.resource),
		Action: i.resource.Action, Rows: operate.DriftRows(*i.resource), OmittedRows: i.resource.OmittedAttributes,
	}}
}

func (i driftItem) size() int {
	if i.resource == nil {
		return workspaceBytes
	}
	return i.entry().size()
}

func (v *visit) drift(ctx context.Context) error {
	chosen := operate.DriftState(v.r.Form.Get("state"))
	if chosen != "" && !slices.Contains(operate.DriftStates, chosen) {
		return badRequest("the state must be drifted, failed, unapplied, unchecked or clean")
	}
	stocks, err := readable(ctx, v, func(namespace string) ([]operate.Stock, error) {
		return v.DriftedStocks(ctx, namespace)
	})
	if err != nil {
		return err
	}
	fleet := operate.DriftOf(stocks, time.Now())
	view, counts := driftView{Any: len(fleet) > 0, CSV: v.with("format", "csv"), JSON: v.with("format", "json")},
		fleet.Counts()
	for _, state := range operate.DriftStates {
		tile := driftTile{state, counts[state], v.with("state", string(state)), state == chosen}
		if tile.Chosen {
			tile.Link = v.with("state", "")
		}
		view.Tiles = append(view.Tiles, tile)
	}
	fleet = slices.DeleteFunc(fleet, func(one operate.WorkspaceDrift) bool {
		return chosen != "" && one.State != chosen
	})
	if v.r.Form.Get("format") != "" {
		return v.download("drift", fleet)
	}
	items, pages := paginateByCost(v, itemsOf(fleet), planBudget, driftItem.size)
	view.Pager = pages
	view.fill(items)
	v.show(http.StatusOK, "drift",
		page{Title: "Drift", Section: "drift", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: view})
	return nil
}

func itemsOf(fleet operate.FleetDrift) (items []driftItem) {
	for i := range fleet {
		one := &fleet[i]
		if len(one.Resources) == 0 {
			items = append(items, driftItem{workspace: one})
		}
		for j := range one.Resources {
			items = append(items, driftItem{one, &one.Resources[j]})
		}
	}
	return items
}

func (view *driftView) fill(items []driftItem) {
	for i, item := range items {
		if item.resource == nil {
			view.Others = append(view.Others, *item.workspace)
			continue
		}
		if i == 0 || items[i-1].workspace != item.workspace {
			view.Drifted = append(view.Drifted, driftedWorkspace{WorkspaceDrift: *item.workspace})
		}
		last, entry := &view.Drifted[len(view.Drifted)-1], item.entry()
		entry.Open = len(last.Entries) < fewEntries && len(entry.Rows) > 0
		last.Entries = append(last.Entries, entry)
	}
}

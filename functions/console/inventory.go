package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/spreadsheet"
)

const (
	inventoryRowsPerPage = 50
	// maxResourcesShown and maxResourcesExported bound the console's memory. The CLI has no bound.
	maxResourcesShown, maxResourcesExported = 1000, 50_000
	// A list names this many Workspaces, and leaves the rest to the exports. All but the first users are folded away.
	firstUsers, namedUsers, namedGaps = 8, 100, 50
)

type inventoryView struct {
	// Kind is resources, or one of operate.ComponentKinds.
	Kind, Search string
	Tabs         []inventoryTab
	OnlyTwice    bool
	Found        operate.FoundResources
	// IsCut is true when more resources match than the pages hold.
	IsCut              bool
	Components         []componentRow
	Gaps               []operate.Gap
	GapCount           int
	Pager              pager
	CSV, JSON, TwiceAt string
}

type inventoryTab struct {
	Kind, Label, Link string
}

type componentRow struct {
	operate.UsedComponent
	First, Rest []operate.Place
	IsCut       bool
}

func (v *visit) inventory(ctx context.Context) error {
	form := v.r.Form
	view := inventoryView{
		Kind: cmp.Or(form.Get("kind"), "resources"), Search: strings.TrimSpace(form.Get("q")),
		OnlyTwice: form.Get("twice") != "", CSV: v.with("format", "csv"), JSON: v.with("format", "json"),
		TwiceAt: v.with("twice", "true"),
	}
	kind, isComponent := operate.ComponentKinds[view.Kind]
	if !isComponent && view.Kind != "resources" {
		return badRequest("the kind must be resources, providers, modules or engines")
	}
	stocks, err := readable(ctx, v, func(namespace string) ([]operate.Stock, error) { return v.Stocks(ctx, namespace) })
	if err != nil {
		return err
	}
	var result spreadsheet.Table
	if isComponent {
		found := operate.FindComponents(stocks, kind, view.Search)
		result, view.Gaps = found, found.Gaps
		for _, c := range found.Components {
			first, named := min(len(c.UsedBy), firstUsers), min(len(c.UsedBy), namedUsers)
			view.Components = append(view.Components,
				componentRow{c, c.UsedBy[:first], c.UsedBy[first:named], named < len(c.UsedBy)})
		}
		view.Components, view.Pager = paginate(v, view.Components, inventoryRowsPerPage)
	} else if result, err = v.findResources(ctx, stocks, &view); err != nil {
		return err
	}
	if form.Get("format") != "" {
		return v.download("inventory-"+view.Kind, result)
	}
	view.GapCount, view.Gaps = len(view.Gaps), view.Gaps[:min(len(view.Gaps), namedGaps)]
	for _, label := range []string{"Resources", "Providers", "Modules", "Engines"} {
		view.Tabs = append(view.Tabs,
			inventoryTab{strings.ToLower(label), label, v.with("kind", strings.ToLower(label))})
	}
	v.show(http.StatusOK, "inventory", page{Title: "Inventory", Section: "inventory", Data: view})
	return nil
}

func (v *visit) findResources(
	ctx context.Context, stocks []operate.Stock, view *inventoryView,
) (spreadsheet.Table, error) {
	search := operate.ResourceSearch{Text: view.Search, OnlyTwice: view.OnlyTwice, Limit: maxResourcesShown}
	isExport := v.r.Form.Get("format") != ""
	if isExport {
		search.Limit = maxResourcesExported
	}
	found, err := search.Among(ctx, stocks)
	if view.IsCut = found.Matches > search.Limit; view.IsCut && isExport {
		return nil, badRequest(fmt.Sprintf("more than %d resources match: narrow the search, or use magos inventory",
			maxResourcesExported))
	}
	view.Found, view.Gaps = found, found.Gaps
	view.Found.Resources, view.Pager = paginate(v, found.Resources, inventoryRowsPerPage)
	return found, err
}

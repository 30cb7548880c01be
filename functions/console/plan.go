package console

import (
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// Sizes of a plan's markup, in bytes. They are estimates, on the high side.
const (
	planBudget = 160 << 10
	entryBytes = 1500
	rowBytes   = 250
)

const (
	// fewEntries are all shown open. Of more, only this many destructive ones are.
	fewEntries = 6
	// outputsPerEntry lets many outputs spread over pages.
	outputsPerEntry = 100
)

// planView is one page of a plan.
type planView struct {
	*planview.Plan
	Entries []planEntry
	// SearchAt is where the search goes. It is empty for a plan that needs none.
	SearchAt, Search string
	Pager            pager
	// Rest counts the entries that only the page at RestAt shows.
	Rest   int
	RestAt string
}

// planEntry is a resource, or some outputs.
type planEntry struct {
	Title, Sign, Label, Notes string
	Action                    planview.Action
	Open                      bool
	Rows                      []planRow
	OmittedRows               int
}

type planRow struct {
	planview.Attribute
	Action planview.Action
}

func entriesOf(plan *planview.Plan) (entries []planEntry) {
	for _, resource := range plan.Resources {
		entry := planEntry{
			Title: resource.Address, Sign: explain.SignOf(resource), Label: string(resource.Action),
			Notes: explain.Notes(resource), Action: resource.Action, OmittedRows: resource.OmittedAttributes,
		}
		for _, attribute := range resource.Attributes {
			entry.Rows = append(entry.Rows, planRow{attribute, explain.ActionOn(attribute.Before, attribute.After)})
		}
		entries = append(entries, entry)
	}
	for outputs := range slices.Chunk(plan.Outputs, outputsPerEntry) {
		entry := planEntry{
			Title: "Outputs", Sign: "=", Label: explain.Count(len(outputs), "change"), Action: planview.ActionRead,
		}
		for _, o := range outputs {
			entry.Rows = append(entry.Rows,
				planRow{planview.Attribute{Path: o.Name, Before: o.Before, After: o.After}, o.Action})
		}
		entries = append(entries, entry)
	}
	return entries
}

func (e planEntry) size() int {
	size := entryBytes + 2*len(e.Title)
	for _, row := range e.Rows {
		// Escapes, and the markup of each line, make a text up to three times as long.
		size += rowBytes + 3*(len(row.Path)+len(row.Before.Text)+len(row.After.Text)+len(row.After.Diff))
	}
	return size
}

func (e planEntry) matches(search string) bool {
	has := func(texts ...string) bool { return strings.Contains(strings.ToLower(strings.Join(texts, " ")), search) }
	return has(e.Label, e.Title, e.Notes) || slices.ContainsFunc(e.Rows, func(row planRow) bool {
		return has(row.Path, row.Before.Text, row.After.Text, row.After.Diff)
	})
}

func opened(entries []planEntry) []planEntry {
	for i := range entries {
		entries[i].Open = len(entries) <= fewEntries || i < fewEntries && entries[i].Action.Destructive()
	}
	return entries
}

// viewPlan is the page of a plan that the request asks for. Its links and its search lead to path.
func (v *visit) viewPlan(plan *planview.Plan, path string) *planView {
	if plan == nil {
		return nil
	}
	v.here.Path = path
	view, entries := &planView{Plan: plan, Search: strings.TrimSpace(v.r.Form.Get("find"))}, entriesOf(plan)
	if len(entries) > fewEntries || view.Search != "" {
		view.SearchAt = path
	}
	if search := strings.ToLower(view.Search); search != "" {
		entries = slices.DeleteFunc(entries, func(entry planEntry) bool { return !entry.matches(search) })
	}
	entries, view.Pager = paginateByCost(v, entries, planBudget, planEntry.size)
	view.Entries = opened(entries)
	return view
}

// startOfPlan is as much as fits a budget, with a link to the rest.
func startOfPlan(plan *planview.Plan, budget int, restAt string) *planView {
	if plan == nil {
		return nil
	}
	entries := entriesOf(plan)
	shown := pageStarts(entries, budget, planEntry.size)[1]
	return &planView{Plan: plan, Entries: opened(entries[:shown]), Rest: len(entries) - shown, RestAt: restAt}
}

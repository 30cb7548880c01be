package console

import (
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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
	// unknownWidth has room for the computed attributes of any common resource.
	unknownWidth = 2000
)

// planView is one page of a plan.
type planView struct {
	*planview.Plan
	Entries []planEntry
	// NoChanges says what an empty plan shows.
	NoChanges string
	// SearchAt is where the search goes. It is empty for a plan that needs none.
	SearchAt, Search string
	Pager            pager
	// Rest counts the entries that only the page at RestAt shows.
	Rest   int
	RestAt string
}

// planEntry is a resource, or some outputs.
type planEntry struct {
	// Section is the title of the plan's section. Heading is that too, in the first of its entries on a page.
	Section, Heading                   string
	Title, Sign, Label, Notes, Unknown string
	Action                             planview.Action
	Open                               bool
	Rows                               []explain.PlanRow
	OmittedRows                        int
}

func entriesOf(plan *planview.Plan) (entries []planEntry) {
	for _, section := range explain.PlanSections(plan) {
		for _, e := range section.Entries {
			entry := planEntry{
				Section: section.Title, Title: e.Address, Sign: explain.SignOf(e.Resource), Label: string(e.Action),
				Notes: explain.Notes(e.Resource), Unknown: e.UnknownNote(unknownWidth), Action: e.Action, Rows: e.Rows,
				OmittedRows: e.OmittedAttributes,
			}
			if section.IsPast {
				entry.Label, entry.Action = "has changed", planview.ActionRead
			}
			entries = append(entries, entry)
		}
	}
	for rows := range slices.Chunk(explain.OutputRows(plan.Outputs), outputsPerEntry) {
		entries = append(entries, planEntry{
			Title: "Outputs", Sign: "=", Label: explain.Count(len(rows), "change"), Action: planview.ActionRead,
			Rows: rows,
		})
	}
	return entries
}

// allRows are the entry's rows and their fields.
func (e planEntry) allRows() (all []explain.PlanRow) {
	for _, row := range e.Rows {
		all = append(append(all, row), row.Fields...)
	}
	return all
}

func (e planEntry) size() int {
	size := entryBytes + 2*len(e.Title) + len(e.Unknown)
	for _, row := range e.allRows() {
		// Escapes, and the markup of each line, make a text up to three times as long.
		size += rowBytes + 3*(len(row.Path)+len(row.Before.Text)+len(row.After.Text)+len(row.After.Diff))
	}
	return size
}

func (e planEntry) matches(search string) bool {
	has := func(texts ...string) bool { return strings.Contains(strings.ToLower(strings.Join(texts, " ")), search) }
	return has(e.Label, e.Title, e.Notes, e.Unknown) || slices.ContainsFunc(e.allRows(), func(r explain.PlanRow) bool {
		return has(r.Path, r.Before.Text, r.After.Text, r.After.Diff, r.Values()) ||
			r.ForcesReplacement && has("forces replacement")
	})
}

func opened(entries []planEntry) []planEntry {
	for i := range entries {
		entries[i].Open = len(entries) <= fewEntries || i < fewEntries && entries[i].Action.Destructive()
		if i == 0 || entries[i].Section != entries[i-1].Section {
			entries[i].Heading = entries[i].Section
		}
	}
	return entries
}

// viewPlan is the page of a plan that the request asks for. Its links and its search lead to path.
func (v *visit) viewPlan(run *api.Run, plan *planview.Plan, path string) *planView {
	if plan == nil {
		return nil
	}
	v.here.Path = path
	view, entries := &planView{Plan: plan, Search: strings.TrimSpace(v.r.Form.Get("find"))}, entriesOf(plan)
	if view.NoChanges = explain.NoChanges(run); len(entries) > fewEntries || view.Search != "" {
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

package comment

import (
	"fmt"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// noteWidth keeps our own sentences within the columns that a forge shows without scrolling.
const noteWidth = 88

// detail says of which resources a plan shows the attributes.
type detail func(planview.Action) bool

// lessAndLess is tried in order, so that a long plan loses attributes before it loses a resource.
var lessAndLess = []detail{
	func(planview.Action) bool { return true },
	func(a planview.Action) bool { return a != planview.ActionCreate && a != planview.ActionDelete },
	func(a planview.Action) bool { return a == planview.ActionReplace },
	func(planview.Action) bool { return false },
}

// planLines gives as much detail as fits room bytes.
func planLines(plan *planview.Plan, room int) []string {
	if plan == nil {
		return []string{"# The stored plan is lost. To make another, comment: magos plan"}
	}
	var text planText
	sections := explain.PlanSections(plan)
	for i := range sections {
		sections[i].Entries = explain.FoldInstances(sections[i].Entries)
	}
	for _, shows := range lessAndLess {
		text = planText{shows: shows, room: room}
		if text.addPlan(plan, sections); text.room >= 0 {
			break
		}
	}
	return text.lines
}

type planText struct {
	shows detail
	// room is the bytes that are left, and negative for a text that does not fit.
	room  int
	lines []string
}

// mark is the first character of a line, by which a diff is coloured.
func mark(action planview.Action) string {
	switch {
	case action.Destructive():
		return "-"
	case action == planview.ActionCreate:
		return "+"
	default:
		return "!"
	}
}

func (t *planText) add(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	t.lines, t.room = append(t.lines, line), t.room-len(planview.Cut(line, maxLineRunes))-1
}

func (t *planText) addGap() {
	if len(t.lines) > 0 && t.lines[len(t.lines)-1] != "" {
		t.add("")
	}
}

func (t *planText) addOmitted(count int, what string) {
	if count > 0 {
		t.add("# %s left out for size", explain.Count(count, what))
	}
}

func (t *planText) addNote(text string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(line)+len(word) > noteWidth {
			t.add("#    %s", line)
			line = ""
		}
		line += " " + word
	}
	if line != "" {
		t.add("#    %s", line)
	}
}

func (t *planText) addPlan(plan *planview.Plan, sections []explain.PlanSection) {
	t.addWarnings(plan)
	if !t.shows(planview.ActionCreate) {
		t.add("# Some attributes are left out for size. The console and magos previews have them.")
	}
	for _, section := range sections {
		if section.Title != "" {
			t.addGap()
			t.add("! ======== %s ========", section.Title) // Gitea greys a hunk's heading out.
			t.addGap()
		}
		for _, entry := range section.Entries {
			t.addEntry(entry, section.IsPast)
		}
	}
	t.addOmitted(plan.OmittedResources+plan.OmittedDrift, "more resource")
	if len(plan.Outputs) > 0 {
		t.addGap()
	}
	t.addRows(" output ", " ", explain.OutputRows(plan.Outputs))
	t.addOmitted(plan.OmittedOutputs, "more output")
	if last := len(t.lines) - 1; last >= 0 && t.lines[last] == "" {
		t.lines = t.lines[:last]
	}
}

// addWarnings keeps to a few when room is short, so that they push out no change.
func (t *planText) addWarnings(plan *planview.Plan) {
	const few = 3
	shown := plan.Warnings
	if !t.shows(planview.ActionCreate) {
		shown = shown[:min(len(shown), few)]
	}
	for _, warning := range shown {
		t.add("! %s", explain.WarningTitle(warning))
		if places := explain.WarningPlaces(warning); places != "" {
			t.addNote("In " + places + ".")
		}
		t.addNote(planview.Cut(warning.Detail, maxLineRunes))
	}
	t.addOmitted(plan.OmittedWarnings+len(plan.Warnings)-len(shown), "more warning")
	t.addGap()
}

func (t *planText) addEntry(entry explain.PlanEntry, isPast bool) {
	if isLast := !t.shows(planview.ActionReplace); t.room < 0 && !isLast {
		return // This text will not be used.
	}
	start := len(t.lines)
	head := fmt.Sprintf("%s %s %s", mark(entry.Action), entry.Action, entry.Address)
	if notes := explain.Notes(entry.Resource); notes != "" {
		head += " (" + notes + ")"
	}
	if isPast {
		head = "# " + entry.Address
	}
	if t.add("%s", head); !t.shows(entry.Action) {
		return
	}
	t.addRows("     ", "     ", entry.Rows)
	if note := entry.UnknownNote(noteWidth - len(" and 10 more")); note != "" {
		t.add("#     %s", note)
	}
	if entry.Like != "" {
		t.add("#     the rest as in %s", entry.Like)
	}
	t.addOmitted(entry.OmittedAttributes, "more attribute")
	for i := start + 1; isPast && i < len(t.lines); i++ {
		// Its colours would say that the apply does it.
		t.lines[i], t.room = "#   "+t.lines[i], t.room-len("#   ")
	}
	if len(t.lines) > start+1 {
		t.addGap()
	}
}

// addRows puts lead between a row's mark and its path, and indent before the lines that follow.
func (t *planText) addRows(lead, indent string, rows []explain.PlanRow) {
	inner := indent + "    "
	for _, row := range rows {
		start, note := mark(row.Action)+lead+row.Path+" =", ""
		if row.ForcesReplacement {
			note = " # forces replacement"
		}
		switch lines := row.Lines(); {
		case row.Fields != nil:
			t.add("%s {%s", start, note)
			t.addRows(inner, inner, row.Fields)
			t.add("%s%s}", mark(row.Action), indent)
		case lines != nil:
			t.add("%s%s", start, note)
			for _, line := range lines {
				// A line that began with a space could close the fence.
				t.add("%s%s%s", strings.Replace(line[:1], " ", "=", 1), inner, line[1:])
			}
		default:
			t.add("%s %s%s", start, row.Values(), note)
		}
	}
}

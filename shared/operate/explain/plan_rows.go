package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// maxListRunes is the longest list that is put on one line.
const maxListRunes = 80

// PlanEntry is one resource, without the attributes that would only hide its change.
type PlanEntry struct {
	planview.Resource
	Rows []PlanRow
	// Unknown names the attributes of a new object that are known only after the apply, other than those of
	// an added member, which is shown whole.
	Unknown []string
	// Like is set by FoldInstances, to the earlier instance that has the rows which this one leaves out.
	Like string
}

// PlanRow is the change to an attribute, or to a member of a list or set.
type PlanRow struct {
	planview.Attribute
	Action planview.Action
	// Fields are those of a member that is added or removed whole. Their paths begin within it.
	Fields []PlanRow
	// IsGone is true for a value that goes with what holds it, and so does not become null.
	IsGone bool
}

// Lines are as planview's. They are nil for a row that fits one line.
func (r PlanRow) Lines() []string { return planview.Lines(r.Before, r.After) }

// Values gives the change on one line.
func (r PlanRow) Values() string {
	switch {
	case r.IsGone:
		return r.Before.String()
	case r.Before.Kind == "":
		return r.After.String()
	default:
		return r.Before.String() + " -> " + r.After.String()
	}
}

// UnknownNote names as many of Unknown as fit a width. It is empty when there are none.
func (e PlanEntry) UnknownNote(width int) string {
	if len(e.Unknown) == 0 {
		return ""
	}
	text := "known after the apply: " + e.Unknown[0]
	for i, name := range e.Unknown[1:] {
		if len(text)+len(name) > width {
			return fmt.Sprintf("%s and %d more", text, len(e.Unknown)-i-1)
		}
		text += ", " + name
	}
	return text
}

// OutputRows are the changes to a plan's outputs.
func OutputRows(outputs []planview.Output) []PlanRow {
	var rows []PlanRow
	for _, output := range outputs {
		row := PlanRow{Attribute: output.Attribute(), Action: output.Action}
		if output.Member != "" {
			row.Action = ActionOn(output.Before, output.After)
		}
		row.IsGone = row.Action == planview.ActionDelete
		rows = append(rows, row)
	}
	return groupMembers(rows)
}

func entryOf(resource planview.Resource) PlanEntry {
	entry := PlanEntry{Resource: resource}
	isNew := slices.Contains([]planview.Action{planview.ActionCreate, planview.ActionReplace, planview.ActionRead},
		resource.Action)
	isWhole := isNew || resource.Action == planview.ActionDelete
	says := map[string]bool{"": true} // These have a row that shows them to exist.
	own, gainsOrLoses := map[planview.Attribute]bool{}, map[string]bool{}
	for _, a := range resource.Attributes {
		if own[a] = true; a.Member != "" {
			gainsOrLoses[parentOf(a.Member)] = true
		}
		says[parentOf(a.Path)] = says[parentOf(a.Path)] || !isEmpty(a)
	}
	for _, a := range resource.Attributes {
		parent := parentOf(a.Path)
		isField := (parent == "" || isMember(parent)) && !isMember(a.Path)
		isUnset := isEmpty(a) && isField && says[parent] && (a.Member != "" || isWhole && !a.ForcesReplacement)
		// When a set changes, providers respell the empty values of the members that stay.
		isRespelled := isEmpty(a) && isField && a.Member == "" && parent != "" && gainsOrLoses[parentOf(parent)]
		switch {
		case isNew && a.After.Kind == planview.KindUnknown && !a.ForcesReplacement && a.Member == "":
			entry.Unknown = append(entry.Unknown, a.Path)
		case !isUnset && !isRespelled && !own[withoutAll(a)]:
			row := PlanRow{Attribute: a, Action: ActionOn(a.Before, a.After)}
			row.IsGone = row.Action == planview.ActionDelete && (a.Member != "" || resource.Action == row.Action)
			entry.Rows = append(entry.Rows, row)
		}
	}
	if resource.Action == planview.ActionCreate || resource.Action == planview.ActionDelete {
		entry.Rows = joinLists(entry.Rows)
	}
	entry.Rows = groupMembers(entry.Rows)
	return entry
}

// withoutAll is the change to tags that a change to tags_all repeats, if there is one. The AWS provider has both.
func withoutAll(a planview.Attribute) planview.Attribute {
	rest, repeats := strings.CutPrefix(a.Path, "tags_all")
	if !repeats {
		return planview.Attribute{}
	}
	a.Path = "tags" + rest
	return a
}

func isEmpty(a planview.Attribute) bool { return isEmptyValue(a.Before) && isEmptyValue(a.After) }

func isEmptyValue(v planview.Value) bool {
	return v.Kind == "" || v.Kind == planview.KindString && v.Text == "" ||
		v.Kind == planview.KindLiteral && (v.Text == "[]" || v.Text == "{}")
}

func isMember(path string) bool {
	return strings.HasSuffix(path, "]") && !strings.HasSuffix(path, `"]`)
}

func parentOf(path string) string {
	if strings.HasSuffix(path, `"]`) {
		return path[:max(0, strings.LastIndex(path, `["`))]
	}
	return path[:max(0, strings.LastIndexAny(path, ".["))]
}

// groupMembers puts the leaves of each added or removed member under one row.
func groupMembers(rows []PlanRow) (grouped []PlanRow) {
	for len(rows) > 0 {
		first, count := rows[0], 1
		for first.Member != "" && count < len(rows) && rows[count].Member == first.Member &&
			rows[count].Action == first.Action {
			count++
		}
		fields := joinLists(rows[:count])
		if rows = rows[count:]; count == 1 {
			grouped = append(grouped, first)
			continue
		}
		if len(fields) == 1 {
			grouped = append(grouped, fields[0])
			continue
		}
		member := PlanRow{Action: first.Action}
		member.Path, member.ForcesReplacement = first.Member, first.ForcesReplacement
		for _, field := range fields {
			field.Path = strings.TrimPrefix(strings.TrimPrefix(field.Path, first.Member), ".")
			field.ForcesReplacement = false
			member.Fields = append(member.Fields, field)
		}
		grouped = append(grouped, member)
	}
	return grouped
}

// joinLists puts each short list of plain values on one line. Its rows must be all of something that comes or goes.
func joinLists(rows []PlanRow) (joined []PlanRow) {
	for len(rows) > 0 {
		first, list := rows[0], parentOf(rows[0].Path)
		var values []string
		for _, row := range rows {
			if row.Path != fmt.Sprintf("%s[%d]", list, len(values)) || row.Lines() != nil {
				break
			}
			values = append(values, row.Values())
		}
		text := "[" + strings.Join(values, ", ") + "]"
		goesOn := len(values) < len(rows) && strings.HasPrefix(rows[len(values)].Path, list+"[")
		if len(values) == 0 || goesOn || len(text) > maxListRunes {
			joined, rows = append(joined, first), rows[1:]
			continue
		}
		first.Path = list
		if first.Member == rows[0].Path {
			first.Member = ""
		}
		if whole := (planview.Value{Kind: planview.KindLiteral, Text: text}); first.IsGone {
			first.Before = whole
		} else {
			first.After = whole
		}
		joined, rows = append(joined, first), rows[len(values):]
	}
	return joined
}

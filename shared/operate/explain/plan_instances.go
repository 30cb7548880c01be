package explain

import (
	"reflect"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// FoldInstances leaves out of each instance of a count or a for_each what the first instance has shown. It is for a
// text that is read from the top.
func FoldInstances(entries []PlanEntry) []PlanEntry {
	folded := slices.Clone(entries)
	var first PlanEntry
	for i, entry := range entries {
		samePath := func(a, b PlanRow) bool { return a.Path == b.Path && a.Action == b.Action }
		if withoutKey(entry.Address) != withoutKey(first.Address) || entry.Action != first.Action ||
			entry.OmittedAttributes+first.OmittedAttributes > 0 || !slices.Equal(entry.Unknown, first.Unknown) ||
			!slices.EqualFunc(entry.Rows, first.Rows, samePath) {
			first = entry
			continue
		}
		var own []PlanRow
		for j, row := range entry.Rows {
			if !reflect.DeepEqual(row, first.Rows[j]) || row.ForcesReplacement || hidesSomething(row) {
				own = append(own, row)
			}
		}
		if saved := len(entry.Rows) - len(own) + min(1, len(entry.Unknown)); saved > 1 {
			folded[i].Rows, folded[i].Unknown, folded[i].Like = own, nil, first.Address
		}
	}
	return folded
}

func withoutKey(address string) string {
	if strings.HasSuffix(address, "]") {
		return parentOf(address)
	}
	return address
}

// hidesSomething reports a row that may stand for another change than one which looks the same.
func hidesSomething(row PlanRow) bool {
	hides := func(v planview.Value) bool {
		return v.Kind == planview.KindSensitive || v.Truncated || strings.Contains(v.Text, planview.Mask)
	}
	return hides(row.Before) || hides(row.After) || slices.ContainsFunc(row.Fields, hidesSomething)
}

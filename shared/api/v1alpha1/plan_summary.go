package v1alpha1

import (
	"fmt"
	"strings"
)

// String gives the counts in words, such as "2 to create, 1 to delete".
func (s PlanSummary) String() string {
	var parts []string
	for _, part := range []struct {
		count int32
		text  string
	}{
		{s.Create, "to create"}, {s.Update, "to update"}, {s.Replace, "to replace"}, {s.Delete, "to delete"},
		{s.Forget, "to forget"}, {s.Import, "to import"}, {s.Move, "to move"}, {s.Invoke, "to invoke"},
		{s.Outputs, "of the outputs to change"},
	} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.text))
		}
	}
	if len(parts) == 0 {
		return "no resource changes"
	}
	return strings.Join(parts, ", ")
}

// Needs returns the weakest policy that allows the plan to be applied.
func (s PlanSummary) Needs() ChangePolicy {
	switch {
	case s.Delete+s.Replace+s.Forget+s.Invoke > 0: // Nothing tells what an action's code does.
		return PolicyFullControl
	case s.Update > 0:
		return PolicyApply
	case s.HasChanges:
		return PolicyCreateOnly
	default:
		return PolicyObserve
	}
}

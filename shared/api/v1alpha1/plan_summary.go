package v1alpha1

import (
	"fmt"
	"strings"
)

// PlanSummary counts a plan's changes. Each resource counts once, but an import or move may also be an update.
type PlanSummary struct {
	// HasChanges is true when applying the plan would change resources, outputs or the state.
	// +optional
	HasChanges bool `json:"hasChanges,omitempty"`
	// Create counts new resources.
	// +optional
	Create int32 `json:"create,omitempty"`
	// Update counts resources changed in place.
	// +optional
	Update int32 `json:"update,omitempty"`
	// Replace counts resources destroyed and made again.
	// +optional
	Replace int32 `json:"replace,omitempty"`
	// Delete counts resources destroyed.
	// +optional
	Delete int32 `json:"delete,omitempty"`
	// Forget counts resources dropped from the state and left standing.
	// +optional
	Forget int32 `json:"forget,omitempty"`
	// Import counts resources adopted into the state.
	// +optional
	Import int32 `json:"import,omitempty"`
	// Move counts resources that change their address.
	// +optional
	Move int32 `json:"move,omitempty"`
	// Invoke counts the actions that the apply runs.
	// +optional
	Invoke int32 `json:"invoke,omitempty"`
	// Outputs counts changed outputs.
	// +optional
	Outputs int32 `json:"outputs,omitempty"`
	// LeavesNothing is true when the plan deletes or forgets every resource, and makes none.
	// +optional
	LeavesNothing bool `json:"leavesNothing,omitempty"`
	// Drifted counts the resources that were changed outside the engine in a way that bears on the plan.
	// +optional
	Drifted int32 `json:"drifted,omitempty"`
	// FailedChecks counts the assertions of check blocks that do not hold.
	// +optional
	FailedChecks int32 `json:"failedChecks,omitempty"`
	// Warnings counts the plan's other warnings, with identical ones as one.
	// +optional
	Warnings int32 `json:"warnings,omitempty"`
	// Digest is the same for plans whose readable changes are the same, but for old IDs and other computed values.
	// +optional
	Digest string `json:"digest,omitempty"`
}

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

// MaxDrifted is how many of the resources that were changed outside the engine are named in a status.
const MaxDrifted = 5

// Remarks gives the counts that are no changes in words, such as "1 failed check, 2 warnings". It may be empty.
func (s PlanSummary) Remarks() string {
	var parts []string
	for _, part := range []struct {
		count     int32
		one, many string
	}{
		{s.Drifted, "changed outside the engine", "changed outside the engine"},
		{s.FailedChecks, "failed check", "failed checks"}, {s.Warnings, "warning", "warnings"},
	} {
		if part.count == 1 {
			parts = append(parts, "1 "+part.one)
		} else if part.count > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.many))
		}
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

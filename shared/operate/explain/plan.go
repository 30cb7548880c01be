package explain

import (
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// Sign is the engine's own mark for an action.
func Sign(action planview.Action) string {
	return map[planview.Action]string{
		planview.ActionDelete: "-", planview.ActionReplace: "-/+", planview.ActionForget: ".",
		planview.ActionUpdate: "~", planview.ActionInvoke: "!",
		planview.ActionCreate: "+", planview.ActionImport: "<-", planview.ActionMove: "->", planview.ActionRead: "<=",
	}[action]
}

// ActionOn says what happens to one attribute.
func ActionOn(before, after planview.Value) planview.Action {
	switch {
	case before.Kind == "":
		return planview.ActionCreate
	case after.Kind == "":
		return planview.ActionDelete
	default:
		return planview.ActionUpdate
	}
}

// Notes says what else a reader should know about a resource's change.
func Notes(resource planview.Resource) string {
	var notes []string
	if resource.Reason != "" {
		notes = append(notes, resource.Reason)
	}
	if resource.MovedFrom != "" {
		notes = append(notes, "moved from "+resource.MovedFrom)
	}
	if resource.Imported {
		notes = append(notes, strings.TrimSpace("imported "+resource.ImportID))
	}
	if resource.Deposed {
		notes = append(notes, "left behind by an earlier replacement")
	}
	return Line(strings.Join(notes, "; "))
}

package explain

import (
	"cmp"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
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

// SignOf is Sign with the order of a replacement's two halves.
func SignOf(resource planview.Resource) string {
	if resource.Action != planview.ActionReplace {
		return Sign(resource.Action)
	}
	old := Sign(planview.ActionDelete)
	if resource.ForgetsOld {
		old = Sign(planview.ActionForget)
	}
	if resource.CreatesFirst {
		return "+/" + old
	}
	return old + "/+"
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
	if resource.Undoes {
		notes = append(notes, "it was deleted outside the engine")
	}
	if resource.CreatesFirst {
		notes = append(notes, "the new one is created first")
	}
	if resource.ForgetsOld {
		notes = append(notes, "the old one is forgotten, and not destroyed")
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

// NoChanges says what an empty plan of this run shows.
func NoChanges(run *api.Run) string {
	switch {
	case run.Spec.Operation != nil:
		return "No changes. " + nothingForOperation
	case run.Spec.Kind == api.RunDestroy:
		return "No changes. There is nothing to destroy."
	default:
		return "No changes. The infrastructure matches the module."
	}
}

// CommitPage is where the forge shows the commit of a run, or empty.
func CommitPage(run *api.Run) string {
	repository, err := address.ParseURL(run.Spec.WorkspaceSpec.Source.RepoURL)
	if err != nil || !address.IsCommit(run.Status.Commit) {
		return ""
	}
	return repository.CommitPage(run.Status.Commit)
}

// Approver names who approved a run. It is empty when nobody did, or the API server vouched for no name.
func Approver(ws *api.Workspace, run *api.Run) string {
	return cmp.Or(ApprovalOf(ws, run), &api.Approval{}).Approver
}

// ApprovalOf is nil for a run that nobody has approved. The Run hears of an approval only when its apply starts.
func ApprovalOf(ws *api.Workspace, run *api.Run) *api.Approval {
	if run.Spec.Apply != nil {
		return run.Spec.Apply.Approval
	}
	if ws.Status.Run != nil && ws.Status.CurrentRunID == run.Spec.ID {
		return ws.Status.Run.Approval
	}
	return nil
}

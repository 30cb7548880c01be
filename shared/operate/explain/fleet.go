package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// WaitingPlan names one plan that waits for approval.
type WaitingPlan struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	RunID     string `json:"runID"`
}

// Group is a set of waiting plans, in one namespace, that show the same changes and carry the same risks.
type Group struct {
	// ID covers the members' run IDs, so it names no group once a member has joined, left or planned again.
	ID         string          `json:"id"`
	Summary    api.PlanSummary `json:"summary"`
	Violations []api.Finding   `json:"violations,omitempty"`
	// Caution is a risk that the plan itself does not show.
	Caution string `json:"caution,omitempty"`
	// Outdated is set for a plan that stands alone, because no group approval covers it.
	Outdated *api.Outdated `json:"outdated,omitempty"`
	// Outlier is true when a larger group waits too.
	Outlier bool          `json:"outlier"`
	Members []WaitingPlan `json:"members"`
}

// Destructive counts the resources that a plan destroys, replaces or lets go of.
func Destructive(summary api.PlanSummary) int {
	return int(summary.Delete + summary.Replace + summary.Forget)
}

// Caution is the risks of a Workspace's waiting plan that the plan itself does not show, or empty.
func Caution(ws *api.Workspace) string {
	var risks []string
	switch {
	case ws.Status.Run.Work() == api.RunDestroy:
		risks = append(risks, "The Workspace is being deleted, and this plan destroys all its infrastructure.")
	case ws.Status.Recovery.Doubt(api.ReasonInterrupted) != nil:
		risks = append(risks,
			"Resources may exist that the state does not track. Check that the plan does not create them again.")
	}
	if waiting := ws.Status.AwaitingApproval; waiting != nil && waiting.Caution != "" {
		risks = append(risks, Line(waiting.Caution))
	}
	if operation := ws.Status.Run.GetOperation(); operation != nil {
		risks = append(risks, Line(askedFor(operation))+".")
		if operation.Spec.Type.EditsState() {
			risks = append(risks, "That changes the state, and no infrastructure.")
		}
	}
	if frozen := ws.Status.Frozen; frozen != nil {
		risks = append(risks, Line(frozen.String()))
	}
	if ws.Spec.Suspend {
		risks = append(risks, SuspendedApproval)
	}
	return strings.Join(risks, " ")
}

// SuspendedApproval is what to know before approving the plan of a suspended Workspace.
const SuspendedApproval = "The Workspace is suspended, so an approved plan applies whenever someone resumes it."

// OnResume says which saved plan applies as soon as a suspended Workspace is resumed, or is empty.
func OnResume(ws *api.Workspace) string {
	status := &ws.Status
	if !ws.Spec.Suspend || status.Run == nil || status.Run.Stage != api.StagePlanned {
		return ""
	}
	outcome := "resuming applies it"
	if status.Frozen != nil {
		outcome = "once resumed it applies when the freeze ends"
	}
	switch {
	case ws.Annotations[api.AnnotationRejected] == status.CurrentRunID:
		return ""
	case status.Run.Approval != nil || (ws.Annotations[api.AnnotationApproved] == status.CurrentRunID &&
		cmp.Or(status.AwaitingApproval, &api.AwaitingApproval{}).Needed <= 1):
		return fmt.Sprintf("The plan of run %s has been approved, and %s.", status.CurrentRunID, outcome)
	case status.AwaitingApproval == nil:
		return fmt.Sprintf("The plan of run %s needs no approval, and %s.", status.CurrentRunID, outcome)
	default:
		return ""
	}
}

// AppliesOnResume reports that resuming a Workspace is all that its saved plan waits for.
func AppliesOnResume(ws *api.Workspace) bool {
	return OnResume(ws) != "" && ws.Status.Frozen == nil && !awaitsItsStep(ws)
}

func awaitsItsStep(ws *api.Workspace) bool {
	return ws.Labels[api.LabelInRollout] != "" && ws.Annotations[api.AnnotationExecutionAllowed] != "true"
}

// AfterApproval says what the waiting plan would still wait for after one more approval. It is empty if nothing.
func AfterApproval(ws *api.Workspace) string {
	var waits []string
	if waiting := ws.Status.AwaitingApproval; waiting != nil && waiting.Needed > 1 {
		waits = append(waits, Count(int(waiting.Needed)-1, "more approver"))
	}
	if ws.Spec.Suspend {
		waits = append(waits, "someone to resume the Workspace")
	}
	if ws.Status.Frozen != nil {
		waits = append(waits, "the freeze to end")
	}
	if awaitsItsStep(ws) {
		waits = append(waits, "its turn in the Rollout")
	}
	return strings.Join(waits, " and ")
}

// Approvers says who has approved the waiting plan and how many more must, or is empty where any approval will do.
func Approvers(ws *api.Workspace) string {
	waiting := ws.Status.AwaitingApproval
	if waiting == nil || waiting.Needed == 0 {
		return ""
	}
	if given := ws.Status.Run.Approvers; len(given) > 0 {
		return fmt.Sprintf("Approved by %s. It needs %s.", strings.Join(given, ", "),
			Count(int(waiting.Needed), "more named approver"))
	}
	return fmt.Sprintf("It needs %s.", Count(int(waiting.Needed), "named approver"))
}

// WhyNotCounted is empty when this person's approval of the waiting plan may count.
func WhyNotCounted(ws *api.Workspace, user string) string {
	switch waiting := ws.Status.AwaitingApproval; {
	case waiting.Excluded != "" && waiting.Excluded == user:
		return "you asked for this Operation, so someone else must approve it"
	case waiting.Needed > 0 && slices.Contains(ws.Status.Run.Approvers, user):
		return "you have approved run " + waiting.RunID + " already, and it needs someone else"
	default:
		return ""
	}
}

// Decided reports whether someone has approved or rejected a run. Its plan still waits until a function sees that.
func Decided(ws *api.Workspace, runID string) bool {
	return ws.Annotations[api.AnnotationApproved] == runID || ws.Annotations[api.AnnotationRejected] == runID
}

// Groups gathers the waiting plans. The smallest groups come first and, among equals, the most destructive.
func Groups(workspaces []api.Workspace) []Group {
	groups, index, largest := []Group{}, map[string]int{}, 0
	for i := range workspaces {
		ws := &workspaces[i]
		waiting := ws.Status.AwaitingApproval
		if waiting == nil || Decided(ws, waiting.RunID) {
			continue
		}
		group := Group{
			Summary: waiting.Summary, Violations: ws.Status.PolicyViolations, Caution: Caution(ws),
			Outdated: waiting.Outdated,
		}
		// The digest is a runner's word, so it must not let one namespace's plan be shown in place of another's.
		key, _ := json.Marshal([]any{ws.Namespace, group}) // Strings and numbers always encode.
		at, known := index[string(key)]
		if !known || waiting.Summary.Digest == "" || waiting.Outdated != nil {
			at, groups = len(groups), append(groups, group)
			index[string(key)] = at
		}
		groups[at].Members = append(groups[at].Members,
			WaitingPlan{Namespace: ws.Namespace, Name: ws.Name, RunID: waiting.RunID})
		largest = max(largest, len(groups[at].Members))
	}
	for i := range groups {
		group := &groups[i]
		slices.SortFunc(group.Members, comparePlans)
		var parts []string
		for _, member := range group.Members {
			parts = append(parts, member.Namespace, member.Name, member.RunID)
		}
		group.ID, group.Outlier = "g-"+shorthash.Of(parts...), len(group.Members) < largest
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(len(a.Members), len(b.Members)),
			cmp.Compare(Destructive(b.Summary), Destructive(a.Summary)),
			comparePlans(a.Members[0], b.Members[0]))
	})
	return groups
}

func comparePlans(a, b WaitingPlan) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

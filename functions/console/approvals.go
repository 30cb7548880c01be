package console

import (
	"context"
	"net/http"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const groupsPerPage = 10

type queue struct {
	Groups       []groupView
	Plans, Total int
	Pager        pager
	Stale        bool
	// Fresh is the address of the queue as it is now.
	Fresh string
}

type groupView struct {
	explain.Group
	Plan       *planView
	PlanRemark *remark
	Plans      []memberView
	// Approvable counts the members that this person can approve here.
	Approvable int
}

type memberView struct {
	explain.WaitingPlan
	// Barred says why this person cannot approve it, and Approvers how many more it needs.
	Barred, Approvers string
	// Applies is true when one approval is all that it waits for.
	Applies bool
}

// approvals never changes by itself, since a plan must not join a group under the button. It says when it is out of
// date.
func (v *visit) approvals(ctx context.Context) error {
	waiting, err := v.workspaces(ctx, api.LabelAwaitingApproval+"=true")
	if err != nil {
		return err
	}
	groups := explain.Groups(waiting)
	q := queue{Total: len(groups), Fresh: v.with("seen", "")}
	var ids []string
	for _, group := range groups {
		ids, q.Plans = append(ids, group.ID), q.Plans+len(group.Members)
	}
	shown := page{
		Title: "Approvals", Section: "approvals", Poll: v.with("seen", shorthash.Of(ids...)),
		Pause: forFleets, Data: &q,
	}
	if seen := v.r.Form.Get("seen"); seen != "" {
		q.Stale, shown.Poll = seen != shorthash.Of(ids...), v.r.URL.RequestURI()
		groups = nil // Only the notice is wanted.
	}
	groups, q.Pager = paginate(v, groups, groupsPerPage)
	for _, group := range groups {
		q.Groups = append(q.Groups, groupView{Group: group})
	}
	byPath := map[string]*api.Workspace{}
	for i := range waiting {
		byPath[workspacePath(waiting[i].Namespace, waiting[i].Name)] = &waiting[i]
	}
	if err := parallel.ForEach(ctx, q.Groups, func(group *groupView) error {
		return v.viewGroup(ctx, group, byPath, planBudget/len(q.Groups))
	}); err != nil {
		return err
	}
	v.show(http.StatusOK, "approvals", shown)
	return nil
}

func (v *visit) viewGroup(ctx context.Context, group *groupView, byPath map[string]*api.Workspace, budget int) error {
	first := group.Members[0]
	plan, err := v.PlanOf(ctx, group.Group)
	group.Plan = startOfPlan(plan, budget, workspacePath(first.Namespace, first.Name)+"/runs/"+first.RunID)
	group.PlanRemark = remarkOn(err)
	mayAll, err := v.May(ctx, first.Namespace, "", "patch", "approve")
	if err != nil {
		return err
	}
	for _, member := range group.Members {
		ws := byPath[workspacePath(member.Namespace, member.Name)]
		approvers := explain.Approvers(ws)
		group.Plans = append(group.Plans,
			memberView{member, explain.WhyNotCounted(ws, v.user), approvers, approvers+explain.AfterApproval(ws) == ""})
	}
	err = parallel.ForEach(ctx, group.Plans, func(member *memberView) (err error) {
		may := mayAll
		if !may {
			may, err = v.May(ctx, member.Namespace, member.Name, "patch", "approve")
		}
		if !may {
			member.Barred = "you may not approve it"
		}
		return err
	})
	for _, member := range group.Plans {
		if member.Barred == "" && group.Outdated == nil {
			group.Approvable++
		}
	}
	return err
}

func (v *visit) approveGroup(ctx context.Context) error {
	var plans []explain.WaitingPlan
	for _, chosen := range v.r.PostForm["plan"] {
		parts := strings.Split(chosen, "/")
		if len(parts) != 3 || slices.Contains(parts, "") || checkNames(parts...) != nil {
			return badRequest("each plan must be given as namespace/workspace/run")
		}
		plans = append(plans, explain.WaitingPlan{Namespace: parts[0], Name: parts[1], RunID: parts[2]})
	}
	if len(plans) == 0 {
		return operate.InapplicableRequest("no plan was ticked")
	}
	var result struct{ Approved, Refused, Unknown []operate.Verdict }
	status := http.StatusOK
	for _, verdict := range v.ApproveAll(ctx, plans, v.r.PostForm.Get("acknowledge") == "yes") {
		switch verdict.Error = sentence(verdict.Cause); {
		case verdict.Cause == nil:
			result.Approved = append(result.Approved, verdict)
		case operate.IsOutage(verdict.Cause):
			result.Unknown, status = append(result.Unknown, verdict), http.StatusConflict
		default:
			result.Refused, status = append(result.Refused, verdict), http.StatusConflict
		}
	}
	v.show(status, "verdicts",
		page{Title: "Approvals", Section: "approvals", Namespace: v.r.Form.Get("namespace"), Data: result})
	return nil
}

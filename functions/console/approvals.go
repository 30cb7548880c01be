package console

import (
	"context"
	"net/http"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const groupsPerPage = 20

type queue struct {
	Groups         []groupView
	Plans, Total   int
	Pager          pager
	Stale, Limited bool
	// Fresh is the address of the queue as it is now.
	Fresh string
}

type groupView struct {
	explain.Group
	Plan       *planview.Plan
	PlanError  string
	MayApprove bool
}

// approvals never changes by itself, since a plan must not join a group under the button. It says when it is out of
// date.
func (v *visit) approvals(ctx context.Context) error {
	waiting, limited, err := v.workspaces(ctx, api.LabelAwaitingApproval+"=true")
	if err != nil {
		return err
	}
	groups := explain.Groups(waiting)
	q := queue{Total: len(groups), Limited: limited, Fresh: v.with("seen", "")}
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
	if err := parallel.ForEach(ctx, q.Groups, func(group *groupView) error {
		return v.viewGroup(ctx, group)
	}); err != nil {
		return err
	}
	v.show(http.StatusOK, "approvals", shown)
	return nil
}

func (v *visit) viewGroup(ctx context.Context, group *groupView) (err error) {
	group.Plan, err = v.PlanOf(ctx, group.Members[0])
	group.PlanError = sentence(err)
	// One member tells whether to offer the button. Each approval is checked on its own.
	first := group.Members[0]
	group.MayApprove, err = v.May(ctx, first.Namespace, first.Name, "patch", "approve")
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
		return operate.Refusal("no plan was ticked")
	}
	var result struct{ Approved, Refused []operate.Verdict }
	status := http.StatusOK
	for _, verdict := range v.ApproveAll(ctx, plans, v.r.PostForm.Get("acknowledge") == "yes") {
		if verdict.Error == "" {
			result.Approved = append(result.Approved, verdict)
		} else {
			result.Refused, status = append(result.Refused, verdict), http.StatusConflict
		}
	}
	v.show(status, "verdicts",
		page{Title: "Approvals", Section: "approvals", Namespace: v.r.Form.Get("namespace"), Data: result})
	return nil
}

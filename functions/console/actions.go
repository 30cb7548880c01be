package console

import (
	"context"
	"net/http"
	"net/url"

	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// act answers the buttons of a Workspace's pages.
func (v *visit) act(ctx context.Context) (err error) {
	plan := explain.WaitingPlan{
		Namespace: v.r.PathValue("namespace"), Name: v.r.PathValue("name"), RunID: v.r.Form.Get("run"),
	}
	next := workspacePath(plan.Namespace, plan.Name)
	switch action := v.r.PathValue("action"); action {
	case "approve", "reject":
		if plan.RunID == "" {
			return badRequest("a verdict must name the run that it is for")
		}
		if next += "/runs/" + plan.RunID; action == "approve" {
			_, err = v.Approve(ctx, plan, operate.Acknowledged{
				Violations: v.r.PostForm.Get("acknowledge") == "yes", Outdated: v.r.PostForm.Get("outdated") == "yes",
			})
		} else {
			err = v.Reject(ctx, plan)
		}
	case "override-freeze":
		_, err = v.OverrideFreeze(ctx, plan)
	case "operations":
		next, err = next+"/operations", v.ask(ctx, plan.Namespace, plan.Name)
	case "withdraw":
		next, err = next+"/operations", v.withdraw(ctx, plan.Namespace)
	case "reconcile":
		_, err = v.ReconcileAfter(ctx, plan.Namespace, plan.Name, plan.RunID)
	case "confirm-secret":
		next = "/secrets?" + url.Values{"namespace": {plan.Namespace}}.Encode()
		err = v.ConfirmSecret(ctx, plan.Namespace, plan.Name, v.r.PostForm["rotation"])
	case "destroy":
		_, err = v.Destroy(ctx, plan.Namespace, plan.Name)
	case "forget":
		next = "/history?" + url.Values{"namespace": {plan.Namespace}, "workspace": {plan.Name}}.Encode()
		_, err = v.Forget(ctx, plan.Namespace, plan.Name)
	case "suspend", "resume":
		_, err = v.Suspend(ctx, plan.Namespace, plan.Name, action == "suspend")
	default:
		err = operate.Missing("there is no such action")
	}
	if err != nil && !is[operate.AlreadyApproved](err) {
		return err
	}
	http.Redirect(v.w, v.r, next, http.StatusSeeOther)
	return nil
}

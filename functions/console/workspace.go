package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// heading is the top of each of a Workspace's pages.
type heading struct {
	*api.Workspace
	Path, Tab string
	// Repository has no user name or password.
	Repository string
	MayEdit    bool
	Frozen     *api.Frozen
}

func (v *visit) heading(ctx context.Context, tab string) (h heading, err error) {
	if h.Workspace, err = v.Workspace(ctx, v.r.PathValue("namespace"), v.r.PathValue("name")); err != nil {
		return h, err
	}
	h.Path, h.Tab = workspacePath(h.Namespace, h.Name), tab
	if address, err := address.ParseURL(h.Spec.Source.RepoURL); err == nil {
		h.Repository = address.Key()
	}
	if h.Frozen, err = v.Frozen(ctx, h.Workspace); err != nil {
		return h, err
	}
	h.MayEdit, err = v.MayEdit(ctx, h.Namespace, h.Name)
	return h, err
}

type workspacePage struct {
	Head    heading
	Why     explain.Explanation
	History []runEntry
	// HistoryError is set when the person may not read Runs.
	HistoryError string
	Run          *runView
}

type runEntry struct {
	*api.Run
	Progress explain.Progress
	Cause    string
	Shown    bool
}

type runView struct {
	runEntry
	Path   string
	Latest bool

	Plan      *planview.Plan
	PlanError string
	// Stages are nil until a runner has taken them up.
	Planning, Applying *stage

	// Waiting is true while this very run needs a verdict, and Decided while the functions have yet to act on one.
	Waiting, Decided    bool
	Caution             string
	Outdated            *api.Outdated
	MayApprove, MayEdit bool
	Approval            *api.Approval
	// Approvers says how many more are needed, and NotCounted why this person cannot be one.
	Approvers, NotCounted string
	// Frozen is true while a freeze holds this very run.
	Frozen, MayOverride bool
	OverriddenBy        string
}

func (v *visit) workspace(ctx context.Context) error {
	head, err := v.heading(ctx, "runs")
	if err != nil {
		return err
	}
	ws, pinned := head.Workspace, v.r.PathValue("run")
	p := workspacePage{Head: head}
	runs, err := v.Runs(ctx, ws)
	if apierrors.IsForbidden(err) {
		p.HistoryError = sentence(err)
	} else if err != nil {
		return err
	}
	p.Why = explain.Workspace(ws, runs, time.Now())
	if p.Why.NotReleased, err = v.NotReleased(ctx, ws); err != nil {
		return err
	}
	for i := range runs {
		run := &runs[i]
		p.History = append(p.History, runEntry{
			Run: run, Progress: explain.ProgressOf(ws, run),
			Shown: run.Spec.ID == cmp.Or(pinned, ws.Status.CurrentRunID),
			Cause: explain.CauseOf(run, runs),
		})
	}
	if i := slices.IndexFunc(p.History, func(entry runEntry) bool { return entry.Shown }); i >= 0 {
		if p.Run, err = v.viewRun(ctx, head, p.History[i]); err != nil {
			return err
		}
	} else if pinned != "" && pinned != ws.Status.CurrentRunID {
		return operate.Missing(ws.Name + " has no run " + pinned + " that you may read; only the latest runs are kept")
	}

	shown := page{
		Title: ws.Name, Section: "workspaces", Namespace: v.r.Form.Get("namespace"), Poll: v.r.URL.Path,
		Pause: whileIdle, Data: p,
	}
	if ws.Status.Run.HasJob() || (p.Run != nil && p.Run.Decided) {
		shown.Pause = whileActive
	}
	// Once a page offers to approve a run it stays on that run, so that a newer plan never slips under the button.
	if p.Run != nil && p.Run.Waiting {
		shown.Poll = p.Run.Path
	}
	v.show(http.StatusOK, "workspace", shown)
	return nil
}

func (v *visit) viewRun(ctx context.Context, head heading, entry runEntry) (_ *runView, err error) {
	ws, run := head.Workspace, entry.Run
	view := &runView{
		runEntry: entry, Path: head.Path + "/runs/" + run.Spec.ID, Latest: run.Spec.ID == ws.Status.CurrentRunID,
		MayEdit: head.MayEdit,
	}
	view.Planning, view.Applying = v.viewStage(ctx, view, names.JobPlan), v.viewStage(ctx, view, names.JobApply)
	if run.Status.Summary != nil {
		view.Plan, err = v.Plan(ctx, run)
		view.PlanError = sentence(err)
	}
	if run.Spec.Apply != nil {
		view.Approval, view.OverriddenBy = run.Spec.Apply.Approval, run.Spec.Apply.OverriddenBy
	} else if view.Latest && ws.Status.Run != nil {
		view.Approval, view.OverriddenBy = ws.Status.Run.Approval, ws.Status.Run.OverriddenBy
	}
	if view.Frozen = view.Latest && ws.Status.Frozen != nil; view.Frozen {
		if view.MayOverride, err = v.May(ctx, ws.Namespace, ws.Name, "patch", "override-freeze"); err != nil {
			return nil, err
		}
	}
	if waiting := ws.Status.AwaitingApproval; waiting == nil || waiting.RunID != run.Spec.ID {
		return view, nil
	}
	// The violations to acknowledge are those that Approve goes by.
	run.Status.Violations = ws.Status.PolicyViolations
	view.Decided = explain.Decided(ws, run.Spec.ID)
	view.Waiting, view.Caution, view.Outdated = !view.Decided, explain.Caution(ws), ws.Status.AwaitingApproval.Outdated
	view.Approvers, view.NotCounted = explain.Approvers(ws), explain.WhyNotCounted(ws, v.user)
	view.MayApprove, err = v.May(ctx, ws.Namespace, ws.Name, "patch", "approve")
	return view, err
}

func (v *visit) variables(ctx context.Context) error {
	head, err := v.heading(ctx, "variables")
	if err != nil {
		return err
	}
	variables, variablesErr := v.Variables(ctx, head.Workspace)
	outputs, outputsErr := v.Outputs(ctx, head.Workspace, false)
	v.show(http.StatusOK, "variables", page{Title: head.Name, Section: "workspaces", Data: struct {
		Head heading
		operate.Variables
		Outputs                      []operate.Output
		VariablesError, OutputsError string
	}{head, variables, outputs, sentence(variablesErr), sentence(outputsErr)}})
	return nil
}

func (v *visit) act(ctx context.Context) (err error) {
	plan := explain.WaitingPlan{
		Namespace: v.r.PathValue("namespace"), Name: v.r.PathValue("name"), RunID: v.r.PostForm.Get("run"),
	}
	next := workspacePath(plan.Namespace, plan.Name)
	switch action := v.r.PathValue("action"); action {
	case "approve", "reject":
		if plan.RunID == "" || checkNames(plan.RunID) != nil {
			return badRequest("a verdict must name the run that it is for")
		}
		if next += "/runs/" + plan.RunID; action == "approve" {
			_, err = v.Approve(ctx, plan, operate.Acknowledged{
				Violations: v.r.PostForm.Get("acknowledge") == "yes", Outdated: v.r.PostForm.Get("outdated") == "yes",
			})
		} else {
			_, err = v.Reject(ctx, plan)
		}
	case "override-freeze":
		_, err = v.OverrideFreeze(ctx, plan)
	case "operations":
		err = v.ask(ctx, plan.Namespace, plan.Name)
	case "reconcile":
		_, err = v.Reconcile(ctx, plan.Namespace, plan.Name)
	case "suspend", "resume":
		_, err = v.Suspend(ctx, plan.Namespace, plan.Name, action == "suspend")
	default:
		err = operate.Missing("there is no such action")
	}
	if err == nil {
		http.Redirect(v.w, v.r, next, http.StatusSeeOther)
	}
	return err
}

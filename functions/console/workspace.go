package console

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/judge"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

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
	Approval *api.Approval
	Shown    bool
}

type runView struct {
	runEntry
	Path   string
	Latest bool

	Plan       *planView
	PlanRemark *remark
	// Stages are nil until a runner has taken them up.
	Planning, Applying *stage

	// Waiting is true while this very run needs a verdict, and Decided while the functions have yet to act on one.
	Waiting, Decided    bool
	Caution             string
	Outdated            *api.Outdated
	MayApprove, MayEdit bool
	// Approvers says how many more are needed, and NotCounted why this person cannot be one.
	Approvers, NotCounted string
	// Unapplied is true while this very run needs no verdict, but can still be rejected.
	Unapplied bool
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
	if pinned == ws.Status.CurrentRunID && ws.Status.Run.IsProbe() {
		pinned = ""
	}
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
	if p.Why.Reads, err = v.StatesRead(ctx, ws); err != nil {
		return err
	}
	unrun, err := v.LeftOut(ctx, ws)
	if err != nil {
		return err
	}
	p.Why.Warnings = append(p.Why.Warnings, unrun...)
	for i := range runs {
		run := &runs[i]
		p.History = append(p.History, runEntry{
			Run: run, Progress: explain.ProgressOf(ws, run),
			Shown: run.Spec.ID == cmp.Or(pinned, ws.Status.ShownRunID()),
			Cause: explain.CauseOf(run, runs), Approval: explain.ApprovalOf(ws, run),
		})
	}
	if i := slices.IndexFunc(p.History, func(entry runEntry) bool { return entry.Shown }); i >= 0 {
		if p.Run, err = v.viewRun(ctx, head, p.History[i]); err != nil {
			return err
		}
	} else if pinned != "" && pinned != ws.Status.CurrentRunID {
		return operate.Missing(ws.Name + " has no run " + pinned + " that you may read; only the latest runs are kept")
	}

	p.Head.ShowsLatest = p.Run != nil && p.Run.Latest
	shown := page{Title: ws.Name, Section: "workspaces", Poll: v.r.URL.RequestURI(), Pause: whileIdle, Data: p}
	if ws.Status.Run.HasJob() || (p.Run != nil && p.Run.Decided) {
		shown.Pause = whileActive
	}
	// Once a page offers a verdict on a plan it stays on that run, so that a newer plan never slips under the button.
	if p.Run != nil && p.Run.Latest && ws.Status.Run.Stage == api.StagePlanned {
		shown.Poll = (&url.URL{Path: p.Run.Path, RawQuery: v.r.URL.RawQuery}).String()
	}
	v.show(http.StatusOK, "workspace", shown)
	return nil
}

func (v *visit) viewRun(ctx context.Context, head heading, entry runEntry) (_ *runView, err error) {
	ws, run := head.Workspace, entry.Run
	view := &runView{
		runEntry: entry, Path: head.Path + "/runs/" + run.Spec.ID, Latest: run.Spec.ID == ws.Status.ShownRunID(),
		MayEdit: head.MayEdit,
	}
	run.Status.Violations = judge.Findings(run)
	view.Planning, view.Applying = v.viewStage(ctx, view, names.JobPlan), v.viewStage(ctx, view, names.JobApply)
	if run.Status.Summary != nil {
		plan, err := v.Plan(ctx, run)
		view.Plan, view.PlanRemark = v.viewPlan(run, plan, view.Path), remarkOn(err)
	}
	if run.Spec.Apply != nil {
		view.OverriddenBy = run.Spec.Apply.OverriddenBy
	} else if view.Latest && ws.Status.Run != nil {
		view.OverriddenBy = ws.Status.Run.OverriddenBy
	}
	if view.Frozen = view.Latest && ws.Status.Frozen != nil; view.Frozen {
		if view.MayOverride, err = v.May(ctx, ws.Namespace, ws.Name, "patch", "override-freeze"); err != nil {
			return nil, err
		}
	}
	if waiting := ws.Status.AwaitingApproval; waiting == nil || waiting.RunID != run.Spec.ID {
		if explain.MayBeRejected(ws, run) {
			view.Decided = ws.Annotations[api.AnnotationRejected] == run.Spec.ID
			if view.Unapplied = !view.Decided; !view.MayEdit {
				view.MayApprove, err = v.May(ctx, ws.Namespace, ws.Name, "patch", "approve")
			}
		}
		return view, err
	}
	// The violations to acknowledge are those that Approve goes by.
	run.Status.Violations = ws.Status.PolicyViolations
	view.Decided = explain.Decided(ws, run.Spec.ID) || explain.IsRequested(ws)
	view.Waiting, view.Caution, view.Outdated = !view.Decided, explain.Caution(ws), ws.Status.AwaitingApproval.Outdated
	view.Approvers, view.NotCounted = explain.Approvers(ws), explain.WhyNotCounted(ws, v.user)
	view.MayApprove, err = v.May(ctx, ws.Namespace, ws.Name, "patch", "approve")
	return view, err
}

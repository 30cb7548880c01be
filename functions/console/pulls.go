package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
)

const pullRequestsPerPage = 50

func (v *visit) pullRequests(ctx context.Context) error {
	all, err := readable(ctx, v, func(namespace string) ([]api.PullRequest, error) {
		return v.PullRequests(ctx, namespace)
	})
	if err != nil {
		return err
	}
	shown, pages := paginate(v, all, pullRequestsPerPage)
	v.show(http.StatusOK, "pulls", page{
		Title: "Pull requests", Section: "pulls", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: struct {
			PullRequests []api.PullRequest
			Pager        pager
		}{shown, pages},
	})
	return nil
}

type pullRequestPage struct {
	*api.PullRequest
	Path     string
	Previews []api.Preview
	// Shown is the preview that the address names, or the only one.
	Shown      *api.Preview
	Plan       *planView
	PlanRemark *remark
}

func (v *visit) pullRequest(ctx context.Context) error {
	pr, err := v.PullRequest(ctx, v.r.PathValue("namespace"), v.r.PathValue("name"))
	if err != nil {
		return err
	}
	p := pullRequestPage{PullRequest: pr, Path: "/pulls/" + pr.Namespace + "/" + pr.Name}
	workspace := v.r.PathValue("workspace")
	if p.Previews, err = v.Previews(ctx, pr); err != nil {
		return err
	}
	if workspace == "" && len(p.Previews) == 1 {
		workspace = p.Previews[0].Spec.Workspace
	}
	if workspace != "" {
		var run *api.Run
		if p.Shown, run, err = v.Preview(ctx, pr, workspace); err != nil {
			return err
		}
		if run != nil && p.Shown.Status.Found != nil {
			plan, err := v.Plan(ctx, run)
			p.Plan, p.PlanRemark = v.viewPlan(run, plan, p.Path+"/"+workspace), remarkOn(err)
		}
	}
	v.show(http.StatusOK, "pull", page{
		Title: fmt.Sprint("Pull request ", pr.Spec.Number), Section: "pulls", Poll: v.r.URL.RequestURI(),
		Pause: whileIdle, Data: p,
	})
	return nil
}

func (v *visit) previewLog(ctx context.Context) error {
	pr, err := v.PullRequest(ctx, v.r.PathValue("namespace"), v.r.PathValue("name"))
	if err != nil {
		return err
	}
	_, run, err := v.Preview(ctx, pr, v.r.PathValue("workspace"))
	if run == nil {
		return cmp.Or[error](err, operate.Missing("this preview has no run"))
	}
	return v.writeLog(ctx, run, names.JobPlan)
}

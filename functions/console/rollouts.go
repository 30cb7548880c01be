package console

import (
	"context"
	"net/http"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	rolloutsPerPage = 20
	namedPerStep    = 5
)

type rolloutView struct {
	Why        explain.Explanation
	Steps      []stepView
	Unselected []string
}

type stepView struct {
	api.StepStatus
	State explain.State
	// Named are the most urgent members. Others are drawn as dots.
	Named, Others []*api.Workspace
}

func (v *visit) rollouts(ctx context.Context) error {
	rollouts, err := readable(ctx, v, func(namespace string) ([]api.Rollout, error) {
		var list api.RolloutList
		err := v.Client.List(ctx, kube.Query{Namespace: namespace}, &list)
		return list.Items, err
	})
	if err != nil {
		return err
	}
	members, err := v.workspaces(ctx, api.LabelInRollout+"=true")
	if err != nil {
		return err
	}
	var data struct {
		Rollouts []rolloutView
		Pager    pager
	}
	rollouts, data.Pager = paginate(v, rollouts, rolloutsPerPage)
	for i := range rollouts {
		data.Rollouts = append(data.Rollouts, viewRollout(&rollouts[i], members))
	}
	v.show(http.StatusOK, "rollouts",
		page{Title: "Rollouts", Section: "rollouts", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: data})
	return nil
}

func viewRollout(order *api.Rollout, workspaces []api.Workspace) rolloutView {
	members := operate.MembersByStep(order, workspaces)
	view := rolloutView{Why: explain.Rollout(order, members), Unselected: order.Status.Unselected}
	members = append(members, make([][]*api.Workspace, len(order.Status.Steps))...) // The status may lag the spec.
	for i, status := range order.Status.Steps {
		slices.SortStableFunc(members[i], byUrgency)
		named := min(len(members[i]), namedPerStep)
		step := stepView{
			StepStatus: status, State: explain.Waiting, Named: members[i][:named], Others: members[i][named:],
		}
		if current := int(order.Status.CurrentStep); i < current {
			step.State = explain.Ready
		} else if i == current {
			step.State = view.Why.State
		}
		view.Steps = append(view.Steps, step)
	}
	return view
}

package console

import (
	"context"
	"net/http"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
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
	rollouts, limited, err := readable(ctx, v, func(namespace string) ([]api.Rollout, error) {
		var list api.RolloutList
		err := v.Client.List(ctx, kube.Query{Namespace: namespace}, &list)
		return list.Items, err
	})
	if err != nil {
		return err
	}
	members, _, err := v.workspaces(ctx, api.LabelInRollout+"=true")
	if err != nil {
		return err
	}
	var data struct {
		Rollouts []rolloutView
		Pager    pager
		Limited  bool
	}
	rollouts, data.Pager = paginate(v, rollouts, rolloutsPerPage)
	for i := range rollouts {
		data.Rollouts = append(data.Rollouts, viewRollout(&rollouts[i], members))
	}
	data.Limited = limited
	v.show(http.StatusOK, "rollouts",
		page{Title: "Rollouts", Section: "rollouts", Poll: v.r.URL.RequestURI(), Pause: forFleets, Data: data})
	return nil
}

func viewRollout(order *api.Rollout, workspaces []api.Workspace) rolloutView {
	view := rolloutView{
		Why:        explain.Object(explain.KindRollout, &order.ObjectMeta, &order.Status.Summary),
		Unselected: order.Status.Unselected,
	}
	if order.Status.Reason == api.ReasonLevelProgressing {
		view.Why.State = explain.Running
	}
	steps, _ := rollout.StepsOf(order) // The status reports an invalid selector.
	members := map[int][]*api.Workspace{}
	for i := range workspaces {
		if ws := &workspaces[i]; ws.Namespace == order.Namespace && ws.Spec.ProjectRef.Name == order.Name {
			step := steps.Of(ws)
			members[step] = append(members[step], ws)
		}
	}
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

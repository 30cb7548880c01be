package operate

import (
	"cmp"
	"context"
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// MembersByStep picks a Rollout's members from any Workspaces.
func MembersByStep(order *api.Rollout, workspaces []api.Workspace) [][]*api.Workspace {
	steps, _ := rollout.StepsOf(order) // The status reports an invalid selector.
	members := make([][]*api.Workspace, len(steps))
	for i := range workspaces {
		if ws := &workspaces[i]; ws.Namespace == order.Namespace && ws.Spec.ProjectRef.Name == order.Name {
			if step := steps.Of(ws); step >= 0 {
				members[step] = append(members[step], ws)
			}
		}
	}
	return members
}

func (o *Operator) whyRollout(ctx context.Context, namespace, name string) (explain.Explanation, error) {
	order, err := kube.Find[api.Rollout](ctx, o.Client, namespace, name)
	if order == nil {
		return explain.Explanation{}, cmp.Or(err,
			error(Missing(fmt.Sprintf("namespace %s has no Rollout %s", namespace, name))))
	}
	members, err := o.Workspaces(ctx, kube.Query{Namespace: namespace, Labels: api.LabelInRollout + "=true"})
	return explain.Rollout(order, MembersByStep(order, members)), unlessForbidden(err)
}

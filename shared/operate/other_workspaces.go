package operate

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// LeftOut warns of the named workspaces in a Workspace's backend that no Workspace of its namespace runs.
func (o *Operator) LeftOut(ctx context.Context, ws *api.Workspace) (warnings []string, _ error) {
	if len(ws.Status.OtherWorkspaces.Names) == 0 {
		return nil, nil
	}
	query := kube.Query{Namespace: ws.Namespace}
	if repository := ws.Labels[api.LabelRepository]; repository != "" {
		query.Labels = api.LabelRepository + "=" + repository
	}
	all, err := o.Workspaces(ctx, query)
	if err != nil {
		return nil, unlessForbidden(err)
	}
	if warning := leftOut(ws, byLocation(all)); warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings, nil
}

func byLocation(all []api.Workspace) map[string][]*api.Workspace {
	found := map[string][]*api.Workspace{}
	for i := range all {
		location := inputs.Location(all[i].Spec.Source)
		found[location] = append(found[location], &all[i])
	}
	return found
}

// leftOut counts a workspace as run by a Workspace of the same folder and backend settings, on any branch.
func leftOut(ws *api.Workspace, located map[string][]*api.Workspace) string {
	names := slices.Clone(ws.Status.OtherWorkspaces.Names)
	for _, other := range located[inputs.Location(ws.Spec.Source)] {
		if equality.Semantic.DeepEqual(other.Spec.Backend, ws.Spec.Backend) {
			names = slices.DeleteFunc(names, func(name string) bool { return name == other.Spec.Terraform.Workspace })
		}
	}
	return explain.LeftOut(ws, names)
}

func (c checker) namedWorkspaces(context.Context) (Grade, string, error) {
	all, err := c.allWorkspaces()
	located, first, folders := byLocation(all), "", map[string]bool{}
	for i := range all {
		if warning := leftOut(&all[i], located); warning != "" {
			if folders[inputs.Location(all[i].Spec.Source)] = true; first == "" {
				first = warning
			}
		}
	}
	switch len(folders) {
	case 0:
		return Pass, "No run has found a workspace in its backend that nothing runs.", err
	case 1:
		return Warn, first, err
	default:
		return Warn, fmt.Sprintf("%s (And %s.)", first, explain.Count(len(folders)-1, "more root")), err
	}
}

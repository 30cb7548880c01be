package runnerslots

import (
	"context"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Priority is the value of the queued label.
type Priority string

// Drift checks and retries are routine. All else that a person or a change asked for is urgent.
const (
	Urgent  Priority = "urgent"
	Routine Priority = "routine"
)

// Waiting lists the Workspaces queued at one priority, those whose last run is oldest first.
func (p *Pool) Waiting(ctx context.Context, priority Priority) (waiting []api.Workspace, err error) {
	query := kube.Query{Labels: api.LabelQueued + "=" + string(priority)}
	err = kube.EachWorkspacePage(ctx, p.Client, query, func(page []api.Workspace) error {
		for _, ws := range page {
			brief := api.Workspace{Spec: api.WorkspaceSpec{ProjectRef: ws.Spec.ProjectRef}}
			brief.Namespace, brief.Name, brief.Status.LastReconcileTime = ws.Namespace, ws.Name, &ws.CreationTimestamp
			if ws.Status.LastReconcileTime != nil {
				brief.Status.LastReconcileTime = ws.Status.LastReconcileTime
			}
			brief.Status.LastReconcileTime = brief.Status.LastReconcileTime.DeepCopy() // Lets the page be collected.
			waiting = append(waiting, brief)
		}
		return nil
	})
	slices.SortStableFunc(waiting, func(a, b api.Workspace) int {
		return a.Status.LastReconcileTime.Compare(b.Status.LastReconcileTime.Time)
	})
	return waiting, err
}

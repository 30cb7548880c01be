package rolloutsync

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// awaitedWorkspace names one that a deleted Project binds and whose deletion destroys, or is empty. It need not be
// deleted yet: a tool that deletes both may begin with the Project, whose rules must still hold the destroy.
func awaitedWorkspace(ctx context.Context, reader kube.Reader, project *api.Project) (name string, _ error) {
	namespace, err := kube.Find[corev1.Namespace](ctx, reader, "", project.Namespace)
	if namespace == nil || namespace.DeletionTimestamp != nil {
		return "", err
	}
	if going, err := kube.KindIsGoing(ctx, reader, "projects"); going || err != nil {
		return "", err
	}
	all := kube.Query{Namespace: project.Namespace}
	err = kube.EachWorkspacePage(ctx, reader, all, func(page []api.Workspace) error {
		for i := range page {
			if ws := &page[i]; name == "" && ws.Spec.DeletionPolicy == api.DeletionDestroy && binds(project, ws) {
				name = ws.Name
			}
		}
		return nil
	})
	return name, kube.IgnoreNotFound(err)
}

func binds(project *api.Project, ws *api.Workspace) bool {
	return ws.Spec.ProjectRef.Name == project.Name ||
		(slices.Contains(ws.Status.Projects, project.Name) && !slices.Contains(project.Spec.Released, ws.Name))
}

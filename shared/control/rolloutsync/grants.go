// Package rolloutsync reconciles a Project and its Rollout: their statuses, and which members may run.
package rolloutsync

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// Members selects a Project's Workspaces.
func Members(namespace, project string) kube.Query {
	return kube.Query{Namespace: namespace, Fields: "spec.projectRef.name=" + project}
}

// Reconcile handles the Project and the Rollout of one name. Neither need exist.
// In a namespace that is not managed it only lets a deleted Project go.
func Reconcile(ctx context.Context, client kube.Client, namespace, name string, managed bool) error {
	return kube.RetryConflicts(func() error {
		// Members are read first, so that a grant is never written onto a member newer than the Project it came from.
		members, err := listMembers(ctx, client, namespace, name)
		if err != nil {
			return err
		}
		project, err := kube.Find[api.Project](ctx, client, namespace, name)
		if err != nil {
			return err
		}
		order, err := kube.Find[api.Rollout](ctx, client, namespace, name)
		if err != nil {
			return err
		}
		active := project != nil && project.DeletionTimestamp == nil
		if !managed && (active || project == nil) {
			return nil
		}
		var progress api.RolloutStatus
		var granted map[string]bool
		if order != nil {
			progress, granted = rollout.Progress(order, members)
		}

		if err := parallel.ForEach(ctx, members, func(member *api.Workspace) error {
			return kube.IgnoreNotFound(kube.EditMetadata(ctx, client, member, func(meta *metav1.ObjectMeta) {
				kube.SetOrDelete(meta.Annotations, api.AnnotationExecutionAllowed,
					kube.Flag(active && (order == nil || granted[member.Name])))
				kube.SetOrDelete(meta.Labels, api.LabelInRollout, kube.Flag(order != nil))
			}))
		}); err != nil {
			return err
		}
		if order != nil && !equality.Semantic.DeepEqual(order.Status, progress) {
			order.Status = progress
			if err := kube.IgnoreNotFound(client.UpdateStatus(ctx, order)); err != nil {
				return err
			}
		}
		if project == nil {
			return nil
		}
		awaited := ""
		if managed && !active && project.HasRules() {
			if awaited, err = awaitedWorkspace(ctx, client, project); err != nil {
				return err
			}
		}
		return kube.IgnoreNotFound(updateProject(ctx, client, project, order != nil, awaited))
	})
}

// listMembers drops the bulk of each member as it goes, since a Project may have thousands.
func listMembers(
	ctx context.Context, reader kube.Reader, namespace, project string,
) (members []api.Workspace, err error) {
	err = kube.EachWorkspacePage(ctx, reader, Members(namespace, project), func(page []api.Workspace) error {
		for _, ws := range page {
			ws.ManagedFields, ws.Spec = nil, api.WorkspaceSpec{}
			members = append(members, ws)
		}
		return nil
	})
	return members, kube.IgnoreNotFound(err) // The kind may be the first to go when the product is removed.
}

// updateProject lets a deleted Project go, unless a member is awaited.
func updateProject(
	ctx context.Context, client kube.Client, project *api.Project, hasRollout bool, awaited string,
) error {
	deleting := project.DeletionTimestamp != nil
	err := kube.EditMetadata(ctx, client, project, func(meta *metav1.ObjectMeta) {
		if deleting && awaited == "" {
			meta.Finalizers = slices.DeleteFunc(meta.Finalizers, func(name string) bool {
				return name == api.Finalizer
			})
		} else if !deleting && !slices.Contains(meta.Finalizers, api.Finalizer) {
			meta.Finalizers = append(meta.Finalizers, api.Finalizer)
		}
	})
	if err != nil || (deleting && awaited == "") {
		return err
	}
	before := project.Status.DeepCopy()
	project.Status.ObservedGeneration = project.Generation
	switch {
	case deleting:
		project.Status.MarkWaiting(api.PhaseDeleting, api.ReasonAwaitingMembers, fmt.Sprintf(
			"Workspace %s has deletionPolicy: Destroy, and this Project's rules must hold for its destroy. "+
				"Delete it or set deletionPolicy: Retain, or remove the Project's approvals and windows.", awaited))
	case hasRollout:
		project.Status.MarkReady(api.PhaseReady, api.ReasonManagedByRollout,
			"The Rollout of the same name decides which members may run.")
	default:
		project.Status.MarkReady(api.PhaseReady, api.ReasonDefaultParallel, "Every member may run.")
	}
	if equality.Semantic.DeepEqual(before, &project.Status) {
		return nil
	}
	return client.UpdateStatus(ctx, project)
}

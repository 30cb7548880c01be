package advance

import (
	"context"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// release removes what the garbage collector would not, and then the finalizer. State is never removed.
func (a *Advancer) release(ctx context.Context, f *facts, box api.Outbox) error {
	ws := f.ws
	runs, jobs, err := a.listHistory(ctx, ws)
	if err != nil {
		return err
	}
	jobs.Items = slices.DeleteFunc(jobs.Items, func(job batchv1.Job) bool {
		return execution.RunOf(&job, runs.Items) == nil && job.Labels[api.LabelRunID] != ws.Status.CurrentRunID
	})
	var leftovers []kube.Object
	outputs, err := kube.FindMetadata(ctx, a.env.Client, api.KindSecret, ws.Namespace, names.Outputs(ws.Name))
	if err != nil {
		return err
	}
	// The values to mask stay for as long as a state may hold them.
	destroyed := ws.Status.Run.Work() == api.RunDestroy && ws.Status.Run.Result().Succeeded()
	if destroyed {
		name := names.KnownSecrets(names.StateKey(ws.Name, &ws.Spec))
		known, err := kube.FindMetadata(ctx, a.env.Client, api.KindSecret, ws.Namespace, name)
		if err != nil {
			return err
		}
		if known != nil {
			leftovers = append(leftovers, &corev1.Secret{ObjectMeta: known.ObjectMeta})
		}
	}
	// A slow replica must not take what belongs to a new Workspace of the same name. What it has listed is ours
	// if the Workspace is still this version now.
	if err := a.confirmUnchanged(ctx, ws); err != nil {
		return err
	}
	if outputs != nil && outputs.Labels[api.LabelManagedBy] == api.ManagedBy &&
		outputs.Labels[api.LabelWorkspace] == names.Label(ws.Name) {
		leftovers = append(leftovers, &corev1.Secret{ObjectMeta: outputs.ObjectMeta})
	}
	message, by := f.describeDeletion(destroyed)
	if err := a.emptyOutbox(ctx, f, box, message, by); err != nil {
		return err
	}
	if err := execution.RemoveAll(ctx, a.env.Client, jobs.Items, runs.Items...); err != nil {
		return err
	}
	for _, obj := range leftovers {
		if err := a.remove(ctx, obj); err != nil {
			return err
		}
	}
	if err := a.leaveState(ctx, ws); err != nil {
		return err
	}
	if err := kube.EditMetadata(ctx, a.env.Client, ws, func(meta *metav1.ObjectMeta) {
		meta.Finalizers = slices.DeleteFunc(meta.Finalizers, func(name string) bool { return name == api.Finalizer })
	}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	Event(ctx, a.env, ws, corev1.EventTypeNormal, "Deleted", message)
	return nil
}

// emptyOutbox does not wait for the notify function, which may have been removed with the product.
func (a *Advancer) emptyOutbox(ctx context.Context, f *facts, box api.Outbox, message, by string) error {
	last := workspaceNotice(f.ws, events.TypeDeleted, api.ActionDeletion, message)
	last.By = by
	last.ID, last.Number, last.Time = "d"+strings.TrimLeft(last.ID, "g0123456789"), box.Count+1, metav1.NewTime(f.now)
	_, err := a.outbox.Dispatch(ctx, f.ws, append(slices.DeleteFunc(box.Notices, isRoutine), last))
	kindIsGone := apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err)
	if kindIsGone || (f.namespaceOrCRDDeleting && kube.IsRefusal(err)) {
		return nil // The History's kind, or the system namespace, is going too.
	}
	return err
}

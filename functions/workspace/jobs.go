package workspace

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (h handler) job(ctx context.Context, hint host.Hint) error {
	var job batchv1.Job
	known := hint.Snapshot(&job)
	// Between a pod's end and its Job's, the controller counts the pod in several steps.
	counting := job.Status.Succeeded+job.Status.Failed > 0 || job.Status.UncountedTerminatedPods != nil &&
		len(job.Status.UncountedTerminatedPods.Succeeded)+len(job.Status.UncountedTerminatedPods.Failed) > 0
	if known && !hint.Gone && len(job.Status.Conditions) == 0 &&
		(job.Status.StartTime == nil || job.Status.Active > 0 || counting) {
		return nil
	}
	if name := job.Labels[api.LabelOperation]; name != "" {
		return h.operation(ctx, hint.Namespace, name)
	}
	ws, err := h.owner(ctx, hint.Namespace, hint.Name, job.Labels[api.LabelWorkspace])
	if ws == nil || (known && isOver(ws, &job.ObjectMeta, hint.Gone)) {
		return err
	}
	return h.advancer.Advance(ctx, ws.Namespace, ws.Name)
}

func (h handler) pod(ctx context.Context, hint host.Hint) error {
	var pod corev1.Pod
	if !hint.Snapshot(&pod) {
		return nil
	}
	hasEnded := execution.RunnerEnd(&pod) != nil
	if name := pod.Labels[api.LabelOperation]; name != "" && hasEnded {
		return h.operation(ctx, hint.Namespace, name)
	}
	trouble, _ := execution.PodTrouble(&pod)
	isSound := trouble == "" && !hint.Gone && !hasEnded
	if isSound && pod.Status.Phase != corev1.PodRunning {
		return nil
	}
	ws, err := h.owner(ctx, hint.Namespace, pod.Labels[batchv1.JobNameLabel], pod.Labels[api.LabelWorkspace])
	// A pod that starts matters only where it has shown trouble.
	if ws == nil || isOver(ws, &pod.ObjectMeta, hint.Gone) || (isSound && h.advancer.AwaitsOnlyItsJob(ws)) {
		return err
	}
	return h.advancer.Advance(ctx, ws.Namespace, ws.Name)
}

// isOver reports a Job or pod that its Workspace no longer waits for. Several events follow each runner's end, and
// what else there is to do comes with the Workspace's own, or with the tick if a launch failed after a deletion.
func isOver(ws *api.Workspace, object *metav1.ObjectMeta, isGone bool) bool {
	isPruned := (isGone || object.DeletionTimestamp != nil) && object.Labels[api.LabelRunID] != ws.Status.CurrentRunID
	return ws.DeletionTimestamp == nil && (isPruned || !ws.Status.Run.HasJob())
}

// owner finds a Job's Workspace by its label when that holds the whole name, and otherwise through the Run.
func (h handler) owner(ctx context.Context, namespace, job, label string) (*api.Workspace, error) {
	if names.IsWhole(label) {
		return kube.Find[api.Workspace](ctx, h.env.Client, namespace, label)
	}
	name, ours := names.RunOfJob(job)
	if !ours || !names.IsWhole(name) {
		return nil, nil
	}
	run, err := kube.Find[api.Run](ctx, h.env.Client, namespace, name)
	if run == nil || run.Status.Result != "" {
		return nil, err
	}
	return kube.Find[api.Workspace](ctx, h.env.Client, namespace, run.Spec.Workspace)
}

package runjob

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// RunnerEnd is how the kubelet saw a pod's runner end, or nil. A service mesh may put its own container first, so the
// runner is found by its name.
func RunnerEnd(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	for _, container := range pod.Status.ContainerStatuses {
		// ContainerStatusUnknown is the kubelet's guess about a container that it has lost track of.
		if ended := container.State.Terminated; ended != nil && container.Name == pod.Labels[api.LabelJobType] &&
			ended.Reason != "ContainerStatusUnknown" {
			return ended
		}
	}
	return nil
}

// IsKeptBySidecar reports that a Job's runner has ended in a pod that will never end by itself.
func IsKeptBySidecar(pods []corev1.Pod) bool {
	runsOn := func(container corev1.ContainerStatus) bool { return container.State.Terminated == nil }
	return slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		return RunnerEnd(&pod) != nil && pod.DeletionTimestamp == nil &&
			slices.ContainsFunc(pod.Status.ContainerStatuses, runsOn)
	})
}

// ListPods reads the pods of a run's Job, which they may outlive.
func ListPods(ctx context.Context, reader kube.Reader, namespace, runID, jobType string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	selector := labels.Set{api.LabelRunID: runID, api.LabelJobType: jobType}
	err := reader.List(ctx, kube.Query{Namespace: namespace, Labels: selector.String()}, &pods)
	return pods.Items, err
}

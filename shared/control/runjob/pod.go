package runjob

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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

// IsKeptBySidecar reports a pod whose runner has ended, and that will never end by itself.
func IsKeptBySidecar(pod *corev1.Pod) bool {
	return RunnerEnd(pod) != nil && pod.DeletionTimestamp == nil &&
		slices.ContainsFunc(pod.Status.ContainerStatuses, func(container corev1.ContainerStatus) bool {
			return container.State.Terminated == nil
		})
}

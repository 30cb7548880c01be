package execution

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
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

// IsKeptBySidecar reports that a Job's runner has ended in a pod that will never end by itself.
func IsKeptBySidecar(pods []corev1.Pod) bool {
	runsOn := func(container corev1.ContainerStatus) bool { return container.State.Terminated == nil }
	return slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		return RunnerEnd(&pod) != nil && pod.DeletionTimestamp == nil &&
			slices.ContainsFunc(pod.Status.ContainerStatuses, runsOn)
	})
}

// runnerStarted looks past the phase, which stays Pending for as long as any sidecar has not started.
func runnerStarted(pod *corev1.Pod) bool {
	runnerRuns := func(container corev1.ContainerStatus) bool {
		return container.Name == pod.Labels[api.LabelJobType] && container.State.Running != nil
	}
	return pod.Status.Phase != corev1.PodPending || slices.ContainsFunc(pod.Status.ContainerStatuses, runnerRuns)
}

func podEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed || RunnerEnd(pod) != nil
}

// End is the condition that ended a Job, or nil.
func End(job *batchv1.Job) *batchv1.JobCondition {
	if job == nil {
		return nil
	}
	for i, condition := range job.Status.Conditions {
		if (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) &&
			condition.Status == corev1.ConditionTrue {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

package execution

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// PodTrouble says why a pod has not started, or returns empty strings when nothing is wrong.
func PodTrouble(pod *corev1.Pod) (reason, message string) {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse &&
			condition.Reason == corev1.PodReasonUnschedulable {
			return api.ReasonPodUnschedulable, fmt.Sprintf("No node can run pod %s: %s", pod.Name, condition.Message)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		switch waiting := container.State.Waiting; {
		case strings.HasPrefix(container.Name, runprotocol.StepPrefix) && failed(container):
			return api.ReasonPodConfigMissing, fmt.Sprintf(
				"Pod %s cannot start a step in image %s (%s). Check that the image is for this node's platform.",
				pod.Name, container.Image, container.State.Terminated.Reason)
		case waiting == nil:
		case strings.Contains(waiting.Reason, "Image"):
			// The kubelet alternates between two reasons and messages here; one steady text avoids a write for each.
			return api.ReasonImagePullFailed, fmt.Sprintf(
				"Pod %s cannot pull image %s. Check the name and the pull secrets.", pod.Name, container.Image)
		case strings.HasPrefix(waiting.Reason, "CreateContainer") || waiting.Reason == "RunContainerError":
			return api.ReasonPodConfigMissing, fmt.Sprintf("Pod %s cannot start: %s", pod.Name, waiting.Message)
		}
	}
	return "", ""
}

// whyStuck says why the Job's runner has not started.
func (f Facts) whyStuck(now time.Time) (reason, message string) {
	for i := range f.Pods {
		if reason, message = PodTrouble(&f.Pods[i]); reason != "" {
			return reason, message
		}
	}
	switch {
	case f.Setback.Message != "":
		return api.ReasonPodConfigMissing, f.Setback.Message
	case f.PodEvent == "" && len(f.Pods) == 0 && f.JobRuns() && f.hasHadItsTime(now):
		return api.ReasonPodRejected, fmt.Sprintf(
			"Job %s has no pod. Check its ServiceAccount, the quota and the Job's Events.", f.Job.Name)
	case f.PodEvent == "":
		return "", ""
	case len(f.Pods) > 0:
		return api.ReasonPodConfigMissing, fmt.Sprintf("Pod %s cannot start: %s", f.Pods[0].Name, f.PodEvent)
	default:
		// Each attempt names another pod. Without that name the message is steady.
		_, cause, _ := strings.Cut(f.PodEvent, "is forbidden: ")
		return api.ReasonPodRejected, fmt.Sprintf("Job %s cannot create its pod: %s", f.Job.Name,
			cmp.Or(cause, f.PodEvent))
	}
}

func (f Facts) termination(podName string) *corev1.ContainerStateTerminated {
	for i := range f.Pods {
		if ended := RunnerEnd(&f.Pods[i]); ended != nil && (podName == "" || f.Pods[i].Name == podName) {
			return ended
		}
	}
	return nil
}

func (f Facts) describe(ended *corev1.ContainerStateTerminated) string {
	if ended.Reason == "OOMKilled" {
		return "it ran out of memory, so raise spec.pod.resources.limits.memory" + f.WhereToSet
	}
	// The runtime's own message may quote a variable's value.
	if ended.Reason == "StartError" && strings.Contains(ended.Message, "argument list too long") {
		return "its environment is too large. A value of pod.env or pod.envFrom may have 128 KiB, " +
			"and all variables 2 MiB: pass large values through a VariableSet"
	}
	return fmt.Sprintf("it ended with exit status %d (%s)", ended.ExitCode, ended.Reason)
}

// endedUnreserved explains a Job that ended before its runner could reserve the phase.
func (f Facts) endedUnreserved() string {
	cause := strings.TrimSuffix(cmp.Or(cmp.Or(End(f.Job), &batchv1.JobCondition{}).Message,
		"it reported nothing"), ".")
	if ended := f.termination(""); ended != nil {
		cause = f.describe(ended)
	}
	return fmt.Sprintf("Job %s ended before its runner started work: %s. Its pod's log may say more.",
		f.Job.Name, cause)
}

// Failure explains a report that its owner cannot use.
func (f Facts) Failure() (reason, message string) {
	switch report := f.Report(); report.Verdict {
	case api.VerdictStateChanged:
		return api.ReasonStateChanged, report.Message
	case api.VerdictSucceeded:
		return f.FailureReason(),
			"The runner reported success but no result. Check that the runner image matches this release."
	default:
		return f.FailureReason(), f.stopCause() + report.Message
	}
}

// FailureReason is that of a failure of this phase which has none of its own.
func (f Facts) FailureReason() string {
	if f.Kind.Phase == runprotocol.Apply {
		return api.ReasonApplyFailed
	}
	return api.ReasonPlanFailed
}

// stopCause is a sentence on why a runner was asked to stop, which the runner itself cannot know.
func (f Facts) stopCause() string {
	switch {
	case f.Job == nil && f.Run.Status.Result == "":
		return "The Job was deleted. "
	case f.TimedOut():
		return "The Job passed its timeoutSeconds. "
	default:
		return ""
	}
}

// killCause explains a runner that gave no verdict, and says whether a kubelet saw its pod end.
func (f Facts) killCause(report *api.Report) (cause string, confirmed bool) {
	if ended := f.termination(report.Pod); ended != nil {
		if report.Message != "" && ended.Reason != "OOMKilled" {
			return strings.TrimSuffix(report.Message, "."), true
		}
		return f.describe(ended), true
	}
	switch end := End(f.Job); {
	case end == nil && f.HasLivePod():
		return "it stopped, and its pod did not start again", false
	case end == nil:
		return "its Job was deleted", false
	case end.Reason == batchv1.JobReasonPodFailurePolicy:
		// The Job keeps the kubelet's report of the exit status after the pod itself has been removed.
		return end.Message, strings.Contains(end.Message, "/"+report.Pod+" failed with exit code")
	case end.Reason == batchv1.JobReasonDeadlineExceeded:
		return "it passed its timeoutSeconds and did not stop within the grace period", false
	default:
		return "its pod vanished, perhaps with its node", false
	}
}

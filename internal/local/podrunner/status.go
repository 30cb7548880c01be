package podrunner

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

// refusal says why a pod cannot run here, or is empty.
func (k *Kubelet) refusal(pod *corev1.Pod) string {
	isForeign := func(container corev1.Container) bool { return k.options.programOf(container) == nil }
	switch {
	case isForeign(pod.Spec.Containers[0]) || slices.ContainsFunc(pod.Spec.InitContainers, isForeign):
		return "Local mode runs only runner pods."
	case hasSidecar(pod) || slices.ContainsFunc(pod.Spec.Containers, isForeign) ||
		pod.Spec.RestartPolicy != corev1.RestartPolicyNever:
		return "Local mode runs only pods without sidecars, and with restartPolicy Never."
	default:
		return ""
	}
}

func unschedulable(message string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		setCondition(pod, corev1.PodCondition{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
			Message: message,
		})
	}
}

func waiting(reason, message string) func(*corev1.Pod) {
	return inState(corev1.PodPending,
		corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}})
}

func running(since metav1.Time) func(*corev1.Pod) {
	return inState(corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: since}})
}

func terminated(end corev1.ContainerStateTerminated) func(*corev1.Pod) {
	phase, reason := corev1.PodFailed, "Error"
	if end.ExitCode == 0 {
		phase, reason = corev1.PodSucceeded, "Completed"
	}
	end.Reason, end.FinishedAt = cmp.Or(end.Reason, reason), metav1.Now()
	return inState(phase, corev1.ContainerState{Terminated: &end})
}

func lost(message string) func(*corev1.Pod) {
	return terminated(corev1.ContainerStateTerminated{
		ExitCode: exitKilled, Reason: "ContainerStatusUnknown", Message: message,
	})
}

func inState(phase corev1.PodPhase, state corev1.ContainerState) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		container, live := pod.Spec.Containers[0], state.Running != nil
		pod.Status.Phase = phase
		pod.Status.StartTime = cmp.Or(pod.Status.StartTime, new(metav1.Now()))
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{
			{Name: container.Name, Image: container.Image, State: state, Ready: live, Started: &live},
		}
		ready := corev1.ConditionFalse
		if live {
			ready = corev1.ConditionTrue
		}
		setCondition(pod, corev1.PodCondition{Type: corev1.PodInitialized, Status: corev1.ConditionTrue})
		setCondition(pod, corev1.PodCondition{Type: corev1.ContainersReady, Status: ready})
		setCondition(pod, corev1.PodCondition{Type: corev1.PodReady, Status: ready})
	}
}

func setCondition(pod *corev1.Pod, condition corev1.PodCondition) {
	condition.LastTransitionTime = metav1.Now()
	index := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == condition.Type
	})
	if index < 0 {
		pod.Status.Conditions = append(pod.Status.Conditions, condition)
	} else if pod.Status.Conditions[index].Status != condition.Status {
		pod.Status.Conditions[index] = condition
	}
}

// report edits the pod's status, and says whether it could. A pod that has ended stays as it is.
func (w *worker) report(ctx context.Context, edit func(*corev1.Pod)) (written bool) {
	w.persist(ctx, func(ctx context.Context) error {
		pod, err := kube.Find[corev1.Pod](ctx, w.kubelet.client, w.pod.Namespace, w.pod.Name)
		if pod == nil || pod.UID != w.pod.UID || pod.Status.Phase == corev1.PodSucceeded ||
			pod.Status.Phase == corev1.PodFailed {
			return err
		}
		edit(pod)
		err = w.kubelet.client.UpdateStatus(ctx, pod)
		written = err == nil
		return err
	})
	return written
}

// bind does the scheduler's part. The API server deletes a pod that is on no node without any grace.
func (w *worker) bind(ctx context.Context) (bound bool) {
	binding, _ := json.Marshal(corev1.Binding{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Binding"},
		ObjectMeta: metav1.ObjectMeta{Name: w.pod.Name, UID: w.pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: nodeName},
	})
	w.persist(ctx, func(ctx context.Context) error {
		pod, err := kube.Find[corev1.Pod](ctx, w.kubelet.client, w.pod.Namespace, w.pod.Name)
		if pod == nil || pod.UID != w.pod.UID {
			return err
		}
		if bound = pod.Spec.NodeName == nodeName; pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil {
			return nil
		}
		err = w.kubelet.client.Raw().Post().AbsPath(w.path(), "binding").Body(binding).Do(ctx).Error()
		bound = err == nil
		return err
	})
	return bound
}

func (w *worker) confirmDeletion(ctx context.Context) {
	options, _ := json.Marshal(metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(w.pod.UID)),
	})
	w.persist(ctx, func(ctx context.Context) error {
		err := w.kubelet.client.Raw().Delete().AbsPath(w.path()).Body(options).Do(ctx).Error()
		if apierrors.IsConflict(err) {
			return nil // Another pod has the name now.
		}
		return kube.IgnoreNotFound(err)
	})
}

// warn records an Event, which is where a kubelet says why a volume is missing.
func (w *worker) warn(ctx context.Context, reason, message string) {
	err := w.kubelet.client.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.pod.Namespace, GenerateName: w.pod.Name + "-"},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: "v1", Kind: "Pod", Namespace: w.pod.Namespace, Name: w.pod.Name, UID: w.pod.UID,
		},
		Type: corev1.EventTypeWarning, Reason: reason, Message: message,
		Source: corev1.EventSource{Component: "kubelet", Host: nodeName},
		Count:  1, FirstTimestamp: metav1.Now(), LastTimestamp: metav1.Now(),
	})
	if err != nil {
		slog.WarnContext(ctx, "cannot record an Event", "pod", w.pod.Name, "message", message, "error", err)
	}
}

func (w *worker) path() string {
	return kube.Path(kube.KindOf(w.pod), w.pod.Namespace) + "/" + w.pod.Name
}

// persist repeats a write until it works. While the kubelet stops it makes only a few tries.
func (w *worker) persist(ctx context.Context, write func(context.Context) error) {
	for try := 1; ; try++ {
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		err := write(attempt)
		cancel()
		if err == nil || ctx.Err() != nil && try >= 3 {
			return
		}
		if !apierrors.IsConflict(err) {
			slog.WarnContext(ctx, "cannot update a pod, and will try again", "namespace", w.pod.Namespace, "pod",
				w.pod.Name, "error", err)
			time.Sleep(retryPause)
		}
	}
}

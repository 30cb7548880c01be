package podrunner

import (
	"context"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const initFolder = ".init"

// prepareInits gives each init container a folder of its own. They share the pod's volumes.
func (s *sandbox) prepareInits(ctx context.Context, options Options, resolver *resolver) error {
	for _, container := range resolver.pod.Spec.InitContainers {
		box := &sandbox{root: filepath.Join(s.root, initFolder, container.Name), container: container}
		if err := box.prepare(ctx, options, resolver); err != nil {
			return err
		}
		s.inits = append(s.inits, box)
	}
	return nil
}

// runInits runs the init containers in turn, and reports whether the pod goes on. What only they mount ends with them.
func (w *worker) runInits(ctx context.Context, box *sandbox) (goesOn bool) {
	for _, init := range box.inits {
		end := w.runContainer(ctx, init, metav1.Now())
		switch {
		case ctx.Err() != nil:
			return false // The pod is still Pending, so the next kubelet begins again.
		case closed(w.deleted):
			w.report(ctx, lost("The pod was deleted before its container started"))
			return false
		case end.ExitCode != 0:
			w.report(ctx, initEnded(init.container, end))
			return false
		}
	}
	if err := removeAll(filepath.Join(box.root, initFolder)); err != nil {
		w.report(ctx, lost("The init containers' mounts cannot be removed: "+err.Error()))
		return false
	}
	return true
}

// initEnded fails the pod, whose container never starts.
func initEnded(container corev1.Container, end corev1.ContainerStateTerminated) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		waiting("PodInitializing", "")(pod)
		end.Reason, end.FinishedAt, pod.Status.Phase = "Error", metav1.Now(), corev1.PodFailed
		pod.Status.InitContainerStatuses = []corev1.ContainerStatus{
			{Name: container.Name, Image: container.Image, State: corev1.ContainerState{Terminated: &end}},
		}
		setCondition(pod, corev1.PodCondition{Type: corev1.PodInitialized, Status: corev1.ConditionFalse})
	}
}

func hasSidecar(pod *corev1.Pod) bool {
	isNoStep := func(container corev1.Container) bool { return !isStep(container) }
	return slices.ContainsFunc(pod.Spec.Containers[1:], isNoStep) || slices.ContainsFunc(pod.Spec.InitContainers,
		func(container corev1.Container) bool { return container.RestartPolicy != nil })
}

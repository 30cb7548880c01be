package podrunner

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/local/process"
)

const (
	retryPause = 500 * time.Millisecond
	// maxSandboxPause bounds the growing pause between tries of a pod that refers to something missing.
	maxSandboxPause = 10 * time.Second
	// minimumGrace is what the kubelet allows even a pod that was deleted by force.
	minimumGrace = 2 * time.Second
	exitKilled   = 128 + int32(syscall.SIGKILL)
)

// worker sees one pod through its life.
type worker struct {
	kubelet *Kubelet
	pod     *corev1.Pod // As first seen.
	pid     atomic.Int64
	// active holds from before the pod is reported as Running until its process has ended.
	active atomic.Bool

	// deleted is closed when the pod is to stop, and gone when its object no longer exists.
	deleted, gone           chan struct{}
	closeDeleted, closeGone func()
	// killAt can only move closer.
	killAt    atomic.Pointer[time.Time]
	hastened  chan struct{}
	terminate sync.Once
}

func newWorker(k *Kubelet, pod *corev1.Pod) *worker {
	w := &worker{
		kubelet: k, pod: pod, deleted: make(chan struct{}), gone: make(chan struct{}), hastened: make(chan struct{}, 1),
	}
	w.closeDeleted = sync.OnceFunc(func() { close(w.deleted) })
	w.closeGone = sync.OnceFunc(func() { close(w.gone) })
	return w
}

func (w *worker) markDeleted(grace time.Duration) {
	deadline := time.Now().Add(max(grace, minimumGrace))
	if current := w.killAt.Load(); current == nil || deadline.Before(*current) {
		w.killAt.Store(&deadline)
		select {
		case w.hastened <- struct{}{}:
		default:
		}
	}
	w.closeDeleted()
}

func (w *worker) markGone() {
	w.markDeleted(0)
	w.closeGone()
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (w *worker) run(ctx context.Context) {
	switch w.pod.Status.Phase {
	case corev1.PodSucceeded, corev1.PodFailed:
	case corev1.PodRunning:
		// Its process died with an earlier kubelet.
		w.report(ctx, lost("The container could not be located when the pod was terminated"))
	default:
		w.execute(ctx)
	}

	select {
	case <-ctx.Done():
		return
	case <-w.deleted:
		w.confirmDeletion(ctx)
	}
	select {
	case <-ctx.Done():
	case <-w.gone:
		_ = os.Remove(w.kubelet.LogFile(w.pod.Namespace, w.pod.Name))
	}
}

func (w *worker) execute(ctx context.Context) {
	if reason := w.kubelet.refusal(w.pod); reason != "" {
		w.report(ctx, unschedulable(reason))
		return
	}
	if !w.bind(ctx) {
		return
	}
	box := w.awaitSandbox(ctx)
	if box == nil {
		if closed(w.deleted) {
			w.report(ctx, lost("The pod was deleted before its container started"))
		}
		return
	}

	if !w.runInits(ctx, box) {
		box.release()
		return
	}
	// Running is recorded first, so that a kubelet that dies here never starts the process a second time.
	started := metav1.Now()
	w.active.Store(true)
	defer w.active.Store(false)
	if !w.report(ctx, running(started)) {
		box.release()
		return
	}
	end := w.runContainer(ctx, box, started)
	box.release()
	w.report(ctx, terminated(end))
}

func (w *worker) runContainer(ctx context.Context, box *sandbox, started metav1.Time) corev1.ContainerStateTerminated {
	end := corev1.ContainerStateTerminated{StartedAt: started}
	stopSteps, err := box.startSteps()
	defer stopSteps()
	var child *process.Process
	if err == nil {
		child, err = box.start(w.kubelet.LogFile(w.pod.Namespace, w.pod.Name))
	}
	if err != nil {
		end.ExitCode, end.Reason, end.Message = 128, "StartError", err.Error()
	} else {
		w.supervise(ctx, child)
		end.ExitCode, end.Message = int32(child.ExitCode()), box.terminationMessage()
	}
	return end
}

// awaitSandbox tries until what the pod refers to exists. It returns nil when the pod or the kubelet is stopped first.
func (w *worker) awaitSandbox(ctx context.Context) *sandbox {
	var reported string
	for start := time.Now(); !closed(w.deleted); {
		box, err := w.kubelet.newSandbox(ctx, w)
		if err == nil {
			return box
		}
		if ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			if _, isConfig := errors.AsType[configError](err); isConfig {
				w.report(ctx, waiting("CreateContainerConfigError", reported))
			} else {
				w.report(ctx, waiting("ContainerCreating", ""))
				w.warn(ctx, "FailedMount", reported)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-w.deleted:
		case <-time.After(min(max(time.Since(start)/4, retryPause), maxSandboxPause)):
		}
	}
	return nil
}

func (w *worker) supervise(ctx context.Context, child *process.Process) {
	w.pid.Store(int64(child.PID()))
	defer w.pid.Store(0)
	defer context.AfterFunc(ctx, func() {
		grace := time.Duration(*w.pod.Spec.TerminationGracePeriodSeconds) * time.Second
		if limit := w.kubelet.options.StopGrace; limit > 0 {
			grace = min(grace, limit)
		}
		w.stop(child, time.After(grace))
	})()
	select {
	case <-child.Done():
	case <-w.deleted:
		w.stop(child, nil)
	}
}

// stop sends SIGTERM once, since a second one makes an engine quit without saving, and SIGKILL when time is up.
func (w *worker) stop(child *process.Process, timeout <-chan time.Time) {
	w.terminate.Do(func() { child.Signal(syscall.SIGTERM) })
	for {
		var graceOver <-chan time.Time
		if deadline := w.killAt.Load(); deadline != nil {
			graceOver = time.After(time.Until(*deadline))
		}
		select {
		case <-w.hastened:
			continue
		case <-child.Done():
		case <-graceOver:
		case <-timeout:
		}
		child.Kill()
		return
	}
}

package harness

import (
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Timeout bounds each wait. It is generous, for busy machines.
const Timeout = 4 * time.Minute

// A wait pauses for many times as long as its last look took, and longer as it goes on, within these bounds. On a busy
// machine, frequent looks would take the CPU from the work that they wait for.
const (
	pauseFactor        = 40
	minPause, maxPause = 100 * time.Millisecond, time.Second
)

// Eventually waits for a condition, which it checks on the test's own goroutine.
func (h *H) Eventually(what string, condition func() bool) {
	h.T.Helper()
	start := time.Now()
	for began := time.Now(); !condition(); began = time.Now() {
		if began.Sub(start) > Timeout {
			h.T.Fatalf("waited %s in vain for: %s", Timeout, what)
		}
		time.Sleep(min(max(pauseFactor*time.Since(began), time.Since(start)/8, minPause), maxPause))
	}
}

// Await waits until the named object exists and passes check, and returns it.
func Await[T any, P interface {
	*T
	kube.Object
}](h *H, name, what string, check func(P) bool) (found P) {
	h.T.Helper()
	h.Eventually(kube.KindOf(P(new(T))).Kind+" "+name+": "+what, func() bool {
		var err error
		found, err = kube.Find[T, P](h.T.Context(), h.Client, h.Namespace, name)
		require.NoError(h.T, err)
		return found != nil && check(found)
	})
	return found
}

// AwaitGone waits until an object no longer exists.
func (h *H) AwaitGone(object kube.Object) {
	h.T.Helper()
	h.Eventually(kube.KindOf(object).Kind+" "+object.GetName()+" to go", func() bool {
		err := h.Client.Get(h.T.Context(), h.Namespace, object.GetName(), object.DeepCopyObject().(kube.Object))
		require.NoError(h.T, kube.IgnoreNotFound(err))
		return err != nil
	})
}

// AwaitPhase waits until a Workspace's status describes its current spec and has this phase.
func (h *H) AwaitPhase(workspace string, phase api.Phase) *api.Workspace {
	h.T.Helper()
	return Await(h, workspace, "phase "+string(phase), func(w *api.Workspace) bool {
		return w.Status.Phase == phase && w.Status.ObservedGeneration == w.Generation
	})
}

// AwaitOutput waits until a Workspace has published this value of an output.
func (h *H) AwaitOutput(workspace, output, value string) {
	h.T.Helper()
	Await(h, names.Outputs(workspace), output+" = "+value, func(s *corev1.Secret) bool {
		return string(s.Data[output]) == value
	})
}

// AwaitProcess waits until a pod that the label selector picks is running, and returns it with its process ID.
func (h *H) AwaitProcess(labels string) (pod *corev1.Pod, pid int) {
	h.T.Helper()
	h.Eventually("a running pod with "+labels, func() (running bool) {
		var pods corev1.PodList
		h.List(labels, &pods)
		for i := 0; i < len(pods.Items) && !running; i++ {
			pod = &pods.Items[i]
			pid, running = h.Kubelet.PID(h.Namespace, pod.Name)
		}
		return running
	})
	return pod, pid
}

package execution

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// packagePatience is how long a node may take to pull and copy a pod's tool packages.
const packagePatience = 5 * time.Minute

// podWithoutItsPackages names a pod that may be failing to start because of its tool packages, or is empty.
func (f Facts) podWithoutItsPackages(now time.Time) string {
	if f.Run == nil || f.Report() != nil || !runjob.HasPackages(f.Job) {
		return ""
	}
	if given := f.Run.Annotations[api.AnnotationWithoutPackages]; given != "" {
		return given // A replica stopped before it had deleted the Job.
	}
	for _, pod := range f.Pods {
		reason, _ := PodTrouble(&pod)
		isRefused := (reason != "" && reason != api.ReasonPodUnschedulable) ||
			strings.Contains(f.PodEvent, runjob.PackageVolumes)
		isSlow := pod.Status.StartTime != nil && now.Sub(pod.Status.StartTime.Time) > packagePatience
		copyFailed := slices.ContainsFunc(pod.Status.InitContainerStatuses, failed)
		if copyFailed || (!runnerStarted(&pod) && (isRefused || isSlow)) {
			return pod.Name
		}
	}
	if len(f.Pods) == 0 && f.PodEvent != "" {
		return "none" // An admission policy may allow no image of that registry.
	}
	return ""
}

func failed(container corev1.ContainerStatus) bool {
	return container.State.Terminated != nil && container.State.Terminated.ExitCode != 0
}

// dropUnusablePackages deletes a Job whose pod cannot get its tool packages, so that it is launched again without.
// The write to the Run is conditional, as the runner's reservation is, and that pod cannot reserve after it.
func (f *Facts) dropUnusablePackages(ctx context.Context, client kube.Client, now time.Time) error {
	pod := f.podWithoutItsPackages(now)
	if pod == "" || f.Kind.Probe { // A probe leaves that to the real run.
		return nil
	}
	slog.WarnContext(ctx, "a pod has not started with its tool packages, so another will download the tools", "pod",
		pod)
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{ // Strings always encode.
		"resourceVersion": f.Run.ResourceVersion,
		"annotations":     map[string]string{api.AnnotationWithoutPackages: pod},
	}})
	if err := client.Patch(ctx, f.Run, patch); err != nil {
		return err
	}
	if err := kube.IgnoreNotFound(client.Delete(ctx, f.Job)); err != nil {
		return err
	}
	f.Job, f.Pods, f.PodEvent = nil, nil, ""
	return nil
}

// isGivenUp reports the pod that dropUnusablePackages has replaced, which may take a while to go.
func (f Facts) isGivenUp(pod corev1.Pod) bool {
	return f.Run != nil && f.Run.Annotations[api.AnnotationWithoutPackages] == pod.Name
}

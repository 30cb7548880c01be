package advance

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/kube"
	"github.com/magos-serverless/magos/internal/names"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// RemoveStrayJobs deletes each Job whose pod has not started and whose Run has gone or ended. A runner that
// starts would see that and exit, but a pod that cannot start would stay until its timeout.
func (s *Stepper) RemoveStrayJobs(ctx context.Context) error {
	var pods corev1.PodList
	query := kube.Query{Labels: api.LabelJobType + "," + api.LabelManagedBy + "=" + api.ManagedBy, Fields: "status.phase=" + string(corev1.PodPending)}
	if err := s.env.Client.List(ctx, query, &pods); err != nil {
		return err
	}
	return function.ForEach(ctx, pods.Items, func(pod *corev1.Pod) error {
		if len(pod.OwnerReferences) == 0 || pod.DeletionTimestamp != nil {
			return nil
		}
		job := pod.OwnerReferences[0]
		name, ours := names.RunOfJob(job.Name)
		if managed, err := Manages(ctx, s.env, pod.Namespace); !managed || !ours {
			return err
		}
		if run, err := kube.Find[api.Run](ctx, s.env.Client, pod.Namespace, name); err != nil || (run != nil && run.Status.Result == "") {
			return err
		}
		return s.remove(ctx, &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: job.Name, UID: job.UID}})
	})
}

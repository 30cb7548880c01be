package advance

import (
	"context"
	"errors"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// SweepStrays tidies up after crashed and slow replicas, which leave Runs without a result and Jobs without a Run.
func (a *Advancer) SweepStrays(ctx context.Context) error {
	return errors.Join(a.settleRuns(ctx), a.removeStrayJobs(ctx))
}

func (a *Advancer) settleRuns(ctx context.Context) error {
	var runs api.RunList
	if err := a.env.Client.List(ctx, kube.Query{Fields: "status.result="}, &runs); err != nil {
		return err
	}
	return parallel.ForEach(ctx, runs.Items, func(run *api.Run) error { return a.settle(ctx, run) })
}

// settle attends to a Run that was listed without a result. If it is its Workspace's latest, a pass records it
// in time. Otherwise a slow replica wrote it again after it had been pruned or its Workspace deleted, and it goes.
func (a *Advancer) settle(ctx context.Context, run *api.Run) error {
	if run.Spec.Preview != nil {
		return nil // It goes with its Preview.
	}
	ws, err := kube.Find[api.Workspace](ctx, a.env.Client, run.Namespace, run.Spec.Workspace)
	if err != nil {
		return err
	}
	if ws != nil && ws.Status.CurrentRunID == run.Spec.ID {
		return a.Advance(ctx, ws.Namespace, ws.Name)
	}
	if managed, err := a.env.Manages(ctx, run.Namespace); !managed {
		return err
	}
	// It may have been recorded since it was listed. One that was released may hold the only account of an apply.
	if run, err = kube.Find[api.Run](ctx, a.env.Client, run.Namespace, run.Name); run == nil ||
		run.Status.Result != "" || run.Spec.Apply != nil {
		return err
	}
	if err := a.remove(ctx, &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: names.Job(run.Name, names.JobPlan)},
	}); err != nil {
		return err
	}
	return a.remove(ctx, run)
}

// removeStrayJobs deletes each Job whose pod has not started and whose Run has gone or ended. A runner that
// starts would see that and exit, but a pod that cannot start would stay until its timeout.
func (a *Advancer) removeStrayJobs(ctx context.Context) error {
	var pods corev1.PodList
	query := kube.Query{
		Labels: api.LabelJobType + "," + api.LabelManagedBy + "=" + api.ManagedBy,
		Fields: "status.phase=" + string(corev1.PodPending),
	}
	if err := a.env.Client.List(ctx, query, &pods); err != nil {
		return err
	}
	return parallel.ForEach(ctx, pods.Items, func(pod *corev1.Pod) error {
		if len(pod.OwnerReferences) == 0 || pod.DeletionTimestamp != nil {
			return nil
		}
		job := pod.OwnerReferences[0]
		name, ours := names.RunOfJob(job.Name)
		if managed, err := a.env.Manages(ctx, pod.Namespace); !managed || !ours {
			return err
		}
		if run, err := kube.Find[api.Run](ctx, a.env.Client, pod.Namespace, name); err != nil ||
			(run != nil && run.Status.Result == "") {
			return err
		}
		return a.remove(ctx,
			&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: job.Name, UID: job.UID}})
	})
}

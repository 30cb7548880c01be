package execution

import (
	"context"
	"errors"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// Sweeper tidies up after crashed and slow replicas, and after finalizers that were removed by hand.
type Sweeper struct {
	Env host.Env
	// Advance has a Workspace close its latest run.
	Advance func(ctx context.Context, namespace, name string) error
}

// Strays attends to Runs without a result, and to Jobs without a Run.
func (s Sweeper) Strays(ctx context.Context) error {
	var runs api.RunList
	err := s.Env.Client.List(ctx, kube.Query{Fields: "status.result="}, &runs)
	return errors.Join(err,
		parallel.ForEach(ctx, runs.Items, func(run *api.Run) error { return s.settle(ctx, run) }), s.strayJobs(ctx),
		s.strayProbes(ctx))
}

// settle attends to a Run that was listed without a result. If it is its Workspace's latest, a pass records it
// in time. Otherwise a slow replica wrote it again after it had been pruned or its Workspace deleted, and it goes.
func (s Sweeper) settle(ctx context.Context, run *api.Run) error {
	if run.Spec.Owner() != api.OwnerWorkspace {
		return nil // The garbage collector removes it with its owner.
	}
	ws, err := kube.Find[api.Workspace](ctx, s.Env.Client, run.Namespace, run.Spec.Workspace)
	if err != nil {
		return err
	}
	if ws != nil && ws.Status.CurrentRunID == run.Spec.ID {
		return s.Advance(ctx, ws.Namespace, ws.Name)
	}
	if managed, err := s.Env.Manages(ctx, run.Namespace); !managed {
		return err
	}
	// It may have been recorded since it was listed. One that was released may hold the only account of an apply.
	if run, err = kube.Find[api.Run](ctx, s.Env.Client, run.Namespace, run.Name); run == nil ||
		run.Status.Result != "" || run.Spec.Apply != nil {
		return err
	}
	return Remove(ctx, s.Env.Client, run)
}

// strayJobs deletes each Job whose pod has not started and whose Run has gone or ended. A runner that
// starts would see that and exit, but a pod that cannot start would stay until its timeout.
func (s Sweeper) strayJobs(ctx context.Context) error {
	var pods corev1.PodList
	query := kube.Query{
		Labels: api.LabelJobType + "," + api.LabelManagedBy + "=" + api.ManagedBy,
		Fields: "status.phase=" + string(corev1.PodPending),
	}
	if err := s.Env.Client.List(ctx, query, &pods); err != nil {
		return err
	}
	return parallel.ForEach(ctx, pods.Items, func(pod *corev1.Pod) error {
		if len(pod.OwnerReferences) == 0 || pod.DeletionTimestamp != nil {
			return nil
		}
		job := pod.OwnerReferences[0]
		name, ours := names.RunOfJob(job.Name)
		if managed, err := s.Env.Manages(ctx, pod.Namespace); !managed || !ours {
			return err
		}
		if open, err := s.isOpen(ctx, pod.Namespace, name); open || err != nil {
			return err
		}
		return kube.IgnoreNotFound(s.Env.Client.Delete(ctx,
			&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: job.Name, UID: job.UID}}))
	})
}

func (s Sweeper) isOpen(ctx context.Context, namespace, name string) (bool, error) {
	run, err := kube.Find[api.Run](ctx, s.Env.Client, namespace, name)
	return run != nil && run.Status.Result == "", err
}

// Ownerless removes a Run whose Workspace seems to have gone. It asks again, since labels can be edited.
func (s Sweeper) Ownerless(ctx context.Context, listed metav1.ObjectMeta) error {
	run, err := kube.Find[api.Run](ctx, s.Env.Client, listed.Namespace, listed.Name)
	if run == nil {
		return err
	}
	ws, err := kube.Find[api.Workspace](ctx, s.Env.Client, run.Namespace, run.Spec.Workspace)
	if err != nil || (ws != nil && ws.UID == run.Spec.OwnerUID) {
		return err
	}
	if working, err := s.runnerWorks(ctx, run.Namespace, run.Spec.ID); working || err != nil {
		return err
	}
	return Remove(ctx, s.Env.Client, run)
}

func (s Sweeper) runnerWorks(ctx context.Context, namespace, runID string) (bool, error) {
	pods, err := listPods(ctx, s.Env.Client, namespace, labels.Set{api.LabelRunID: runID})
	return Facts{Pods: pods}.RunnerWorks(), err
}

// Accounts revokes those that Close did not reach: the Run or its owner was deleted, or a slow replica made the
// account again.
func (s Sweeper) Accounts(ctx context.Context) error {
	accounts, err := kube.ListMetadata(ctx, s.Env.Client, &corev1.ServiceAccount{},
		kube.Query{Labels: runjob.AccountSelector})
	if err != nil {
		return err
	}
	return parallel.ForEach(ctx, accounts, func(account *metav1.ObjectMeta) error {
		workspace, runID := account.Annotations[runjob.AnnotationWorkspace], account.Labels[api.LabelRunID]
		run := names.Run(workspace, runID)
		if account.Name == names.ProbeAccount(run) {
			return s.revokeIfOutdated(ctx, account, workspace, runID)
		}
		if account.Name != names.RunAccount(run) {
			return nil
		}
		if ownedByItsRun := len(account.OwnerReferences) > 0; ownedByItsRun {
			if open, err := s.isOpen(ctx, account.Namespace, run); open || err != nil {
				return err
			}
		}
		ws, err := kube.Find[api.Workspace](ctx, s.Env.Client, account.Namespace, workspace)
		if err != nil || (ws != nil && ws.Status.CurrentRunID == runID && ws.Status.Run.Open()) {
			return err
		}
		if working, err := s.runnerWorks(ctx, account.Namespace, runID); working || err != nil {
			return err
		}
		return runjob.RevokeAccess(ctx, s.Env.Client, account.Namespace, run)
	})
}

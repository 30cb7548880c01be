package execution

import (
	"context"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Remove deletes a Run with its Jobs, of which an apply's has no owner to go with.
func Remove(ctx context.Context, client kube.Client, run *api.Run) error {
	var jobs []batchv1.Job
	for _, kind := range runprotocol.KindsOf(run) {
		jobs = append(jobs, *jobOf(run, kind))
	}
	return RemoveAll(ctx, client, jobs, *run)
}

// Prune is Remove for the surplus among the earlier Runs, and deletes the spent Jobs of the rest. It is given the Jobs
// that exist, and so asks for no other to be deleted.
func Prune(ctx context.Context, client kube.Client, jobs []batchv1.Job, earlier, surplus []api.Run) error {
	stays := func(job batchv1.Job) bool { return RunOf(&job, surplus) == nil && !isSpent(&job, RunOf(&job, earlier)) }
	return RemoveAll(ctx, client, slices.DeleteFunc(slices.Clone(jobs), stays), surplus...)
}

// RemoveAll takes the Jobs first, since nothing leads to one whose Run has gone.
func RemoveAll(ctx context.Context, client kube.Client, jobs []batchv1.Job, runs ...api.Run) error {
	for i := range jobs {
		if err := kube.IgnoreNotFound(client.Delete(ctx, &jobs[i])); err != nil {
			return err
		}
	}
	for i := range runs {
		if err := kube.IgnoreNotFound(client.Delete(ctx, &runs[i])); err != nil {
			return err
		}
	}
	return nil
}

// RunOf finds a Job's Run among these, or returns nil.
func RunOf(job *batchv1.Job, runs []api.Run) *api.Run {
	for i := range runs {
		if runs[i].Spec.ID == job.Labels[api.LabelRunID] {
			return &runs[i]
		}
	}
	return nil
}

// isSpent reports a Job of this Run that has ended. One whose runner has may not say so yet, or be kept by a sidecar.
func isSpent(job *batchv1.Job, run *api.Run) bool {
	if run == nil {
		return false
	}
	report := runprotocol.PhaseOfJob(job.Labels[api.LabelJobType]).Report(&run.Status)
	return End(job) != nil || (report != nil && report.Verdict != "")
}

// jobOf has only the Job's name.
func jobOf(run *api.Run, kind runprotocol.JobKind) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: kind.JobName(run.Name)}}
}

package pullrequest

import (
	"context"

	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/runprotocol"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var previewJob = runprotocol.KindFor(api.OwnerPreview, api.RunReconcile, runprotocol.Plan)

// readWork reads the Runs that have not ended, and their Jobs, by run ID.
func (p *pass) readWork(ctx context.Context) (map[string]execution.Facts, error) {
	var runs api.RunList
	var jobs batchv1.JobList
	query := ownedBy(p.namespace, p.pr.Name)
	query.Fields = "status.result="
	if err := p.env.Client.List(ctx, query, &runs); err != nil || len(runs.Items) == 0 {
		return nil, err
	}
	if err := p.env.Client.List(ctx, ownedBy(p.namespace, p.pr.Name), &jobs); err != nil {
		return nil, err
	}
	works := map[string]execution.Facts{}
	for i, run := range runs.Items {
		works[run.Spec.ID] = execution.Facts{Kind: previewJob, Run: &runs.Items[i]}
	}
	for i, job := range jobs.Items {
		if w, found := works[job.Labels[api.LabelRunID]]; found {
			w.Job = &jobs.Items[i]
			works[w.Run.Spec.ID] = w
		}
	}
	return works, nil
}

// completeWork asks the pods only of a Job that shows signs of trouble, since a pull request may have hundreds.
func (p *pass) completeWork(ctx context.Context, job execution.Facts) (execution.Facts, error) {
	isQueued := job.Job == nil && job.Report() == nil
	if job.Kind = previewJob; job.Run == nil || isQueued || job.LooksSound(p.now) {
		return job, nil
	}
	ref := execution.Ref{
		Namespace: p.namespace, Workspace: job.Run.Spec.Workspace, RunID: job.Run.Spec.ID, Kind: previewJob,
	}
	err := job.Complete(ctx, p.env.Client, ref, p.now)
	return job, err
}

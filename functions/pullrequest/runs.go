package pullrequest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// runs keeps the Previews' Runs, and their runner slots, in step with the Previews' statuses.
type runs struct {
	env   host.Env
	slots *runnerslots.Pool
	// drain hands out free slots.
	drain func(context.Context) error
}

// openRuns are those without a result, with their Jobs, by run ID.
type openRuns map[string]execution.Facts

func (r runs) listOpen(ctx context.Context, pr *api.PullRequest) (openRuns, error) {
	var list api.RunList
	var jobs batchv1.JobList
	query := ownedBy(pr.Namespace, pr.Name)
	query.Fields = "status.result="
	if err := r.env.Client.List(ctx, query, &list); err != nil || len(list.Items) == 0 {
		return nil, err
	}
	if err := r.env.Client.List(ctx, ownedBy(pr.Namespace, pr.Name), &jobs); err != nil {
		return nil, err
	}
	open := openRuns{}
	for i, run := range list.Items {
		open[run.Spec.ID] = execution.Facts{Kind: decide.PreviewJob, Run: &list.Items[i]}
	}
	for i, job := range jobs.Items {
		if facts, found := open[job.Labels[api.LabelRunID]]; found {
			facts.Job = &jobs.Items[i]
			open[facts.Run.Spec.ID] = facts
		}
	}
	return open, nil
}

// completeJob asks the pods only of a Job that shows signs of trouble, since a pull request may have hundreds.
func completeJob(ctx context.Context, reader kube.Reader, job *execution.Facts, now time.Time) error {
	isQueued := job.Job == nil && job.Report() == nil
	if job.Run == nil || isQueued || job.LooksSound(now) {
		return nil
	}
	return job.Complete(ctx, reader, refOf(job.Run.Namespace, job.Run.Spec.Workspace, job.Run.Spec.ID), now)
}

func refOf(namespace, workspace, runID string) execution.Ref {
	return execution.Ref{Namespace: namespace, Workspace: workspace, RunID: runID, Kind: decide.PreviewJob}
}

// commit writes a status if it has changed, and then removes the Run that it names no longer.
func (r runs) commit(ctx context.Context, step *decide.Step) error {
	preview, earlier := step.Stored, step.Stored.Status.RunID
	step.Status.ObservedGeneration = preview.Generation
	if equality.Semantic.DeepEqual(preview.Status, step.Status) {
		return nil
	}
	preview.Status = *step.Status.DeepCopy()
	if err := r.env.Client.UpdateStatus(ctx, preview); err != nil || earlier == step.Status.RunID {
		return err
	}
	return r.remove(ctx, preview, earlier)
}

// launch is for a Run that has its slot.
func (r runs) launch(ctx context.Context, step *decide.Step) error {
	if err := step.Job.Launch(ctx, r.env.Client, runjob.Options{Settings: r.env.Settings}, r.env.Now()); err != nil {
		return err
	}
	step.Launched(r.env.Now())
	return r.commit(ctx, step)
}

func (r runs) remove(ctx context.Context, preview *api.Preview, runID string) error {
	if runID == "" {
		return nil
	}
	run, err := kube.Find[api.Run](ctx, r.env.Client, preview.Namespace, names.Run(preview.Spec.Workspace, runID))
	if run == nil {
		return err
	}
	return execution.Remove(ctx, r.env.Client, run)
}

// discard deletes Previews with their Runs.
func (r runs) discard(ctx context.Context, from *record, previews []*api.Preview) error {
	if len(previews) == 0 {
		return nil
	}
	for _, preview := range previews {
		delete(from.previews, preview.Spec.Workspace)
	}
	err := parallel.ForEach(ctx, previews, func(preview **api.Preview) error {
		return errors.Join(kube.IgnoreNotFound(r.env.Client.Delete(ctx, *preview)),
			r.remove(ctx, *preview, (*preview).Status.RunID))
	})
	return errors.Join(err, r.freeSlots(ctx))
}

// settle closes the Runs whose Previews have finished, and removes those that a later one has replaced.
func (r runs) settle(ctx context.Context, of *record, open openRuns) error {
	over := slices.DeleteFunc(slices.Sorted(maps.Keys(open)), func(id string) bool {
		run := open[id].Run
		return decide.FateOf(run, of.previews[run.Spec.Workspace]) == decide.Leave
	})
	if len(over) == 0 {
		return nil
	}
	err := parallel.ForEach(ctx, over, func(id *string) error {
		return r.finish(ctx, open[*id].Run, of.previews[open[*id].Run.Spec.Workspace])
	})
	return errors.Join(err, r.freeSlots(ctx))
}

// finish does with a Run that has no result what its Preview calls for.
func (r runs) finish(ctx context.Context, run *api.Run, preview *api.Preview) error {
	switch decide.FateOf(run, preview) {
	case decide.Remove:
		return execution.Remove(ctx, r.env.Client, run)
	case decide.Close:
		return execution.Close(ctx, r.env.Client, run, decide.OutcomeOf(&preview.Status, r.env.Now()))
	default:
		return nil
	}
}

func (r runs) freeSlots(ctx context.Context) error {
	if released, err := r.slots.ReleasePreviews(ctx); !released {
		return err
	}
	return r.drain(ctx)
}

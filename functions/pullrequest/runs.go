package pullrequest

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"github.com/magos-serverless/magos/shared/control/execution"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// start writes the Runs, and gives a Job to each that gets a runner slot.
func (p *pass) start(ctx context.Context, steps []*step) error {
	if len(steps) == 0 {
		return nil
	}
	if err := p.ensureReviewKey(ctx); err != nil {
		return err
	}
	ledger, err := p.slots.Read(ctx)
	if err != nil {
		return err
	}
	var launching []*step
	full := map[string]bool{}
	for _, next := range steps {
		status, project := &next.preview.Status, next.preview.Spec.Project
		if err := p.ensureRun(ctx, next); err != nil {
			return err
		}
		if next.work.Run == nil {
			continue
		}
		limit := cmp.Or(p.projects[project], &api.Project{}).Spec.MaxRunners
		hasSlot := ledger.HoldsPreview(next.work.Run) || (limit == 0 && p.env.Settings.MaxRunners == 0)
		if !hasSlot && !full[project] {
			if hasSlot, err = p.slots.AcquirePreview(ctx, next.work.Run, project, limit); err != nil {
				return err
			}
			full[project] = !hasSlot
		}
		if hasSlot {
			launching = append(launching, next)
		} else {
			hold{api.PhasePending, api.ReasonQueued, "Waiting for a runner slot."}.mark(&status.Summary)
		}
	}
	err = parallel.ForEach(ctx, launching, func(next **step) error {
		job, status := &(*next).work, &(*next).preview.Status
		err := job.Launch(ctx, p.env.Client, runjob.Options{Settings: p.env.Settings})
		if err == nil && job.Setback.Message == "" {
			hold{api.PhasePlanning, api.ReasonPlanStarted, "Planning."}.mark(&status.Summary)
		} else if err == nil {
			observe(status, *job, p.now)
		}
		return err
	})
	p.again = p.again || slices.ContainsFunc(steps, func(next *step) bool { return !next.preview.Status.Unfinished() })
	return cmp.Or(err, parallel.ForEach(ctx, steps, func(next **step) error { return p.commitPreview(ctx, *next) }))
}

func (s *step) failIfRefused(err error) error {
	setback, err := execution.SetbackOf(err)
	if setback.Lasts {
		hold{api.PhaseFailed, api.ReasonPodRejected, setback.Message}.mark(&s.preview.Status.Summary)
	}
	return err
}

// ensureRun leaves the step without a Run when its files cannot be had.
func (p *pass) ensureRun(ctx context.Context, next *step) (err error) {
	if next.work.Run != nil {
		return nil
	}
	preview, spec := next.preview, next.order.run.DeepCopy()
	spec.OwnerUID, spec.ID, spec.Number = preview.UID, preview.Status.RunID, preview.Status.Number
	if next.order.source.repoURL != "" {
		if spec.Preview.Source, err = p.bundle(ctx, next); spec.Preview.Source == nil {
			return err
		}
	}
	run := &api.Run{Spec: *spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: p.namespace, Name: names.Run(spec.Workspace, spec.ID), OwnerReferences: kube.OwnedBy(preview),
		Labels: map[string]string{
			api.LabelManagedBy: api.ManagedBy, api.LabelPullRequest: p.pr.Name, api.LabelRunID: spec.ID,
		},
		Annotations: map[string]string{api.AnnotationPullRequest: p.pr.Status.URL},
	}}
	masked, err := kube.FindMetadata(ctx, p.reader, api.KindSecret, p.namespace, runprotocol.KnownSecrets(run))
	if err != nil {
		return err
	}
	run.Spec.Preview.Masks = masked != nil
	if err = p.env.Client.Create(ctx, run); err == nil {
		next.work.Run = run
	}
	return next.failIfRefused(err)
}

// bundle stores a step's files for its pod, once in a pass for all that share them.
func (p *pass) bundle(ctx context.Context, next *step) (_ *api.Artifact, err error) {
	source := next.order.source
	if source.revision == "" {
		source.repoURL = p.pr.Spec.RepoURL
	}
	if known := p.bundles[source]; known != nil {
		return known, nil
	}
	var tree Tree
	var origin remote.Remote
	if source.revision == "" {
		m := p.merged(ctx)
		if tree = m.after; m.err != nil {
			return nil, nil // The pass is marked as outdated.
		}
	} else if origin, err = p.remoteOf(p.estate, source.repoURL); err == nil {
		tree, err = p.outside.Fetch(ctx, origin, source.revision)
	}
	var pack []byte
	if err == nil {
		pack, err = tree.Bundle(ctx)
	}
	if err != nil {
		hold{api.PhaseFailed, api.ReasonPlanFailed, err.Error()}.mark(&next.preview.Status.Summary)
		return nil, nil
	}
	// With a run ID, a Secret wakes no function.
	p.bundles[source], err = artifact.PutFor(ctx, p.env.Client, p.pr.Name, metav1.ObjectMeta{
		Namespace: p.namespace, OwnerReferences: kube.OwnedBy(p.pr), Labels: map[string]string{
			api.LabelManagedBy: api.ManagedBy, api.LabelPullRequest: p.pr.Name, api.LabelRunID: p.pr.Name,
		},
	}, artifact.Source, pack, artifact.MaxSize)
	return p.bundles[source], next.failIfRefused(err)
}

func (p *pass) removeBundles(ctx context.Context) error {
	chunks, err := kube.ListMetadata(ctx, p.env.Client, &corev1.Secret{}, ownedBy(p.namespace, p.pr.Name))
	return cmp.Or(err, parallel.ForEach(ctx, chunks, func(chunk *metav1.ObjectMeta) error {
		// At rest there is only what a slow replica stored too late, or what a faster one has just stored.
		if p.stored.AtRest && p.env.Now().Sub(chunk.CreationTimestamp.Time) < 10*time.Minute {
			return nil
		}
		return p.remove(ctx, &corev1.Secret{ObjectMeta: *chunk})
	}))
}

func (p *pass) ensureReviewKey(ctx context.Context) error {
	if !p.approvesByReview() {
		return nil
	}
	if found, err := kube.FindMetadata(ctx, p.reader, api.KindSecret, p.namespace, names.ReviewKey); found != nil ||
		err != nil {
		return err
	}
	return kube.IgnoreExists(p.env.Client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: p.namespace, Name: names.ReviewKey, Labels: map[string]string{api.LabelManagedBy: api.ManagedBy},
		},
		Data: map[string][]byte{runprotocol.ReviewKeyKey: []byte(rand.Text())}, Immutable: new(true),
	}))
}

// removeRun takes the run's Job, account and artifacts with it.
func (p *pass) removeRun(ctx context.Context, preview *api.Preview, runID string) error {
	if runID == "" {
		return nil
	}
	meta := metav1.ObjectMeta{Namespace: p.namespace, Name: names.Run(preview.Spec.Workspace, runID)}
	return p.remove(ctx, &api.Run{ObjectMeta: meta})
}

// closeRuns ends the Runs whose Previews have finished, and removes those that a later one has replaced.
func (p *pass) closeRuns(ctx context.Context, works map[string]execution.Facts) error {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(works)), func(id string) bool {
		run := works[id].Run
		preview := p.previews[run.Spec.Workspace]
		return preview == nil || preview.UID != run.Spec.OwnerUID || preview.Status.Number < run.Spec.Number ||
			(preview.Status.RunID == id && preview.Status.Unfinished())
	})
	p.freedSlots = p.freedSlots || len(ids) > 0
	return parallel.ForEach(ctx, ids, func(id *string) error {
		run := works[*id].Run
		status := &p.previews[run.Spec.Workspace].Status
		if status.RunID != *id {
			return p.remove(ctx, run)
		}
		outcome := api.Outcome{
			Result: api.ResultObserved, Reason: status.Reason, Message: status.Message,
			EndTime: new(metav1.NewTime(p.now)),
		}
		if status.Phase == api.PhaseFailed {
			outcome.Result = api.ResultFailed
		}
		return execution.Close(ctx, p.env.Client, run, outcome)
	})
}

package pullrequest

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// bundleGrace spares the files that a faster replica has just stored for a pull request that was at rest.
const bundleGrace = 10 * time.Minute

// startAll writes the Runs, and gives a Job to each that gets a runner slot.
func startAll(ctx context.Context, s *scope, steps []*decide.Step) (wait decide.Wait, err error) {
	if len(steps) == 0 {
		return wait, nil
	}
	if err := ensureReviewKey(ctx, s); err != nil {
		return wait, err
	}
	if wait, err = createRuns(ctx, s, steps); err != nil {
		return wait, err
	}
	hasSlot, err := takeSlots(ctx, s, steps)
	if err != nil {
		return wait, err
	}
	return wait, parallel.ForEach(ctx, steps, func(step **decide.Step) error {
		if hasSlot[*step] {
			return s.runs.launch(ctx, *step)
		}
		return s.runs.commit(ctx, *step)
	})
}

func takeSlots(ctx context.Context, s *scope, steps []*decide.Step) (map[*decide.Step]bool, error) {
	ledger, err := s.runs.slots.Read(ctx)
	if err != nil {
		return nil, err
	}
	hasSlot, isFull := map[*decide.Step]bool{}, map[string]bool{}
	for _, step := range steps {
		run, project := step.Job.Run, step.Spec.Project
		limit := s.ns.Projects[project].GetMaxRunners()
		switch isUncapped := limit == 0 && s.runs.slots.Limit == 0; {
		case run == nil:
			continue
		case isUncapped || ledger.HoldsPreview(run):
			hasSlot[step] = true
		case !isFull[project]:
			if hasSlot[step], err = s.runs.slots.AcquirePreview(ctx, run, project, limit); err != nil {
				return nil, err
			}
			isFull[project] = !hasSlot[step]
		}
		if !hasSlot[step] {
			step.Queue()
		}
	}
	return hasSlot, nil
}

// bundle is a revision's files, stored for the pods, or why they are not.
type bundle struct {
	files *api.Artifact
	// fault is git's, and setback the API server's.
	fault   error
	setback execution.Setback
}

// createRuns leaves a Step without a Run when its files cannot be had.
func createRuns(ctx context.Context, s *scope, steps []*decide.Step) (wait decide.Wait, err error) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step *decide.Step) bool { return step.Job.Run != nil })
	bundles, err := storeBundles(ctx, s, steps)
	if err != nil {
		return wait, err
	}
	for _, step := range steps {
		switch b := bundles[filesOf(step)]; {
		case isFaultOfSource(b.fault):
			step.Fail(b.fault)
		case b.fault != nil:
			wait = decide.ForGit
		case b.setback.Lasts:
			step.Job.Setback = b.setback
		default:
			if err := createRun(ctx, s, step, b.files); err != nil {
				return wait, err
			}
		}
		step.Observe(s.now)
	}
	return wait, nil
}

func createRun(ctx context.Context, s *scope, step *decide.Step, files *api.Artifact) (err error) {
	spec := step.Intent.Run.DeepCopy()
	spec.OwnerUID, spec.ID, spec.Number = step.Stored.UID, step.Status.RunID, step.Status.Number
	run := &api.Run{Spec: *spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: s.ns.Name, Name: names.Run(spec.Workspace, spec.ID), OwnerReferences: kube.OwnedBy(step.Stored),
		Labels:      labelsOf(s.pr, api.LabelRunID, spec.ID),
		Annotations: map[string]string{api.AnnotationPullRequest: s.pr.Status.URL},
	}}
	run.Spec.Preview.Source = files
	if run.Spec.Preview.Masks, err = s.ns.hasSecret(ctx, runprotocol.KnownSecrets(run)); err != nil {
		return err
	}
	return step.Job.Create(ctx, s.client, run)
}

// theMerge stands for the pull request merged onto its base, by whichever address a Workspace knows the repository.
var theMerge = decide.Revision{Name: "the merge"}

func filesOf(step *decide.Step) decide.Revision {
	if step.Intent.PlansMerge() {
		return theMerge
	}
	return step.Intent.Files
}

// storeBundles stores each revision once. The merge comes first, since git is left alone after a failure.
func storeBundles(ctx context.Context, s *scope, steps []*decide.Step) (_ map[decide.Revision]bundle, err error) {
	var wanted []decide.Revision
	for _, step := range steps {
		switch files := filesOf(step); {
		case slices.Contains(wanted, files):
		case files == theMerge:
			wanted = slices.Insert(wanted, 0, files)
		case files.RepoURL != "":
			wanted = append(wanted, files)
		}
	}
	bundles := map[decide.Revision]bundle{}
	for _, revision := range wanted {
		var b bundle
		var pack []byte
		if pack, b.fault = packFiles(ctx, s, revision); b.fault == nil {
			// With a run ID, a Secret wakes no function.
			b.files, err = artifact.PutFor(ctx, s.client, s.pr.Name, metav1.ObjectMeta{
				Namespace: s.ns.Name, OwnerReferences: kube.OwnedBy(s.pr),
				Labels: labelsOf(s.pr, api.LabelRunID, s.pr.Name),
			}, artifact.Source, pack, artifact.MaxSize)
			if b.setback, err = execution.SetbackOf(err); err != nil {
				return nil, err
			}
		}
		bundles[revision] = b
	}
	return bundles, nil
}

func packFiles(ctx context.Context, s *scope, revision decide.Revision) (pack []byte, err error) {
	fetch := func() (Tree, error) {
		repository, err := s.ns.remoteOf(revision.RepoURL)
		if err != nil {
			return nil, err
		}
		return s.ns.outside.Fetch(ctx, repository, revision.Name)
	}
	if revision == theMerge {
		m := s.merged(ctx)
		if m.err != nil {
			return nil, errLeftAlone // The fault is the pull request's, and its survey or its outage shows it.
		}
		fetch = func() (Tree, error) { return m.after, nil }
	}
	err = s.origin.askGit(ctx, s.contact, isFaultOfSource, func() error {
		tree, err := fetch()
		if err == nil {
			pack, err = tree.Bundle(ctx)
		}
		return err
	})
	return pack, err
}

func removeBundles(ctx context.Context, s *scope) error {
	chunks, err := kube.ListMetadata(ctx, s.client, &corev1.Secret{}, ownedBy(s.ns.Name, s.pr.Name))
	return cmp.Or(err, parallel.ForEach(ctx, chunks, func(chunk *metav1.ObjectMeta) error {
		if s.stored.AtRest && s.ns.env.Now().Sub(chunk.CreationTimestamp.Time) < bundleGrace {
			return nil
		}
		return kube.IgnoreNotFound(s.client.Delete(ctx, &corev1.Secret{ObjectMeta: *chunk}))
	}))
}

func ensureReviewKey(ctx context.Context, s *scope) error {
	if !s.ns.UsesReviews(s.sorted()) {
		return nil
	}
	if exists, err := s.ns.hasSecret(ctx, names.ReviewKey); exists || err != nil {
		return err
	}
	return kube.IgnoreExists(s.client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.ns.Name, Name: names.ReviewKey, Labels: map[string]string{api.LabelManagedBy: api.ManagedBy},
		},
		Data: map[string][]byte{runprotocol.ReviewKeyKey: []byte(rand.Text())}, Immutable: new(true),
	}))
}

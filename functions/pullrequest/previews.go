package pullrequest

import (
	"cmp"
	"context"
	"slices"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// makePreviews surveys the merge, sees what the Jobs have done, decides each Preview, and then acts.
func makePreviews(ctx context.Context, s *scope) (progress decide.Progress, err error) {
	looksMerged := s.pr.Status.Absorbed != nil
	if !looksMerged {
		if progress.Wait, err = survey(ctx, s); err != nil {
			return progress, err
		}
	}
	if progress.Wait == decide.ForForge && s.contact == decide.Unasked {
		return progress, nil
	}
	open, steps, err := observeAll(ctx, s)
	if err != nil {
		return progress, err
	}
	// Without a current survey no Run is made, but runs still end and give up their slots.
	if isSurveyed := !looksMerged && progress.Wait == decide.NoWait; isSurveyed {
		var unneeded []*api.Preview
		if steps, unneeded, progress.Wait, err = decideAll(ctx, s, steps); err != nil {
			return progress, err
		}
		if err := s.runs.discard(ctx, s.record, unneeded); err != nil {
			return progress, err
		}
	}
	sawAnEnd := slices.ContainsFunc(steps, (*decide.Step).HasJustEnded)
	if err := storeAll(ctx, s, steps); err != nil {
		return progress, err
	}
	starting := slices.DeleteFunc(steps, func(step *decide.Step) bool {
		return !step.MayStart(s.ns.GroundsOf(s.pr, step.Spec), s.now)
	})
	wait, err := startAll(ctx, s, starting)
	progress.Wait = max(progress.Wait, wait)
	// One that could not start leaves a Run to close, and consumers that need wait no longer.
	progress.Again = slices.ContainsFunc(starting, func(step *decide.Step) bool { return !step.Status.Unfinished() })
	if err == nil && sawAnEnd && !progress.Again && slices.ContainsFunc(s.sorted(), isAtWork) {
		// The others may have ended since they were read, and have left the report to this one.
		var other *api.Preview
		other, err = firstPreview(ctx, s.client, ownedBy(s.ns.Name, s.pr.Name), api.ReasonPlanStarted)
		progress.Again = other == nil
	}
	if err != nil {
		return progress, err
	}
	return progress, s.runs.settle(ctx, s.record, open)
}

func isAtWork(preview *api.Preview) bool { return preview.Status.Reason == api.ReasonPlanStarted }

// observeAll has a Step for each Preview, moved on by what its Job has done.
func observeAll(ctx context.Context, s *scope) (open openRuns, steps []*decide.Step, err error) {
	if open, err = s.runs.listOpen(ctx, s.pr); err != nil {
		return nil, nil, err
	}
	for _, preview := range s.sorted() {
		step := decide.NewStep(preview, open[preview.Status.RunID])
		if decide.AwaitsRun(&step.Status) {
			if err := completeJob(ctx, s.client, &step.Job, s.now); err != nil {
				return nil, nil, err
			}
		}
		step.Observe(s.now)
		steps = append(steps, step)
	}
	return open, steps, nil
}

// decideAll writes nothing. It takes producers first, since a Workspace's inputs depend on what their plans found.
func decideAll(
	ctx context.Context, s *scope, observed []*decide.Step,
) (steps []*decide.Step, unneeded []*api.Preview, wait decide.Wait, _ error) {
	g, err := gatherGraph(ctx, s.ns, s.pr, observed)
	if err != nil {
		return nil, nil, wait, err
	}
	existing, decided := map[string]*decide.Step{}, map[string]*api.PreviewStatus{}
	for _, step := range observed {
		existing[step.Spec.Workspace] = step
	}
	for _, name := range g.order {
		subject := decide.Subject{
			Namespace: s.ns.Namespace, PullRequest: s.pr, Proposed: g.workspaces, Previews: s.previews,
			Workspace: g.workspaces[name], Upstream: decide.UpstreamOf(g.links[name], decided),
		}
		var isNeeded bool
		if subject.Spec, isNeeded = subject.Upstream.SpecFor(s.pr, subject.Workspace, s.previews[name]); !isNeeded {
			continue
		}
		step := cmp.Or(existing[name], &decide.Step{})
		facts, err := gatherInputs(ctx, s.ns, g.proposal, subject)
		if err != nil {
			return nil, nil, wait, err
		}
		step.Spec, step.Intent = subject.Spec, subject.Intend(facts)
		wait = max(wait, step.Reconcile(subject, gatherBase(ctx, s, step), s.contact))
		step.NoteGrounds(s.ns.GroundsOf(s.pr, step.Spec), s.now)
		step.NoteConsumers(g.consumed[name])
		if steps, decided[name] = append(steps, step), step.ForConsumers(subject); decide.WouldApply(decided[name]) {
			g.apply(name, decided[name].Found.Outputs)
		}
	}
	for _, step := range observed {
		if decided[step.Spec.Workspace] != nil || step.Spec.Cause != api.CauseUpstream {
			continue
		}
		if keep := step.Unneeded(s.contact); keep != decide.NoWait {
			wait = keep
		} else {
			unneeded = append(unneeded, step.Stored)
		}
	}
	return steps, unneeded, wait, nil
}

// gatherInputs resolves them as a real run would, in the namespace as it would be.
func gatherInputs(
	ctx context.Context, ns *namespaceSnapshot, world *proposal, subject decide.Subject,
) (f decide.InputFacts, err error) {
	if !subject.NeedsInputs() {
		return f, nil
	}
	if subject.Spec.Cause == api.CauseDestroyed {
		f.Resolved, f.Commit, err = inputs.ResolveDestroy(ctx, world, subject.Workspace, subject.Project())
	} else if subject.Spec.Cause == api.CauseLeft {
		f.Resolved, f.Commit, err = inputs.ResolveDestroy(ctx, world, decide.ToList(subject.Workspace),
			subject.Project())
	} else if f.Resolved, err = inputs.Resolve(ctx, world, subject.Workspace, subject.Project()); err == nil {
		err = f.Resolved.AddDefaults(ctx, world, ns.Name, subject.Project(), ns.env.Settings.Defaults)
	}
	if err == nil {
		err = f.Resolved.AddCredentials(ctx, world, ns.Name)
	}
	if err == nil {
		f.Policies, f.PolicyFault, err = f.Resolved.Policies(ctx, world)
	}
	if key := subject.NewStateKey(); err == nil && key != "" {
		f.StateExists, err = hasState(ctx, ns, key)
	}
	if err != nil || subject.Rules() == nil {
		return f, err
	}
	for _, rule := range subject.Rules().Secrets {
		if rule.ReplaceWith == rule.Name {
			continue
		}
		if exists, err := ns.hasSecret(ctx, rule.ReplaceWith); err != nil {
			return f, err
		} else if !exists {
			f.MissingSecrets = append(f.MissingSecrets, rule.ReplaceWith)
		}
	}
	return f, nil
}

func hasState(ctx context.Context, ns *namespaceSnapshot, key string) (bool, error) {
	if found, err := ns.hasSecret(ctx, statestore.For(nil, ns.Name, key).HeadName()); found || err != nil {
		return found, err
	}
	return ns.hasSecret(ctx, names.KnownSecrets(key)) // Another backend's state leaves only this.
}

func gatherBase(ctx context.Context, s *scope, step *decide.Step) (f decide.BaseFacts) {
	watch := step.PathsToCompare(s.pr.Status.BaseCommit)
	if watch == nil {
		return f
	}
	m := s.merged(ctx)
	if m.err != nil {
		return decide.BaseFacts{Unknown: true}
	}
	if digest, err := m.after.Digest(watch.Paths); err == nil {
		f.Digest = digest
	}
	return f
}

// storeAll commits each status before the Run that it names is written.
func storeAll(ctx context.Context, s *scope, steps []*decide.Step) error {
	for _, step := range steps {
		if err := s.putPreview(ctx, step.Spec); err != nil {
			return err
		}
		isNew := step.Stored == nil
		if step.Stored = s.previews[step.Spec.Workspace]; isNew {
			step.NameRun()
		}
	}
	if slices.ContainsFunc(steps, func(step *decide.Step) bool { return step.Status.Unfinished() }) {
		if err := s.markBusy(ctx); err != nil {
			return err
		}
	}
	return parallel.ForEach(ctx, steps, func(step **decide.Step) error { return s.runs.commit(ctx, *step) })
}

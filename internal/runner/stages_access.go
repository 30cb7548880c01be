package runner

import (
	"context"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/source"
)

// observed runs stages while the access to the working copy is recorded. What the runner itself searches or packs
// stays outside them.
func observed(stages ...stage) stage {
	return func(ctx context.Context, w *work) error {
		return w.observe(func() error { return inOrder(stages...)(ctx, w) })
	}
}

func (w *work) observe(run func() error) error {
	if w.Workspace().Source.RepoURL == "" {
		return run()
	}
	return w.access.Record(run)
}

// planWithEnoughSource plans again if the first plan may have wanted a part of the commit that was not checked out.
func planWithEnoughSource(ctx context.Context, w *work) error {
	err := observed(makePlan)(ctx, w)
	if ctx.Err() == nil && w.source.MayHaveLacked(w.access, err) {
		w.Log.Printf("Planning again with the whole commit, since the module looked beyond what was checked out")
		if err = w.source.Widen(ctx); err == nil {
			err = observed(makePlan)(ctx, w)
		}
	}
	return err
}

// makeObservedPlan makes the plan, and notes which files it read.
func makeObservedPlan(ctx context.Context, w *work) error {
	err := planAfterUpstream(ctx, w)
	w.access.Close()
	if err != nil {
		return err
	}
	access, _ := w.access.Access() // NoteUse deals with a fault.
	w.manifest.Accessed = slices.Concat(access.Opened, access.Listed)
	return w.source.NoteUse(w.survey, w.access)
}

// checkAccessOfApply has every commit count if the apply read more than its plan, as a data source does whose
// arguments were not yet known. The next plan reads the same, and so narrows the paths again.
func checkAccessOfApply(_ context.Context, w *work) error {
	source.NoteGitOfApply(w.Job)
	if w.Run.Status.Watch == nil {
		return nil
	}
	access, unobserved := w.access.Access()
	slices.Sort(w.saved.Accessed)
	further := slices.DeleteFunc(slices.Concat(access.Opened, access.Listed), func(inside string) bool {
		_, wasPlanned := slices.BinarySearch(w.saved.Accessed, inside)
		return wasPlanned
	})
	if unobserved != nil || rootmodule.Unwatched(further, w.Run.Status.Watch.Paths) != "" {
		w.Log.Printf("The next commit will start a run, because the apply may have read files that the plan did not")
		w.Run.Status.Watch = nil
	}
	return nil
}

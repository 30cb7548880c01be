package pullrequest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// followMerge notes what each Workspace does about the merge, and releases the plans that were reviewed.
func followMerge(ctx context.Context, s *scope, advancer *advance.Advancer) (progress decide.Progress, _ error) {
	previews, wasFinal := s.sorted(), map[string]bool{}
	shown := decide.ShownKey(s.pr.Status.Head, previews)
	for _, preview := range previews {
		wasFinal[preview.Spec.Workspace] = preview.Status.Merged.IsFinal()
	}
	open, err := s.runs.listOpen(ctx, s.pr)
	if err != nil {
		return progress, err
	}
	if err := parallel.ForEach(ctx, previews, func(preview **api.Preview) error {
		facts, err := gatherMerged(ctx, s, *preview, shown, wasFinal)
		if err != nil {
			return err
		}
		step := decide.NewStep(*preview, execution.Facts{})
		return actOnMerge(ctx, s, advancer, step, step.FollowMerge(facts))
	}); err != nil {
		return progress, err
	}
	progress.Ended = decide.MergeHasEnded(s.pr.Status.Merge, previews, s.now)
	// The consumers of one that has become final may now be final too.
	progress.Again = slices.ContainsFunc(previews,
		func(preview *api.Preview) bool {
			return preview.Status.Merged.Final != wasFinal[preview.Spec.Workspace]
		})
	return progress, s.runs.settle(ctx, s.record, open)
}

func gatherMerged(
	ctx context.Context, s *scope, preview *api.Preview, shown string, final map[string]bool,
) (decide.MergedFacts, error) {
	ws := s.ns.Workspace(preview.Spec.Workspace)
	f := decide.MergedFacts{PullRequest: s.pr, Shown: shown, Workspace: ws}
	if !decide.HasMoved(&preview.Status, ws) {
		return f, nil
	}
	var list api.RunList
	query := kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	err := s.client.List(ctx, query, &list)
	f.Runs, f.Rules = list.Items, s.ns.Rules(ws.Spec.ProjectRef.Name)
	if err != nil || ws.Status.Run == nil || !decide.ProducersAreFinal(&preview.Status, final) {
		return f, err
	}
	resolved, err := inputs.Resolve(ctx, s.ns.reader, ws, s.ns.Projects[ws.Spec.ProjectRef.Name])
	f.HasAllOutputs = err == nil && resolved.Inputs.Same(ws.Status.Run.Inputs)
	return f, err
}

// actOnMerge stores which run a review is for before it releases that run.
func actOnMerge(
	ctx context.Context, s *scope, advancer *advance.Advancer, step *decide.Step, next decide.Sequel,
) error {
	url := s.pr.Status.URL
	if next.Run != nil && next.Run.Annotations[api.AnnotationPullRequest] == "" {
		link, _ := json.Marshal(map[string]any{"metadata": map[string]any{ // Strings always encode.
			"annotations": map[string]string{api.AnnotationPullRequest: url},
		}})
		if err := kube.IgnoreNotFound(s.client.Patch(ctx, next.Run.DeepCopy(), link)); err != nil {
			return err
		}
	}
	if next.Differs {
		previewed, err := s.readPlan(ctx, step.Status.Found.ReadablePlan)
		planned, otherErr := s.readPlan(ctx, next.Run.Status.ReadablePlan)
		if err := cmp.Or(err, otherErr); err != nil {
			return err
		}
		if merged := step.Status.Merged; previewed != nil && planned != nil {
			merged.NotReleased = append(merged.NotReleased,
				decide.Differences(previewed, planned, merged.NotReleased)...)
		}
	}
	answer := next.Answer
	if err := s.runs.commit(ctx, step); err != nil || answer == nil {
		return err
	}
	return advancer.AdvanceReviewed(ctx, s.ns.Name, step.Spec.Workspace, advance.Review{
		RunID: answer.RunID, PullRequest: url, Reviewers: answer.Reviewers, Supersedes: answer.Supersedes,
	})
}

// readPlan returns an empty plan for one without changes, and nil for one that is lost.
func (r *record) readPlan(ctx context.Context, ref *api.Artifact) (*planview.Plan, error) {
	if ref == nil {
		return &planview.Plan{}, nil
	}
	plan, err := artifact.ReadPlan(ctx, r.client, r.pr.Namespace, ref)
	if errors.Is(err, artifact.ErrDamaged) {
		return nil, nil
	}
	return plan, err
}

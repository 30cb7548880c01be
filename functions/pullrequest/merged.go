package pullrequest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	// quietPatience is how long a Workspace may take to run for a merge, once no other is at work. It spans two sweeps.
	quietPatience = 11 * time.Minute
	// followFor bounds the wait for a plan's approval, or for a failed run's cure.
	followFor = 7 * 24 * time.Hour
)

// followMerge notes what each Workspace does about the merge, and releases the plans that were reviewed.
func (p *pass) followMerge(ctx context.Context) (ended bool, _ error) {
	merge, previews := p.pr.Status.Merge, p.sortedPreviews()
	shown := shownKey(p.pr.Status.Head, previews)
	p.finished = map[string]bool{}
	for _, preview := range previews {
		p.finished[preview.Spec.Workspace] = cmp.Or(preview.Status.Merged, &api.MergedRun{}).Final
	}
	p.freedSlots = slices.ContainsFunc(previews, func(preview *api.Preview) bool { return preview.Status.Unfinished() })
	if err := parallel.ForEach(ctx, previews, func(preview **api.Preview) error {
		return p.followWorkspace(ctx, *preview, shown)
	}); err != nil {
		return false, err
	}
	if works, err := p.readWork(ctx); err != nil {
		return false, err
	} else if err := p.closeRuns(ctx, works); err != nil {
		return false, err
	}
	var open, unfinished bool
	for _, preview := range previews {
		merged := preview.Status.Merged
		unfinished = unfinished || !merged.Final
		p.again = p.again || merged.Final != p.finished[preview.Spec.Workspace] // Its consumers may now be final too.
		open = open || (!merged.Final && merged.Stage != "" && !merged.Result.Succeeded())
	}
	if merge.QuietSince = cmp.Or(merge.QuietSince, new(metav1.NewTime(p.now.Truncate(time.Second)))); open {
		merge.QuietSince = nil
	}
	return !unfinished || p.now.Sub(merge.Time.Time) > followFor ||
		(!open && p.now.Sub(merge.QuietSince.Time) > quietPatience), nil
}

func (p *pass) followWorkspace(ctx context.Context, preview *api.Preview, shown string) error {
	status, next := &preview.Status, &step{preview: preview, before: *preview.Status.DeepCopy()}
	if status.Unfinished() {
		status.RunID = ""
		hold{api.PhaseReady, api.ReasonNotPreviewed,
			"It was merged before its preview had ended."}.mark(&status.Summary)
	}
	status.Merged = cmp.Or(status.Merged, &api.MergedRun{})
	merged, ws := status.Merged, p.workspaceNamed(preview.Spec.Workspace)
	var review advance.Review
	switch {
	case merged.Final:
	case ws == nil && preview.Spec.Cause != api.CauseCreated:
		*merged = api.MergedRun{Final: true, Message: "The Workspace has been deleted."}
	case ws != nil && merged.Seen != ws.ResourceVersion:
		var err error
		if review, err = p.look(ctx, preview, ws, shown); err != nil {
			return err
		}
	}
	if err := p.commitPreview(ctx, next); err != nil || review.RunID == "" {
		return err
	}
	return p.advancer.AdvanceReviewed(ctx, p.namespace, ws.Name, review)
}

// look returns a review when there is a plan for it to release.
func (p *pass) look(
	ctx context.Context, preview *api.Preview, ws *api.Workspace, shown string,
) (none advance.Review, _ error) {
	var list api.RunList
	query := kube.Query{Namespace: p.namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	if err := p.env.Client.List(ctx, query, &list); err != nil {
		return none, err
	}
	runs := slices.DeleteFunc(list.Items, func(run api.Run) bool {
		return run.Spec.OwnerUID != ws.UID || run.Spec.Number > cmp.Or(ws.Status.Run, &api.RunProgress{}).Number
	})
	slices.SortFunc(runs, func(a, b api.Run) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	merged := preview.Status.Merged
	// The latest Run is written after the status that names it, and may have been deleted.
	isWhole := len(runs) > 0 && runs[len(runs)-1].Spec.ID == ws.Status.CurrentRunID
	if !isWhole && ws.Status.Run != nil {
		runs = append(runs, standInFor(ws))
	}
	if ws.Status.Run != nil {
		runs[len(runs)-1].Status.Outcome = *cmp.Or(ws.Status.Run.Outcome, &api.Outcome{})
	}
	hasAllOutputs, err := p.hasAllOutputs(ctx, preview, ws)
	if err != nil {
		return none, err
	}
	run, final := runAfter(p.pr.Status.Merge, preview, runs, hasAllOutputs)
	if merged.Seen = ""; isWhole && (hasAllOutputs || len(preview.Status.Upstream) == 0) {
		merged.Seen = ws.ResourceVersion
	}
	if run == nil {
		if merged.Stage = ""; ws.Labels[api.LabelQueued] == string(runnerslots.Urgent) {
			merged.Stage = api.StagePlanning
		}
		return none, nil
	}
	describeRun(merged, ws, run)
	merged.Final = final
	if run.Name == "" {
		return none, nil
	}
	if run.Annotations[api.AnnotationPullRequest] == "" {
		link, _ := json.Marshal(map[string]any{"metadata": map[string]any{ // Strings always encode.
			"annotations": map[string]string{api.AnnotationPullRequest: p.pr.Status.URL},
		}})
		if err := kube.IgnoreNotFound(p.env.Client.Patch(ctx, run.DeepCopy(), link)); err != nil {
			return none, err
		}
	}
	if !merged.Waiting || !cmp.Or(p.rules(ws.Spec.ProjectRef.Name), &api.PullRequests{}).ApproveByReview {
		return none, nil
	}
	if merged.NotReleased = obstacles(p.pr, shown, preview, ws, run); len(merged.NotReleased) > 0 {
		return none, p.addDifferences(ctx, preview, run)
	}
	review := advance.Review{RunID: run.Spec.ID, PullRequest: p.pr.Status.URL}
	for _, reviewer := range p.pr.Status.Merge.Reviewers {
		review.Reviewers = append(review.Reviewers, api.ForgePrefix+reviewer)
	}
	if slices.Contains(ws.Status.Run.Approvers, review.Reviewers[0]) {
		merged.NotReleased = []string{"The review has been counted, and the Project asks for more approvers."}
		return none, nil
	}
	merged.Release, merged.Waiting, merged.Seen = run.Spec.ID, false, ""
	return review, nil
}

// hasAllOutputs reports a Workspace whose latest run took the outputs that its producers have been left with.
func (p *pass) hasAllOutputs(ctx context.Context, preview *api.Preview, ws *api.Workspace) (bool, error) {
	if len(preview.Status.Upstream) == 0 || ws.Status.Run == nil ||
		slices.ContainsFunc(preview.Status.Upstream, func(output string) bool {
			return !p.finished[output[:strings.LastIndex(output, ".")]]
		}) {
		return false, nil
	}
	resolved, err := inputs.Resolve(ctx, p.reader, ws, p.projects[ws.Spec.ProjectRef.Name])
	return err == nil && resolved.Inputs.Same(ws.Status.Run.Inputs), err
}

func (p *pass) addDifferences(ctx context.Context, preview *api.Preview, run *api.Run) error {
	merged := preview.Status.Merged
	if !slices.Contains(merged.NotReleased, changesDiffer) {
		return nil
	}
	previewed, err := p.readPlan(ctx, preview.Status.Found.ReadablePlan)
	planned, otherErr := p.readPlan(ctx, run.Status.ReadablePlan)
	if previewed != nil && planned != nil {
		merged.NotReleased = append(merged.NotReleased, differences(previewed, planned)...)
	}
	return cmp.Or(err, otherErr)
}

// readPlan returns an empty plan for one without changes, and nil for one that is lost.
func (p *pass) readPlan(ctx context.Context, ref *api.Artifact) (*planview.Plan, error) {
	if ref == nil {
		return &planview.Plan{}, nil
	}
	plan, err := artifact.ReadPlan(ctx, p.env.Client, p.namespace, ref)
	if errors.Is(err, artifact.ErrDamaged) {
		return nil, nil
	}
	return plan, err
}

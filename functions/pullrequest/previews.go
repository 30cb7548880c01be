package pullrequest

import (
	"cmp"
	"context"
	"slices"

	"github.com/magos-serverless/magos/shared/control/execution"

	"k8s.io/apimachinery/pkg/api/equality"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// step is a Preview whose status has been decided, and what has to follow.
type step struct {
	preview *api.Preview
	before  api.PreviewStatus
	order   order
	work    execution.Facts
}

// previewAll decides for each Preview in turn, since those downstream go by those above, and then acts.
func (p *pass) previewAll(ctx context.Context) error {
	current, err := p.survey(ctx)
	if err != nil || p.wantsForge {
		return err
	}
	works, err := p.readWork(ctx)
	if err != nil {
		return err
	}
	if !current {
		return p.letRunsEnd(ctx, works)
	}
	var sets api.VariableSetList
	if err := p.reader.List(ctx, kube.Query{Namespace: p.namespace}, &sets); err != nil {
		return err
	}
	g := graph{newProposal(p.estate, p.sortedPreviews()), p.estate, sets.Items}
	var direct []string
	for _, preview := range p.sortedPreviews() {
		if preview.Spec.Cause != api.CauseUpstream {
			direct = append(direct, preview.Spec.Workspace)
		}
		g.assumeDependencies(preview)
	}
	order, err := g.below(ctx, direct)
	if err != nil {
		return err
	}
	var steps []step
	decided := map[string]*api.Preview{}
	for _, name := range order {
		next, err := p.decide(ctx, g, name, decided, works)
		if err != nil {
			return err
		}
		if next != nil {
			steps = append(steps, *next)
			if wouldApply(&next.preview.Status) {
				g.apply(name, next.preview.Status.Found.Outputs)
			}
		}
	}
	isNeeded := func(preview *api.Preview) bool {
		return decided[preview.Spec.Workspace] != nil || preview.Spec.Cause != api.CauseUpstream ||
			(preview.Status.Found != nil && !p.mayDiscard())
	}
	if err := p.keepOnly(ctx, isNeeded); err != nil {
		return err
	}
	if err := p.act(ctx, steps); err != nil {
		return err
	}
	return p.closeRuns(ctx, works)
}

// letRunsEnd starts nothing. It frees the runner slots of a pull request that cannot be surveyed now.
func (p *pass) letRunsEnd(ctx context.Context, works map[string]execution.Facts) error {
	for _, preview := range p.sortedPreviews() {
		next, err := p.observed(ctx, preview, works)
		if err == nil {
			err = p.commitPreview(ctx, next)
		}
		if err != nil {
			return err
		}
	}
	return p.closeRuns(ctx, works)
}

func (p *pass) observed(
	ctx context.Context, preview *api.Preview, works map[string]execution.Facts,
) (next *step, err error) {
	next = &step{preview: preview, before: *preview.Status.DeepCopy()}
	if status := &preview.Status; status.RunID != "" && status.Unfinished() {
		if next.work, err = p.completeWork(ctx, works[status.RunID]); err == nil {
			observe(status, next.work, p.now)
		}
	}
	return next, err
}

// assumeDependencies gives a Terragrunt unit those that an earlier run of its preview found.
func (g graph) assumeDependencies(preview *api.Preview) {
	if found := preview.Status.Dependencies; found != nil {
		g.edit(preview.Spec.Workspace, func(ws *api.Workspace) { ws.Status.Dependencies = *found })
	}
}

// decide returns nil for a Workspace that needs no Preview.
func (p *pass) decide(
	ctx context.Context, g graph, name string, decided map[string]*api.Preview, works map[string]execution.Facts,
) (*step, error) {
	preview, next := p.previews[name], &step{}
	if preview != nil {
		var err error
		if next, err = p.observed(ctx, preview, works); err != nil {
			return nil, err
		}
		// Those downstream were put in order without these.
		p.again = p.again || !equality.Semantic.DeepEqual(preview.Status.Dependencies, next.before.Dependencies)
		g.assumeDependencies(preview)
	}
	ws := g.proposal.workspaces[name]
	links, err := g.linksOf(ctx, ws)
	if err != nil {
		return nil, err
	}
	up := upstreamOf(links, decided)
	if preview == nil || preview.Spec.Cause == api.CauseUpstream {
		if ws.DeletionTimestamp != nil || (!up.changes() && (preview == nil || up.awaited == "")) {
			return nil, nil
		}
		if err := p.putPreview(ctx, p.previewSpec(ws, api.CauseUpstream)); err != nil {
			return nil, err
		}
	}
	next.preview, decided[name] = p.previews[name], p.previews[name]
	if next.order, err = p.orderFor(ctx, g.proposal, next.preview, up); err != nil {
		return nil, err
	}
	status := &next.preview.Status
	if status.Key == next.order.key && p.holdsOnBase(ctx, next) {
		return next, nil
	}
	if next.before.Found != nil && !p.mayDiscard() {
		return next, nil
	}
	restarted := api.PreviewStatus{
		Summary: status.Summary, Key: next.order.key, Number: status.Number + 1, Dependencies: status.Dependencies,
		BaseCommit: p.pr.Status.BaseCommit, AfterRun: cmp.Or(ws.Status.Run, &api.RunProgress{}).Number,
		Upstream: slices.Concat(up.known, up.unknown),
	}
	if status.Key == "" {
		restarted.Losses = status.Losses
	}
	if next.order.hold == nil {
		restarted.RunID = names.PreviewRunID(next.preview.UID, restarted.Number)
	}
	cmp.Or(next.order.hold, &hold{api.PhasePending, api.ReasonPlanStarted, "The plan is about to start."}).
		mark(&restarted.Summary)
	*status, next.work = restarted, execution.Facts{Kind: previewJob}
	return next, nil
}

// holdsOnBase is false when the base has moved under the files that a finished plan read. One that is at work may end.
func (p *pass) holdsOnBase(ctx context.Context, next *step) bool {
	status, source := &next.preview.Status, next.order.source
	switch {
	case status.BaseCommit == p.pr.Status.BaseCommit || source.repoURL == "" || source.revision != "":
		return true
	case status.Unfinished():
		return next.work.Run != nil
	case status.Found == nil || status.Found.Watch == nil:
		return false
	}
	m := p.merged(ctx)
	if m.err != nil {
		return true // The pass is marked as outdated.
	}
	digest, err := m.after.Digest(status.Found.Watch.Paths)
	if err == nil && digest == status.Found.Watch.Digest {
		status.BaseCommit = p.pr.Status.BaseCommit
	}
	return status.BaseCommit == p.pr.Status.BaseCommit
}

// act commits each status before the Run that it names is written.
func (p *pass) act(ctx context.Context, steps []step) error {
	var starting []*step
	for i, next := range steps {
		if status := &next.preview.Status; status.Unfinished() && status.RunID != "" && next.work.Job == nil &&
			status.Key == next.order.key {
			starting = append(starting, &steps[i])
		}
	}
	if slices.ContainsFunc(steps, func(next step) bool { return next.preview.Status.Unfinished() }) {
		if err := p.stir(ctx); err != nil {
			return err
		}
	}
	if err := parallel.ForEach(ctx, steps, func(next *step) error { return p.commitPreview(ctx, next) }); err != nil {
		return err
	}
	return p.start(ctx, starting)
}

func (p *pass) commitPreview(ctx context.Context, next *step) error {
	preview, earlier := next.preview, next.before.RunID
	preview.Status.ObservedGeneration = preview.Generation
	if equality.Semantic.DeepEqual(next.before, preview.Status) {
		return nil
	}
	if err := p.env.Client.UpdateStatus(ctx, preview); err != nil {
		return err
	}
	if next.before = *preview.Status.DeepCopy(); earlier == preview.Status.RunID {
		return nil
	}
	return p.removeRun(ctx, preview, earlier)
}

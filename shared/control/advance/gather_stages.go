package advance

import (
	"context"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// gatherForStage reads all that the decision at the Workspace's stage can need, and no more.
// The reader is a Memo, so that all of a Rollout's members are judged against the same version of each source.
func (a *Advancer) gatherForStage(ctx context.Context, reader *kube.Memo, f *facts) error {
	for _, step := range a.gatherSteps(f) {
		if step.when == nil || step.when() {
			if err := step.gather(ctx, reader, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// gatherStep reads one group of facts. Its condition may go by the groups before it.
type gatherStep struct {
	gather func(context.Context, *kube.Memo, *facts) error
	when   func() bool
}

func (a *Advancer) gatherSteps(f *facts) []gatherStep {
	desired, checks, rules := gatherDesiredRun, gatherStartChecks, gatherRules
	ownership := func(ctx context.Context, _ *kube.Memo, f *facts) error { return a.gatherOwnership(ctx, f) }
	switch progress := f.ws.Status.Run; {
	case !progress.Open() && f.deleting() && !f.destroyRemains():
		return []gatherStep{{desired, nil}, {checks, nil}}
	case !progress.Open():
		return []gatherStep{
			{desired, nil}, {rules, f.hasLeftAProject}, {ownership, f.hasStateInQuestion}, {checks, f.mayStartRun},
			{gatherBasis, f.mayStartCheck},
		}
	case progress.IsProbing():
		return []gatherStep{{desired, nil}, {ownership, f.hasStateInQuestion}, {checks, f.probeFoundNothing}}
	case !progress.HasJob():
		return []gatherStep{
			{desired, nil}, {rules, nil}, {checks, f.mayReleasePlan}, {gatherPreviews, f.mayBeginToAwaitReview},
		}
	}
	switch f.currentJob().Observe(f.now).State {
	case execution.Stuck, execution.GivenUp:
		return []gatherStep{{desired, nil}, {checks, f.lacksOrder}, {rules, f.lacksApplyOrder}}
	case execution.Reported:
		return []gatherStep{
			{ownership, f.hasStateInQuestion}, {desired, f.hasReportToJudge}, {gatherStateReads, f.reportsStateReads},
			{checks, f.hasPlanned}, {rules, f.hasSavedPlan}, {gatherPreviews, f.mayBeginToAwaitReview},
		}
	default:
		return []gatherStep{{desired, f.lacksOrder}, {checks, f.lacksOrder}, {rules, f.lacksApplyOrder}}
	}
}

// lacksOrder reports a Run that is yet to be written, or to be given its apply. That takes all that starting it did.
func (f *facts) lacksOrder() bool { return f.run == nil || f.lacksApplyOrder() }

func (f *facts) lacksApplyOrder() bool {
	return f.run != nil && f.ws.Status.Run.Stage == api.StageApplying && f.run.Spec.Apply == nil
}

func (f *facts) hasPlanned() bool {
	return f.ws.Status.Run.Stage == api.StagePlanning && f.report().Verdict == api.VerdictSucceeded
}

func (f *facts) hasReportToJudge() bool { return f.hasPlanned() || f.reportsStateReads() }

func (f *facts) hasSavedPlan() bool { return f.hasPlanned() && f.run.Status.SavedPlan != nil }

func (f *facts) hasStateInQuestion() bool { return f.stateInQuestion() != nil || f.foundAnotherState() }

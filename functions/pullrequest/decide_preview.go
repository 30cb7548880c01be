package pullrequest

import (
	"cmp"
	"fmt"
	"time"

	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/judge"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

const (
	// maxLosses is how often a preview is made again when its runner gives no verdict.
	maxLosses = 2
	// maxListed bounds each list that is copied from a runner's report.
	maxListed = 20
)

// hold is a Preview's status when it has no run.
type hold struct {
	phase           api.Phase
	reason, message string
}

func (h hold) mark(summary *api.Summary) {
	switch message := bounded(h.message); h.phase {
	case api.PhaseFailed, api.PhaseValidationFailed:
		summary.MarkFailed(h.phase, h.reason, message)
	case api.PhasePending, api.PhasePlanning:
		summary.MarkWaiting(h.phase, h.reason, message)
	default:
		summary.MarkReady(h.phase, h.reason, message)
	}
}

func bounded(text string) string { return fmt.Sprintf("%.*s", maxMessageSize, text) }

// observe moves an unfinished preview on by what its run has done.
func observe(status *api.PreviewStatus, job execution.Facts, now time.Time) {
	seen := job.Observe(now)
	isLost := seen.State == execution.Lost || (job.Run == nil && status.Phase != api.PhasePending)
	switch {
	case seen.State == execution.Reported:
		conclude(status, job.Run)
	case seen.State == execution.GivenUp:
		hold{api.PhaseFailed, seen.Reason, seen.Message}.mark(&status.Summary)
	case job.TimedOut():
		hold{api.PhaseFailed, api.ReasonPlanFailed, "The plan passed its time limit."}.mark(&status.Summary)
	case isLost && status.Losses < maxLosses:
		status.Key, status.RunID, status.Losses = "", "", status.Losses+1
	case isLost:
		hold{api.PhaseFailed, api.ReasonInterrupted, fmt.Sprintf("Its runner ended without a verdict %d times: %s",
			maxLosses+1, cmp.Or(seen.Message, "its Run was deleted"))}.mark(&status.Summary)
	}
	if status.Phase == api.PhaseFailed && job.Run != nil {
		adviseOn(job.Run.Spec.Preview.Withheld, &status.Summary)
	}
}

// adviseOn adds to a failure what the preview went without, since no engine's error says whether that is the cause.
func adviseOn(withheld []string, failure *api.Summary) {
	if len(withheld) > 0 {
		failure.MarkFailed(failure.Phase, failure.Reason,
			failure.Message+"\n"+bounded("The preview went "+inputs.WithheldAdvice(withheld)))
	}
}

func conclude(status *api.PreviewStatus, run *api.Run) {
	found, report := run.Status.DeepCopy(), run.Status.Plan
	switch {
	case report.Verdict == api.VerdictAwaiting || report.Verdict == api.VerdictExcluded:
		// Other dependencies make another key, and so another run.
		status.Dependencies = cmp.Or(found.Dependencies, status.Dependencies)
		hold{api.PhaseReady, api.ReasonNotPreviewed, report.Message}.mark(&status.Summary)
		return
	case report.Verdict == api.VerdictStateChanged:
		hold{api.PhaseFailed, api.ReasonStateChanged, report.Message}.mark(&status.Summary)
		return
	case report.Verdict != api.VerdictSucceeded || found.Summary == nil:
		hold{api.PhaseFailed, api.ReasonPlanFailed, report.Message}.mark(&status.Summary)
		return
	}
	judged := judge.Plan{Summary: *found.Summary, Violations: found.Violations, Policy: run.Spec.Policy}.Judge()
	hold{judged.Phase, judged.Reason, judged.Message}.mark(&status.Summary)
	status.Found = &api.PreviewFindings{
		Summary: *found.Summary, ReadablePlan: found.ReadablePlan, Watch: found.Watch, Outputs: found.PlannedOutputs,
		Violations: found.Violations[:min(len(found.Violations), maxListed)],
		Warnings:   found.Warnings[:min(len(found.Warnings), maxListed)], Identity: identityOf(run),
	}
	for i := range status.Found.Violations {
		status.Found.Violations[i].Message = bounded(status.Found.Violations[i].Message)
	}
}

// identityOf is for a preview's Run and for a real one.
func identityOf(run *api.Run) api.PlanIdentity {
	identity := api.PlanIdentity{
		Files:   cmp.Or(run.Status.Watch, &api.Watch{Digest: run.Status.Tree}).Digest,
		Inputs:  inputs.BesidesOutputs(&run.Spec.RunConfig, run.Spec.Inputs),
		Changes: run.Status.ChangesDigest,
	}
	if run.Spec.Preview != nil {
		identity.Inputs = run.Spec.Preview.Inputs
	}
	return identity
}

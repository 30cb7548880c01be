package pullrequest

import (
	"cmp"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/runjob"
)

const (
	// maxLosses is how often a preview is made again when its runner gives no verdict.
	maxLosses = 2
	// stuckPatience is how long a pod may fail to start, since it holds a runner slot and the check is pending.
	stuckPatience = 5 * time.Minute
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

// work is a preview's Run and Job, either of which may be missing, and why its pod has not started.
type work struct {
	run                    *api.Run
	job                    *batchv1.Job
	stuckReason, stuckText string
	// runnerEnded is for a Job that a sidecar keeps running.
	runnerEnded bool
}

func (w work) verdict() api.Verdict {
	if w.run == nil || w.run.Status.Plan == nil {
		return ""
	}
	return w.run.Status.Plan.Verdict
}

// looksLost reports a run from which no verdict can come.
func (w work) looksLost() bool {
	return w.verdict() == "" &&
		(w.run == nil || w.runnerEnded || runjob.End(w.job) != nil || (w.job == nil && w.run.Status.Plan != nil))
}

// observe moves an unfinished preview on by what its run has done.
func observe(status *api.PreviewStatus, w work, now time.Time) {
	switch end := cmp.Or(runjob.End(w.job), &batchv1.JobCondition{}); {
	case w.verdict() != "":
		conclude(status, w.run)
	case w.run == nil && status.Phase == api.PhasePending: // It is yet to be written.
	case end.Reason == batchv1.JobReasonDeadlineExceeded:
		hold{api.PhaseFailed, api.ReasonPlanFailed, "The plan passed its time limit."}.mark(&status.Summary)
	case w.looksLost() && status.Losses < maxLosses:
		status.Key, status.RunID, status.Losses = "", "", status.Losses+1
	case w.looksLost():
		hold{api.PhaseFailed, api.ReasonInterrupted, fmt.Sprintf("Its runner ended without a verdict %d times. %s",
			maxLosses+1, end.Message)}.mark(&status.Summary)
	case w.stuckReason != "" && now.Sub(w.job.CreationTimestamp.Time) > stuckPatience:
		hold{api.PhaseFailed, w.stuckReason, w.stuckText}.mark(&status.Summary)
	}
	if status.Phase == api.PhaseFailed && w.run != nil && w.run.Spec.Preview != nil {
		adviseOn(w.run.Spec.Preview.Withheld, &status.Summary)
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
	judge(*found.Summary, found.Violations, run.Spec.Policy).mark(&status.Summary)
	status.Found = &api.PreviewFindings{
		Summary: *found.Summary, ReadablePlan: found.ReadablePlan, Watch: found.Watch, Outputs: found.PlannedOutputs,
		Violations: found.Violations[:min(len(found.Violations), maxListed)],
		Warnings:   found.Warnings[:min(len(found.Warnings), maxListed)], Identity: identityOf(run),
	}
	for i := range status.Found.Violations {
		status.Found.Violations[i].Message = bounded(status.Found.Violations[i].Message)
	}
}

// judge says what the merged plan would meet.
func judge(summary api.PlanSummary, violations []api.PolicyViolation, policy api.ChangePolicy) hold {
	has := fmt.Sprintf("The plan has %s.", summary)
	switch blocking := api.BlockingViolation(violations); {
	case blocking != nil:
		return hold{api.PhaseValidationFailed, api.ReasonPolicyViolation,
			fmt.Sprintf("%s Policy %s blocks it.", has, blocking.Policy)}
	case !summary.HasChanges:
		return hold{api.PhasePlanned, api.ReasonNoChanges, "No changes."}
	case policy.Level() == 0:
		return hold{
			api.PhasePlanned, api.ReasonDriftObserved, fmt.Sprintf("%s Policy %s applies nothing.", has, policy),
		}
	case summary.Needs().Level() > policy.Level():
		return hold{api.PhaseValidationFailed, api.ReasonChangeNotAllowed,
			fmt.Sprintf("%s Policy %s does not allow that, and %s would.", has, policy, summary.Needs())}
	case len(violations) > 0:
		return hold{api.PhasePlannedWithViolations, api.ReasonAuditViolation,
			fmt.Sprintf("%s It fails Audit policy %s, so it will wait for approval.", has, violations[0].Policy)}
	default:
		return hold{api.PhasePlanned, api.ReasonPlanSucceeded, has}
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

package decide

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/judge"
)

// maxLosses is how often a preview is made again when its runner gives no verdict.
const maxLosses = 2

var planning = headline{api.PhasePlanning, api.ReasonPlanStarted, "Planning."}

// AwaitsRun reports a status whose Run has yet to say how it ended.
func AwaitsRun(status *api.PreviewStatus) bool { return status.RunID != "" && status.Unfinished() }

// Launched is Observe right after the attempt to create the Job.
func (s *Step) Launched(now time.Time) {
	if s.Job.Setback.Message != "" {
		s.Observe(now)
		return
	}
	planning.mark(&s.Status.Summary)
}

// Observe moves an unfinished preview on by what its run has done.
func (s *Step) Observe(now time.Time) {
	status, job := &s.Status, s.Job
	if !AwaitsRun(status) {
		return
	}
	seen := job.Observe(now)
	runWasDeleted := job.Run == nil && status.Phase != api.PhasePending
	// Its Run may have spent all its patience in the queue, so a setback that may pass earns another.
	wasPutOff := seen.State == execution.GivenUp && job.Setback.Message != "" && !job.Setback.Lasts
	isLost := seen.State == execution.Lost || runWasDeleted || wasPutOff
	switch {
	case seen.State == execution.Reported:
		conclude(status, job)
	case seen.State == execution.Stuck && job.Job != nil:
		headline{api.PhasePlanning, api.ReasonPlanStarted, seen.Message}.mark(&status.Summary)
	case seen.State == execution.Running && status.Phase == api.PhasePlanning && !runWasDeleted:
		planning.mark(&status.Summary)
	case seen.State == execution.GivenUp && !wasPutOff:
		headline{api.PhaseFailed, seen.Reason, seen.Message}.mark(&status.Summary)
	case job.TimedOut():
		headline{api.PhaseFailed, api.ReasonPlanFailed, "The plan passed its time limit."}.mark(&status.Summary)
	case isLost && status.Losses < maxLosses:
		status.Key, status.RunID, status.Losses = "", "", status.Losses+1
	case isLost:
		headline{api.PhaseFailed, api.ReasonInterrupted, fmt.Sprintf("Its runner ended without a verdict %d times: %s",
			maxLosses+1, cmp.Or(seen.Message, "its Run was deleted"))}.mark(&status.Summary)
	}
	if status.Phase == api.PhaseFailed && job.Run != nil {
		adviseOn(job.Run.Spec.Preview.Withheld, &status.Summary)
	}
	s.excuseListing()
}

// Fate is what becomes of a Run that has no result.
type Fate int

// Fates.
const (
	Leave Fate = iota
	Close
	// Remove is for one that a later Run has replaced.
	Remove
)

// FateOf leaves alone a Run that is newer than the Preview that was read, or another Preview's. preview may be nil.
func FateOf(run *api.Run, preview *api.Preview) Fate {
	switch {
	case preview == nil || preview.UID != run.Spec.OwnerUID || preview.Status.Number < run.Spec.Number:
		return Leave
	case preview.Status.RunID != run.Spec.ID:
		return Remove
	case preview.Status.Unfinished():
		return Leave
	default:
		return Close
	}
}

// OutcomeOf is what a finished Preview's Run is closed with. A plan that would go on to its apply was only observed.
func OutcomeOf(status *api.PreviewStatus, now time.Time) api.Outcome {
	result := api.ResultObserved
	if status.Found != nil {
		result = cmp.Or(status.Found.Result, result)
	} else if status.Phase == api.PhaseFailed {
		result = api.ResultFailed
	}
	return api.Outcome{
		Result: result, Reason: status.Reason, Message: status.Message, EndTime: new(metav1.NewTime(now)),
	}
}

// adviseOn adds to a failure what the preview went without, since no engine's error says whether that is the cause.
func adviseOn(withheld []string, failure *api.Summary) {
	if len(withheld) > 0 {
		failure.MarkFailed(failure.Phase, failure.Reason,
			failure.Message+"\n"+bounded("The preview went "+inputs.WithheldAdvice(withheld)))
	}
}

func conclude(status *api.PreviewStatus, job execution.Facts) {
	run := job.Run
	found, report := run.Status.DeepCopy(), run.Status.Plan
	// Reads add up, so that two plans cannot start each other in turn.
	status.StateReads = api.MergeStateReads(append(found.StateReads, status.StateReads...)...)
	switch {
	case report.Verdict == api.VerdictSucceeded && run.Spec.Preview.ListsResources:
		leftStanding(found).mark(&status.Summary)
		return
	case report.Verdict == api.VerdictAwaiting && found.Dependencies == nil && len(status.RemovedOutputs) > 0:
		lostOutputs(status.RemovedOutputs).mark(&status.Summary)
		return
	case report.Verdict == api.VerdictAwaiting || report.Verdict == api.VerdictExcluded:
		// Other dependencies make another key, and so another run.
		status.Dependencies = cmp.Or(found.Dependencies, status.Dependencies)
		headline{api.PhaseReady, api.ReasonNotPreviewed, report.Message}.mark(&status.Summary)
		return
	case report.Verdict != api.VerdictSucceeded || found.Summary == nil:
		reason, message := job.Failure()
		headline{api.PhaseFailed, reason, message}.mark(&status.Summary)
		return
	}
	findings := judge.Findings(run)
	judged := judge.Plan{Summary: *found.Summary, Violations: findings, Policy: run.Spec.Policy}.Judge()
	headline{judged.Phase, judged.Reason, judged.Message}.mark(&status.Summary)
	status.Found = &api.PreviewFindings{
		Summary: *found.Summary, ReadablePlan: found.ReadablePlan, Watch: found.Watch, Outputs: found.PlannedOutputs,
		Result: judged.Result, Violations: shownFindings(findings), Cost: found.Cost(),
		Warnings: firstFew(found.Warnings),
		Identity: identityOf(run), UsedInputs: inputs.Used(run.Spec.Preview.Parts, found.UnusedVariables),
	}
}

// identityOf is for a preview's Run and for a real one.
func identityOf(run *api.Run) api.PlanIdentity {
	// A name that comes or goes elsewhere voids no review. If it mattered, the changes differ.
	watch := cmp.Or(run.Status.Watch, &api.Watch{Digest: run.Status.Tree})
	identity := api.PlanIdentity{
		Files:   cmp.Or(watch.ContentDigest, watch.Digest),
		Inputs:  inputs.BesidesOutputs(&run.Spec.RunConfig, run.Spec.Inputs),
		Changes: run.Status.ChangesDigest,
	}
	if run.Spec.Preview != nil {
		identity.Inputs = run.Spec.Preview.Inputs
	}
	return identity
}

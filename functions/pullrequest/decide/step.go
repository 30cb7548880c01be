package decide

import (
	"cmp"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// PreviewJob is the kind of a preview's Job.
var PreviewJob = runprotocol.KindFor(api.OwnerPreview, api.RunReconcile, runprotocol.Plan)

// Step is a Preview on its way from what is stored to what has been decided.
type Step struct {
	// Stored is nil for a Preview that has yet to be created.
	Stored *api.Preview
	Spec   api.PreviewSpec
	Status api.PreviewStatus
	Intent Intent
	Job    execution.Facts
}

// NewStep begins with a Preview as it is stored.
func NewStep(preview *api.Preview, job execution.Facts) *Step {
	job.Kind = PreviewJob
	return &Step{Stored: preview, Spec: preview.Spec, Status: *preview.Status.DeepCopy(), Job: job}
}

// BaseFacts say whether a finished plan still holds after its base has moved.
type BaseFacts struct {
	// Digest is that of the PathsToCompare in the new merge, or empty if they cannot be read.
	Digest string
	// Unknown is true when git has not given the new merge.
	Unknown bool
}

func (s *Step) baseHasMoved(base string) bool {
	return s.Intent.PlansMerge() && s.Status.BaseCommit != base
}

// PathsToCompare are those that a finished plan read, if nothing but its base has changed. Otherwise it is nil.
func (s *Step) PathsToCompare(base string) *api.Watch {
	if s.Status.Key != s.Intent.Key || !s.baseHasMoved(base) || s.Status.Found == nil {
		return nil
	}
	return s.Status.Found.Watch
}

// Reconcile keeps a status that fits its Intent, and otherwise has the Preview begin again.
func (s *Step) Reconcile(subject Subject, f BaseFacts, contact Contact) Wait {
	base := subject.PullRequest.Status.BaseCommit
	watch, isIntended := s.PathsToCompare(base), s.Status.Key == s.Intent.Key
	isAtWork := s.Status.Unfinished() && s.Job.Run != nil
	switch {
	case isIntended && (!s.baseHasMoved(base) || isAtWork): // One at work is compared once it has ended.
	case watch != nil && f.Unknown:
		return ForGit
	case watch != nil && f.Digest != "" && f.Digest == watch.Digest:
		s.Status.BaseCommit = base
	case s.hasStoredPlan() && contact != Confirmed:
		return ForForge
	default:
		s.restart(subject)
	}
	return NoWait
}

func (s *Step) hasStoredPlan() bool { return s.Stored != nil && s.Stored.Status.Found != nil }

func (s *Step) restart(subject Subject) {
	earlier := s.Status
	s.Job, s.Status = execution.Facts{Kind: PreviewJob}, api.PreviewStatus{
		Summary: earlier.Summary, Key: s.Intent.Key, Number: earlier.Number + 1, Dependencies: earlier.Dependencies,
		BaseCommit: subject.PullRequest.Status.BaseCommit, AfterRun: subject.Workspace.Status.Run.GetNumber(),
		Upstream:       slices.Concat(subject.Upstream.known, subject.Upstream.unknown, subject.Upstream.inStates),
		RemovedOutputs: subject.Upstream.removed, StateReads: earlier.StateReads,
	}
	if wasLost := earlier.Key == ""; wasLost {
		s.Status.Losses = earlier.Losses
	}
	s.NameRun()
	cmp.Or(s.Intent.instead, &headline{api.PhasePending, api.ReasonPlanStarted, "The plan is about to start."}).
		mark(&s.Status.Summary)
	s.excuseListing()
}

// NameRun gives a Preview that begins again its run ID. That takes its UID, so a new one gets it once it is stored.
func (s *Step) NameRun() {
	if s.Stored != nil && s.Intent.instead == nil {
		s.Status.RunID = names.PreviewRunID(s.Stored.UID, s.Status.Number)
	}
}

// NoteConsumers stores what lets the Preview end without a look at the whole namespace.
func (s *Step) NoteConsumers(hasConsumers bool) {
	if s.isUnderWay() {
		s.Status.NoConsumers = !hasConsumers
	}
}

// isUnderWay is false of a Step whose Intent has not been worked out.
func (s *Step) isUnderWay() bool {
	return s.Status.Unfinished() && s.Intent.Key != "" && s.Status.Key == s.Intent.Key && s.Intent.instead == nil
}

// ForConsumers is the status that the previews downstream go by. A Workspace that the merge removes has no plan, and
// takes its outputs with it, unless another takes over its name. Terragrunt can still read a removed unit's state.
func (s *Step) ForConsumers(subject Subject) *api.PreviewStatus {
	ws := subject.Workspace
	if !s.Spec.Cause.Removes() || ws.Spec.Terraform.Terragrunt != nil || subject.hasNamesake() {
		return &s.Status
	}
	status := s.Status
	status.Found, status.RunID = &api.PreviewFindings{}, ""
	for _, output := range ws.Status.Outputs {
		status.Found.Outputs = append(status.Found.Outputs, api.PlannedOutput{Output: output, Removed: true})
	}
	return &status
}

func (s Subject) hasNamesake() bool {
	aliases := inputs.AliasLabels(s.Workspace)
	for name, other := range s.Proposed {
		answersTo := func(label string) bool { return other.Labels[label] != "" }
		if name != s.Workspace.Name && slices.ContainsFunc(aliases, answersTo) {
			return true
		}
	}
	return false
}

// Unneeded is for a Preview that no change upstream calls for any more. It may go unless it says to wait.
func (s *Step) Unneeded(contact Contact) Wait {
	if s.hasStoredPlan() && contact != Confirmed {
		return ForForge
	}
	return NoWait
}

// Queue is for a Run that has no runner slot.
func (s *Step) Queue() {
	headline{api.PhasePending, api.ReasonQueued, "Waiting for a runner slot."}.mark(&s.Status.Summary)
}

// Fail is for files that cannot be had.
func (s *Step) Fail(fault error) {
	headline{api.PhaseFailed, api.ReasonPlanFailed, fault.Error()}.mark(&s.Status.Summary)
	s.excuseListing()
}

// EndsAlone reports a Preview whose Job has just ended with nothing in it for another preview, or for another run.
func (s *Step) EndsAlone() bool {
	foundDependencies := s.Status.Dependencies != nil && s.Status.Reason == api.ReasonNotPreviewed
	return !s.Status.Unfinished() && s.Status.NoConsumers && !foundDependencies && len(s.Status.StateReads) == 0
}

// HasJustEnded reports a Preview that is stored as being at work, and is so no longer.
func (s *Step) HasJustEnded() bool {
	wasAtWork := s.Stored != nil && s.Stored.Status.Reason == api.ReasonPlanStarted
	return wasAtWork && s.Status.Reason != api.ReasonPlanStarted
}

// MayConcernPreviews is false of a Workspace whose Job is at work, or whose drift check has changed nothing.
func MayConcernPreviews(status *api.WorkspaceStatus) bool {
	onlyChecked := !status.Run.Open() && status.CurrentRunTrigger == api.TriggerScheduled &&
		status.LastApplyRunID != status.CurrentRunID
	return !status.Run.HasJob() && !onlyChecked
}

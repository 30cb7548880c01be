package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RunStatus is what happened in a run.
// +structType=atomic
type RunStatus struct {
	Outcome `json:",inline"`

	// Plan is the plan runner's reservation and report.
	// +optional
	Plan *Report `json:"plan,omitempty"`
	// Apply is the apply runner's reservation and report.
	// +optional
	Apply *Report `json:"apply,omitempty"`

	// Commit is the commit that was planned.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Subject is the first line of its message.
	// +optional
	Subject string `json:"subject,omitempty"`
	// Author is the name that the commit gives.
	// +optional
	Author string `json:"author,omitempty"`
	// LacksRoot is true when the commit has no folder at source.path.
	// +optional
	LacksRoot bool `json:"lacksRoot,omitempty"`
	// Resources are the first addresses in the state, from a preview that lists them.
	// +optional
	Resources []string `json:"resources,omitempty"`
	// Changes are the plan's first changes, each an action and an address.
	// +optional
	Changes []string `json:"changes,omitempty"`
	// MoreChanges counts the rest.
	// +optional
	MoreChanges int32 `json:"moreChanges,omitempty"`
	// PackedChanges has the rest, a line each and gzipped, as far as they fit in 48 KiB.
	// +optional
	PackedChanges []byte `json:"packedChanges,omitempty"`
	// Made is what a failed apply changed. Without it, that is not known.
	// +optional
	Made *ChangeList `json:"made,omitempty"`
	// Drift names the first resources that were changed outside the engine. The summary counts them all.
	// +optional
	Drift []string `json:"drift,omitempty"`
	// Operation says what the run's Operation does, masked as the changes are.
	// +optional
	Operation string `json:"operation,omitempty"`
	// Watch says which paths the plan depends on. Without it every commit starts a run.
	// +optional
	Watch *Watch `json:"watch,omitempty"`
	// Tree is a digest of all the commit's files.
	// +optional
	Tree string `json:"tree,omitempty"`
	// DefaultRef is the ref that the repository's HEAD named.
	// +optional
	DefaultRef string `json:"defaultRef,omitempty"`
	// Summary counts the plan's changes.
	// +optional
	Summary *PlanSummary `json:"summary,omitempty"`
	// ChangesDigest is a keyed hash of the unmasked changes. It is set where reviews release plans.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	ChangesDigest string `json:"changesDigest,omitempty"`
	// PlannedOutputs are those that a preview changes.
	// +kubebuilder:validation:MaxItems=1024
	// +optional
	PlannedOutputs []PlannedOutput `json:"plannedOutputs,omitempty"`
	// SavedPlan is the plan with the files that its apply needs. It is kept in Secrets, or in a bucket.
	// +optional
	SavedPlan *Artifact `json:"savedPlan,omitempty"`
	// ReadablePlan is the plan by resource, as JSON, without sensitive values.
	// +optional
	ReadablePlan *Artifact `json:"readablePlan,omitempty"`
	// UnusedVariables are those of the Variable Sets that the module neither declares nor names.
	// +optional
	UnusedVariables []string `json:"unusedVariables,omitempty"`
	// Partial says which changes a failed apply had made, and which it had begun.
	// +optional
	Partial string `json:"partial,omitempty"`
	// EphemeralVariables are read again when the plan is applied.
	// +optional
	EphemeralVariables []string `json:"ephemeralVariables,omitempty"`
	// Violations are what policies and checks found in the plan when it was last checked.
	// +optional
	Violations []Finding `json:"violations,omitempty"`
	// FindingKeys has a short hash of each finding, listed or not.
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	FindingKeys string `json:"findingKeys,omitempty"`
	// ChecksSkipped is true for a drift check that found nothing, and so ran none of its checks.
	// +optional
	ChecksSkipped bool `json:"checksSkipped,omitempty"`
	// Costs are the checks' estimates, those of Projects first.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Costs []Cost `json:"costs,omitempty"`
	// FailedSteps names the AfterApply steps that failed.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=40
	// +optional
	FailedSteps []string `json:"failedSteps,omitempty"`
	// Outputs lists the outputs that the run published.
	// +optional
	Outputs []Output `json:"outputs,omitempty"`
	// Dependencies are what the Terragrunt unit takes from other units. They are set only when they are not the spec's.
	// +optional
	Dependencies *Dependencies `json:"dependencies,omitempty"`
	// StateReads are the states that the plan read with terraform_remote_state.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	StateReads []StateRead `json:"stateReads,omitempty"`
	// DefersStateReads is true when the plan leaves another such read to the apply.
	// +optional
	DefersStateReads bool `json:"defersStateReads,omitempty"`
	// State describes the state as the run last saw it.
	// +optional
	State *StateInfo `json:"state,omitempty"`
	// OtherWorkspaces is set when the run has asked the backend for its workspaces.
	// +optional
	OtherWorkspaces *OtherWorkspaces `json:"otherWorkspaces,omitempty"`
	// StateUnwritten is true when an encrypted state may still be under an earlier key than this run's.
	// +optional
	StateUnwritten bool `json:"stateUnwritten,omitempty"`
	// Secrets is the evidence of which values the infrastructure holds: as the plan found it, and then after the apply.
	// +optional
	Secrets []SecretEvidence `json:"secrets,omitempty"`
	// Lock is the state lock that stopped the run.
	// +optional
	Lock *StateLock `json:"lock,omitempty"`
	// ReleasedLock is a state lock that the run released.
	// +optional
	ReleasedLock *StateLock `json:"releasedLock,omitempty"`
	// RescuedState is state that could not be saved to the backend. It outlives the Run.
	// +optional
	RescuedState *Artifact `json:"rescuedState,omitempty"`
	// StateCopy is the state that an Operation read or, still encrypted if it was, the one from before its edit.
	// +optional
	StateCopy *Artifact `json:"stateCopy,omitempty"`
	// Restored is true once spec.restore has been pushed to the backend.
	// +optional
	Restored bool `json:"restored,omitempty"`
	// Footprint is what the run has taken.
	// +optional
	Footprint Footprint `json:"footprint,omitzero"`
	// Warnings are faults that did not stop the run.
	// +optional
	Warnings []string `json:"warnings,omitempty"`
}

// ChangeList has changes, each an action and an address.
type ChangeList struct {
	// First are the first 50.
	// +optional
	First []string `json:"first,omitempty"`
	// More counts the rest.
	// +optional
	More int32 `json:"more,omitempty"`
	// Packed has the rest, a line each and gzipped, as far as they fit in 48 KiB.
	// +optional
	Packed []byte `json:"packed,omitempty"`
}

// Planned lists the plan's changes.
func (s *RunStatus) Planned() ChangeList {
	return ChangeList{First: s.Changes, More: s.MoreChanges, Packed: s.PackedChanges}
}

// Verdict is a runner's word on its phase.
type Verdict string

// Verdicts.
const (
	// VerdictSucceeded is a finished plan, whatever its violations, or a finished apply.
	VerdictSucceeded Verdict = "Succeeded"
	// VerdictFailed is any fault that has no verdict of its own.
	VerdictFailed Verdict = "Failed"
	// VerdictRefused is an apply that changed nothing because the policies now object to the plan.
	VerdictRefused Verdict = "Refused"
	// VerdictFrozen is an apply that changed nothing because a freeze had begun.
	VerdictFrozen Verdict = "Frozen"
	// VerdictStateChanged is a state that is not the expected one.
	VerdictStateChanged Verdict = "StateChanged"
	// VerdictAwaiting is a Terragrunt unit that cannot be planned without another unit's outputs.
	VerdictAwaiting Verdict = "Awaiting"
	// VerdictExcluded is a Terragrunt unit whose exclude block forbids the run, or a preview that must not be made.
	VerdictExcluded Verdict = "Excluded"
	// VerdictCancelled is written by a function, so that no runner can reserve the phase.
	VerdictCancelled Verdict = "Cancelled"
)

// Report is written twice: as a reservation before the engine starts, and with a verdict after it has ended.
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || has(self.format) || !has(self.verdict) || self.verdict != 'Cancelled'",optionalOldSelf=true,message="an earlier release may not cancel a run"
type Report struct {
	// Format is set with the verdict Cancelled. An earlier release leaves it out, so it cannot cancel a run that it
	// misreads.
	// +optional
	Format int32 `json:"format,omitempty"`
	// Pod is the pod that reserved the phase.
	// +optional
	Pod string `json:"pod,omitempty"`
	// Process is a random ID that tells the runner from another process of the same pod.
	// +optional
	Process string `json:"process,omitempty"`
	// Host is the host name that the engine's locks carry, when that name is the pod's alone.
	// +optional
	Host string `json:"host,omitempty"`
	// StartTime is when the phase was reserved.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// EndTime is when the verdict was given.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// Verdict is Succeeded, Failed, Refused, Frozen, StateChanged, Awaiting, Excluded or Cancelled.
	// +optional
	Verdict Verdict `json:"verdict,omitempty"`
	// Message is the cause of a failure, in the engine's own words where it has any.
	// +optional
	Message string `json:"message,omitempty"`
	// Log is the redacted log.
	// +optional
	Log *Artifact `json:"log,omitempty"`
}

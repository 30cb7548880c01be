package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkspaceStatus says what has run and what the Workspace waits for.
// +structType=atomic
type WorkspaceStatus struct {
	Summary `json:",inline"`

	// ObservedRevision is the commit that was last applied.
	// +optional
	ObservedRevision string `json:"observedRevision,omitempty"`
	// AppliedSource is a hash of the repository and folder, or the module, that was last applied.
	// +optional
	AppliedSource string `json:"appliedSource,omitempty"`
	// LastApplyRunID identifies the latest run whose apply has ended, well or not.
	// +optional
	LastApplyRunID string `json:"lastApplyRunID,omitempty"`
	// CurrentRunID identifies the latest run, finished or not.
	// +optional
	CurrentRunID string `json:"currentRunID,omitempty"`
	// CurrentRunTrigger says what started the latest run.
	// +optional
	CurrentRunTrigger Trigger `json:"currentRunTrigger,omitempty"`
	// LastReconcileTime is when a run last started or ended.
	// +optional
	LastReconcileTime *metav1.Time `json:"lastReconcileTime,omitempty"`
	// NextReconcileTime is when the next drift check falls due.
	// +optional
	NextReconcileTime *metav1.Time `json:"nextReconcileTime,omitempty"`
	// Due is the minute in which a tick next reads a Workspace at rest, or never. Without it, every tick does.
	// +optional
	Due string `json:"due,omitempty"`
	// Schedule describes the drift schedule that nextReconcileTime follows.
	// +optional
	Schedule string `json:"schedule,omitempty"`
	// Inherited says which settings come from the Project's defaults and the install's.
	// +optional
	Inherited Inherited `json:"inherited,omitzero"`
	// AwaitingApproval is set while a saved plan waits for approval.
	// +optional
	AwaitingApproval *AwaitingApproval `json:"awaitingApproval,omitempty"`
	// PolicyViolations are what policies and checks found in the latest plan.
	// +optional
	PolicyViolations []Finding `json:"policyViolations,omitempty"`
	// Cost is the estimate for the latest plan.
	// +optional
	Cost *Cost `json:"cost,omitempty"`
	// FindingKeys stand for the findings of the latest plan that was checked, so that a preview can tell which it adds.
	// +optional
	FindingKeys string `json:"findingKeys,omitempty"`
	// Warnings are faults that do not stop runs, such as an unreadable annotation.
	// +optional
	Warnings []string `json:"warnings,omitempty"`

	// Run is the progress of the latest run.
	// +optional
	Run *RunProgress `json:"run,omitempty"`
	// LastFullRun is the latest run that has ended and was no Operation's. What runs next is decided from it.
	// +optional
	LastFullRun *FullRun `json:"lastFullRun,omitempty"`
	// NextOperation names the Operation that waits for its turn.
	// +optional
	NextOperation string `json:"nextOperation,omitempty"`
	// Projects are those whose rules bind it: its own, and any that it or its state has left without being released.
	// +optional
	Projects []string `json:"projects,omitempty"`
	// Removed is set while the root is gone from git, and nobody has destroyed its infrastructure or let it go.
	// +optional
	Removed *Removal `json:"removed,omitempty"`
	// Follows is set while it follows a pull request that is not merged.
	// +optional
	Follows *Following `json:"follows,omitempty"`
	// Frozen says what keeps the saved plan from applying.
	// +optional
	Frozen *Frozen `json:"frozen,omitempty"`
	// LastSuccess describes the latest run that ended well.
	// +optional
	LastSuccess *Success `json:"lastSuccess,omitempty"`
	// LastCheck is the latest plan of the whole module, whatever started it.
	// +optional
	LastCheck *DriftCheck `json:"lastCheck,omitempty"`
	// Secrets is the evidence of which values the infrastructure holds, from the latest run that made a plan.
	// +optional
	Secrets []SecretEvidence `json:"secrets,omitempty"`
	// Outputs lists the module's outputs. Their values are in the Secret <workspace>-outputs.
	// +optional
	Outputs []Output `json:"outputs,omitempty"`
	// OutputsChangeTime is when the outputs last changed.
	// +optional
	OutputsChangeTime *metav1.MicroTime `json:"outputsChangeTime,omitempty"`
	// StateReads are the states that the latest plan read with terraform_remote_state.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	StateReads []StateRead `json:"stateReads,omitempty"`
	// StateReadsChange identifies the latest change in what it reads from them.
	// +optional
	StateReadsChange string `json:"stateReadsChange,omitempty"`
	// Dependencies are what a Terragrunt unit takes from other units, as its latest run found them.
	// +optional
	Dependencies Dependencies `json:"dependencies,omitzero"`
	// DefaultRef is the ref that the repository's HEAD named in a Terragrunt unit's latest run.
	// +optional
	DefaultRef string `json:"defaultRef,omitempty"`
	// Footprint is what the latest runs took.
	// +optional
	Footprint Footprint `json:"footprint,omitzero"`
	// DownloadsInARow counts, up to two, the latest plans that had to download a tool.
	// +optional
	DownloadsInARow int32 `json:"downloadsInARow,omitempty"`
	// Excluded is true when the latest run to report found that the unit's exclude block forbids it.
	// +optional
	Excluded bool `json:"excluded,omitempty"`
	// State describes the state as the last run saw it.
	// +optional
	State *StateInfo `json:"state,omitempty"`
	// OtherWorkspaces are those that the backend held when a run last asked it.
	// +optional
	OtherWorkspaces OtherWorkspaces `json:"otherWorkspaces,omitzero"`
	// MissingSources are the optional sources that the latest run used and that have gone since.
	// +optional
	MissingSources []MissingSource `json:"missingSources,omitempty"`
	// Recovery is set while an interrupted run or a doubtful state needs care.
	// +optional
	Recovery Recovery `json:"recovery,omitzero"`
	// Outbox holds what is yet to be told and recorded.
	// +optional
	Outbox Outbox `json:"outbox,omitzero"`
}

// Trigger is the cause of a run.
type Trigger string

// Triggers.
const (
	TriggerConfiguration Trigger = "configuration"
	TriggerManual        Trigger = "manual"
	TriggerScheduled     Trigger = "scheduled"
	TriggerRevision      Trigger = "revision"
	TriggerRetry         Trigger = "retry"
	TriggerVariables     Trigger = "variables"
	TriggerDependency    Trigger = "dependency"
	TriggerDeletion      Trigger = "deletion"
	TriggerOperation     Trigger = "operation"
	TriggerStateEdit     Trigger = "state-edit"
	TriggerPullRequest   Trigger = "pull-request"
	TriggerLocalPlan     Trigger = "local-plan"
	TriggerRestore       Trigger = "restore"
)

// Stage is how far a run has come.
type Stage string

// Stages. A Planned run has a saved plan and no Job.
const (
	StagePlanning Stage = "Planning"
	StagePlanned  Stage = "Planned"
	StageApplying Stage = "Applying"
	StageEnded    Stage = "Ended"
)

// RunProgress is the Workspace's own record of its latest run. Runners cannot write it.
type RunProgress struct {
	// Number counts the Workspace's runs.
	Number int64 `json:"number"`
	// StartTime is when the run started. Its plan read nothing before then.
	// +optional
	StartTime *metav1.MicroTime `json:"startTime,omitempty"`
	// Stage is Planning, Planned, Applying or Ended.
	Stage Stage `json:"stage"`
	// Kind is Reconcile, Destroy or Operation.
	// +optional
	Kind RunKind `json:"kind,omitempty"`
	// Inputs identifies what the run was started with.
	Inputs Inputs `json:"inputs"`
	// Requests are the one-shot annotations that the run answers.
	// +optional
	Requests Requests `json:"requests,omitzero"`
	// Operation is what a run of that kind carries out.
	// +optional
	Operation *TakenOperation `json:"operation,omitempty"`
	// Probe is set for a drift check that began as one.
	// +optional
	Probe *Probe `json:"probe,omitempty"`
	// DetectedRevision is the pushed commit that was known when the run started.
	// +optional
	DetectedRevision string `json:"detectedRevision,omitempty"`
	// Commit is the commit that was planned or, before that, the one that the run is pinned to.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Unmerged is what the run plans while the Workspace follows a pull request.
	// +optional
	Unmerged *Unmerged `json:"unmerged,omitempty"`
	// AfterMerge is true when the run's commit is known to hold the merge of the pull request that was followed.
	// +optional
	AfterMerge bool `json:"afterMerge,omitempty"`
	// Watch says which paths the plan depends on.
	// +optional
	Watch *Watch `json:"watch,omitempty"`
	// Tree is a digest of all the planned commit's files.
	// +optional
	Tree string `json:"tree,omitempty"`
	// NewerCommit is the latest commit that was compared with the saved plan.
	// +optional
	NewerCommit *NewerCommit `json:"newerCommit,omitempty"`
	// UnrelatedCommit is the one before it, if that left the plan's files alone. The detected-revision annotation
	// is written after the status, and holds it until then.
	// +optional
	UnrelatedCommit string `json:"unrelatedCommit,omitempty"`
	// Ordered is true when a Rollout's earlier steps had applied these inputs as the run started.
	// +optional
	Ordered bool `json:"ordered,omitempty"`
	// Policy is the limit on this run's changes.
	// +optional
	Policy ChangePolicy `json:"policy,omitempty"`
	// PlanDigest identifies the saved plan.
	// +optional
	PlanDigest string `json:"planDigest,omitempty"`
	// BlockedWithoutChanges is true when a check blocked an empty plan. The next drift check then runs the checks too.
	// +optional
	BlockedWithoutChanges bool `json:"blockedWithoutChanges,omitempty"`
	// Contested is the state that the run found, when another Workspace owns it.
	// +optional
	Contested *StateInfo `json:"contested,omitempty"`
	// TakesOver is true when another Workspace was the last to apply to the state.
	// +optional
	TakesOver bool `json:"takesOver,omitempty"`
	// Approvers are the named people who have approved so far.
	// +optional
	Approvers []string `json:"approvers,omitempty"`
	// WasFrozen is true once a freeze has held the plan. It then applies only if it is still current.
	// +optional
	WasFrozen bool `json:"wasFrozen,omitempty"`
	// OverriddenBy is who let the run through the freezes.
	// +optional
	OverriddenBy string `json:"overriddenBy,omitempty"`
	// Approval is set once the plan has been approved.
	// +optional
	Approval *Approval `json:"approval,omitempty"`
	// Outcome is set once the run has ended.
	// +optional
	Outcome *Outcome `json:"outcome,omitempty"`
	// Warnings are the run's faults that did not stop it.
	// +optional
	Warnings []string `json:"warnings,omitempty"`
	// Attempt counts the runs in a row with these inputs that did not succeed, this one included.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`
	// AttemptsWithoutApply counts those of the attempts that ended before their apply.
	// +optional
	AttemptsWithoutApply int32 `json:"attemptsWithoutApply,omitempty"`
	// RetryTime is when a failed run is tried again. It is absent while the state is on hold.
	// +optional
	RetryTime *metav1.Time `json:"retryTime,omitempty"`

	EarlierProgress `json:",inline"`
}

// Open reports whether there is a run that has not ended.
func (r *RunProgress) Open() bool {
	return r != nil && r.Stage != StageEnded
}

// HasJob reports whether there is a run whose Job should exist.
func (r *RunProgress) HasJob() bool {
	return r != nil && (r.Stage == StagePlanning || r.Stage == StageApplying)
}

// Result is how the run ended, or empty when it has not.
func (r *RunProgress) Result() Result {
	if r == nil || r.Outcome == nil {
		return ""
	}
	return r.Outcome.Result
}

// Result is how a run ended.
type Result string

// Results.
const (
	ResultApplied   Result = "Applied"
	ResultNoChanges Result = "NoChanges"
	ResultObserved  Result = "Observed"
	ResultFailed    Result = "Failed"
	ResultDenied    Result = "Denied"
	ResultRejected  Result = "Rejected"
	ResultDiscarded Result = "Discarded"
)

// Succeeded reports whether the run did all that it was allowed to do.
func (r Result) Succeeded() bool {
	return r == ResultApplied || r == ResultNoChanges || r == ResultObserved
}

// IsFailure reports a run that failed or was denied.
func (r Result) IsFailure() bool { return r == ResultFailed || r == ResultDenied }

// Outcome is the end of a run.
type Outcome struct {
	// Result is Applied, NoChanges, Observed, Failed, Denied, Rejected or Discarded.
	// +optional
	Result Result `json:"result,omitempty"`
	// Reason is the cause in one word.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message explains the reason.
	// +optional
	Message string `json:"message,omitempty"`
	// Reviewed is true when a person approved or rejected the plan.
	// +optional
	Reviewed bool `json:"reviewed,omitempty"`
	// Reviewer is that person, when the API server vouches for the name.
	// +optional
	Reviewer string `json:"reviewer,omitempty"`
	// EndTime is when the run ended.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
}

// OnlyChecked reports that the standing run is a drift check of the last success, under less than the spec's policy.
func (s *WorkspaceStatus) OnlyChecked(policy ChangePolicy) bool {
	run, success := s.StandingRun(), s.LastSuccess
	return run != nil && success != nil && run.Policy.Level() < policy.Level() &&
		run.Commit == success.Commit && run.Inputs.Same(success.Inputs)
}

// SuccessStands reports that the last success tells which commits need no run. A limited check does not change that,
// or a commit that changes nothing would repeat it without its limit. A waiting plan is compared with commits itself.
func (s *WorkspaceStatus) SuccessStands(policy ChangePolicy) bool {
	run := s.StandingRun()
	confirmsIt := run.Result().Succeeded() || run.IsProbing()
	return (confirmsIt && s.LastSuccess != nil) || (s.OnlyChecked(policy) && run.Stage != StagePlanned)
}

// Success describes a run that ended well.
type Success struct {
	// RunID identifies the run.
	RunID string `json:"runID"`
	// Inputs identifies what the run was started with.
	Inputs Inputs `json:"inputs"`
	// Commit is the commit that the run used.
	// +optional
	Commit string `json:"commit,omitempty"`
	// CheckedCommit is the newest commit known to leave the watched paths as they are in commit.
	// +optional
	CheckedCommit string `json:"checkedCommit,omitempty"`
	// Unmerged is set when the run used a pull request's files.
	// +optional
	Unmerged *Unmerged `json:"unmerged,omitempty"`
	// Watch says which paths the run depended on.
	// +optional
	Watch *Watch `json:"watch,omitempty"`
	// Tree is a digest of all the commit's files.
	// +optional
	Tree string `json:"tree,omitempty"`
	// DefaultRef is the ref that the repository's HEAD named.
	// +optional
	DefaultRef string `json:"defaultRef,omitempty"`
	// Unapplied is true when these inputs were only observed, and never reached the infrastructure or the state.
	// +optional
	Unapplied bool `json:"unapplied,omitempty"`
	// Repeats counts the drift checks in a row that had changes to apply.
	// +optional
	Repeats int32 `json:"repeats,omitempty"`
}

// Watch is the part of a repository that a run depends on.
type Watch struct {
	// Paths are files and folders, from the repository's root. A slash at the end means only the names in a folder.
	Paths []string `json:"paths"`
	// Digest covers the git objects at those paths.
	Digest string `json:"digest"`
	// ContentDigest leaves out the paths that stand only for names. It is set when there are any.
	// +optional
	ContentDigest string `json:"contentDigest,omitempty"`
}

// Output describes one output without its value.
type Output struct {
	// Name is the output's name, and its key in the outputs Secret.
	Name string `json:"name"`
	// JSON is true when the Secret holds the value as JSON, and false when it is a string stored as it is.
	// +optional
	JSON bool `json:"json,omitempty"`
	// Shape says which parts of a structured value are sets, lists and maps, since JSON does not. It holds no name
	// and no value.
	// +optional
	Shape string `json:"shape,omitempty"`
	// Null is true when the value is null. The Secret then has no key for it.
	// +optional
	Null bool `json:"null,omitempty"`
	// Sensitive is true when the module marks the output so, or it holds a secret that the run was given.
	// +optional
	Sensitive bool `json:"sensitive,omitempty"`
	// Digest changes when the value does. It is keyed with a value kept in the state, so it cannot be guessed from.
	Digest string `json:"digest"`
}

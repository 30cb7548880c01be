package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Reasons of a Preview, besides those that it shares with a Workspace.
const (
	ReasonAwaitingUpstream = "AwaitingUpstream"
	ReasonKnownAfterApply  = "KnownAfterApply"
	ReasonNotPreviewed     = "NotPreviewed"
	ReasonSecretsWithheld  = "SecretsWithheld"
)

// Preview is one Workspace's plan for one pull request or LocalPlan. It never applies, and only the functions write
// it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:selectablefield:JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Workspace",type=string,JSONPath=`.spec.workspace`
// +kubebuilder:printcolumn:name="Cause",type=string,JSONPath=`.spec.cause`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Preview struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what the pull request does to the Workspace.
	Spec PreviewSpec `json:"spec"`
	// Status says what the plan found and, after the merge, what became of it.
	// +optional
	Status PreviewStatus `json:"status,omitzero"`
}

// PreviewList is a list of Previews.
//
// +kubebuilder:object:root=true
type PreviewList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Preview `json:"items"`
}

// PreviewCause is what a pull request does to a Workspace.
type PreviewCause string

// Causes.
const (
	// CauseFiles changes files that the Workspace reads.
	CauseFiles PreviewCause = "Files"
	// CauseCreated, CauseEdited and CauseRemoved are for a Workspace of a ClaimSource or a WorkspaceSet.
	CauseCreated PreviewCause = "Created"
	CauseEdited  PreviewCause = "Edited"
	CauseRemoved PreviewCause = "Removed"
	// CauseLeft removes the root from git, and leaves its infrastructure standing until a person decides.
	CauseLeft PreviewCause = "Left"
	// CauseDestroyed removes the Workspace with its infrastructure.
	CauseDestroyed PreviewCause = "Destroyed"
	// CauseUpstream changes an output that the Workspace uses.
	CauseUpstream PreviewCause = "Upstream"
	// CauseLocal is a LocalPlan's working copy, which stands where the pull request would.
	CauseLocal PreviewCause = "Local"
)

// PreviewSpec says what a pull request does to a Workspace.
type PreviewSpec struct {
	// PullRequest is the PullRequest's name, or the LocalPlan's.
	PullRequest string `json:"pullRequest"`
	// Workspace is the Workspace's name.
	Workspace string `json:"workspace"`
	// Project is the Workspace's.
	Project string `json:"project"`
	// Cause is Files, Created, Edited, Removed, Left, Destroyed, Upstream or Local.
	Cause PreviewCause `json:"cause"`
	// Proposed is the Workspace as the merge would create or leave it.
	// +optional
	Proposed *ProposedWorkspace `json:"proposed,omitempty"`
}

// ProposedWorkspace is a Workspace that has been rendered from a pull request.
type ProposedWorkspace struct {
	// ClaimSource is the value of its claim-source label.
	// +optional
	ClaimSource string `json:"claimSource,omitempty"`
	// Annotations are the rendered ones.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// Spec has the API server's defaults.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec WorkspaceSpec `json:"spec"`
}

// PreviewStatus says what a preview's plan found.
// +structType=atomic
type PreviewStatus struct {
	Summary `json:",inline"`

	// Key covers all that the plan is made from, but for the base commit.
	// +optional
	Key string `json:"key,omitempty"`
	// Number counts its runs.
	// +optional
	Number int64 `json:"number,omitempty"`
	// RunID identifies its Run, when it has one.
	// +optional
	RunID string `json:"runID,omitempty"`
	// Losses counts the runs in a row whose runner gave no verdict.
	// +optional
	Losses int32 `json:"losses,omitempty"`
	// BaseCommit is the newest commit of the base for which the plan is known to hold.
	// +optional
	BaseCommit string `json:"baseCommit,omitempty"`
	// AfterRun is the number of the Workspace's latest run when the preview began.
	// +optional
	AfterRun int64 `json:"afterRun,omitempty"`
	// Upstream lists the changed outputs that it uses, each as workspace.output.
	// +optional
	Upstream []string `json:"upstream,omitempty"`
	// RemovedOutputs lists, in the same way, those that it uses and that the merge removes.
	// +optional
	RemovedOutputs []string `json:"removedOutputs,omitempty"`
	// Dependencies are those that the pull request gives a Terragrunt unit.
	// +optional
	Dependencies *Dependencies `json:"dependencies,omitempty"`
	// StateReads are the states that its plans have read with terraform_remote_state.
	// +optional
	StateReads []StateRead `json:"stateReads,omitempty"`
	// NoConsumers is true when no Workspace uses its outputs, so that no other preview depends on its plan.
	// +optional
	NoConsumers bool `json:"noConsumers,omitempty"`
	// Grounds covers the pull request, the Project and the Workspace as they were when its Run was last found to be
	// the right one. The Run gets a Job only while they are unchanged.
	// +optional
	Grounds string `json:"grounds,omitempty"`
	// Found is set once there is a plan.
	// +optional
	Found *PreviewFindings `json:"found,omitempty"`
	// Merged says what the Workspace did after the merge.
	// +optional
	Merged *MergedRun `json:"merged,omitempty"`
}

// Unfinished reports a preview that has yet to say what it found.
func (s *PreviewStatus) Unfinished() bool {
	return s.Phase == "" || s.Phase == PhasePending || s.Phase == PhasePlanning
}

// PreviewFindings are copied from the Run, whose runner can then no longer change them.
type PreviewFindings struct {
	// Summary counts the plan's changes.
	Summary PlanSummary `json:"summary"`
	// Result is how a run with this plan would end. It is empty for a plan that would go on to its apply.
	// +optional
	Result Result `json:"result,omitempty"`
	// Violations are what policies and checks found.
	// +optional
	Violations []Finding `json:"violations,omitempty"`
	// Cost is a check's estimate.
	// +optional
	Cost *Cost `json:"cost,omitempty"`
	// Warnings are faults that did not stop it.
	// +optional
	Warnings []string `json:"warnings,omitempty"`
	// ReadablePlan is the plan by resource.
	// +optional
	ReadablePlan *Artifact `json:"readablePlan,omitempty"`
	// Watch says which paths it depends on.
	// +optional
	Watch *Watch `json:"watch,omitempty"`
	// Outputs are those that it changes.
	// +optional
	Outputs []PlannedOutput `json:"outputs,omitempty"`
	// Identity must be that of the merged plan, for a review to release it.
	Identity PlanIdentity `json:"identity"`
	// UsedInputs stands in for the identity's inputs. It leaves out the variables that the module does not declare.
	// +optional
	UsedInputs string `json:"usedInputs,omitempty"`
}

// PlanIdentity tells whether two plans are the same.
type PlanIdentity struct {
	// Files covers the parts of the repository that the plan depends on.
	// +optional
	Files string `json:"files,omitempty"`
	// Inputs covers the spec, the variables and the versions of their sources, but for other Workspaces' outputs.
	Inputs string `json:"inputs"`
	// Changes is a keyed hash of the unmasked changes, and of those outputs.
	// +optional
	Changes string `json:"changes,omitempty"`
}

// PlannedOutput is an output to which a plan gives another value.
type PlannedOutput struct {
	Output `json:",inline"`

	// Unknown is true when the value, or a part of it, is known only after the apply.
	// +optional
	Unknown bool `json:"unknown,omitempty"`
	// Removed is true when the module no longer has it.
	// +optional
	Removed bool `json:"removed,omitempty"`
}

// MergedRun says what a Workspace did after the merge.
type MergedRun struct {
	// Seen is the Workspace's resourceVersion when it was last looked at.
	// +optional
	Seen string `json:"seen,omitempty"`
	// RunID identifies the run that took the merge up.
	// +optional
	RunID string `json:"runID,omitempty"`
	// Stage is that run's.
	// +optional
	Stage Stage `json:"stage,omitempty"`
	// Result is how it ended.
	// +optional
	Result Result `json:"result,omitempty"`
	// Message says more.
	// +optional
	Message string `json:"message,omitempty"`
	// Approver is who released it.
	// +optional
	Approver string `json:"approver,omitempty"`
	// Waiting is true while its plan waits for approval.
	// +optional
	Waiting bool `json:"waiting,omitempty"`
	// Frozen says what keeps its plan from applying.
	// +optional
	Frozen string `json:"frozen,omitempty"`
	// Held says what else keeps the Workspace from going on, in the words of magos why.
	// +optional
	Held string `json:"held,omitempty"`
	// Failures are the first and the latest of the runs that have failed or been denied since one last succeeded.
	// They stay when they are mended.
	// +optional
	Failures []RunFailure `json:"failures,omitempty"`
	// Mended is true once a run has succeeded after them, or the Workspace has gone.
	// +optional
	Mended bool `json:"mended,omitempty"`
	// NotReleased says why no review released that plan, and how it differs from the preview.
	// +optional
	NotReleased []string `json:"notReleased,omitempty"`
	// Release is the one run that the review is for. It is stored before that run is released.
	// +optional
	Release string `json:"release,omitempty"`
	// Removed is true when the Workspace has come to be listed as removed.
	// +optional
	Removed bool `json:"removed,omitempty"`
	// Final is true when nothing more is expected.
	// +optional
	Final bool `json:"final,omitempty"`
}

// IsFailing reports a failure that has not been mended.
func (m *MergedRun) IsFailing() bool { return m != nil && len(m.Failures) > 0 && !m.Mended }

// RunFailure is kept of a run that failed or was denied, since its Run may be pruned.
type RunFailure struct {
	// Number is the run's.
	// +optional
	Number int64 `json:"number,omitempty"`
	// Result is Failed or Denied.
	Result Result `json:"result"`
	// Message has the masked error, and what an apply had changed by then.
	// +optional
	Message string `json:"message,omitempty"`
}

// InputParts are fingerprints of a run's inputs, kept apart until its plan shows which variables count.
type InputParts struct {
	// Variables has one for each variable of a Variable Set, by its name.
	// +optional
	Variables map[string]string `json:"variables,omitempty"`
	// Rest covers all else.
	Rest string `json:"rest"`
}

// PreviewOrder makes a Run a preview's.
type PreviewOrder struct {
	// Source holds the commit's files, so that the pod needs no way into the repository.
	// +optional
	Source *Artifact `json:"source,omitempty"`
	// Inputs is that of the plan's identity, taken before the Project replaced any credentials.
	Inputs string `json:"inputs"`
	// Parts are those inputs one by one. They are set where reviews release plans.
	// +optional
	Parts *InputParts `json:"parts,omitempty"`
	// ListsResources asks for the addresses in the state, in place of a plan.
	// +optional
	ListsResources bool `json:"listsResources,omitempty"`
	// NoStateYet is true when the Workspace has never opened its state.
	// +optional
	NoStateYet bool `json:"noStateYet,omitempty"`
	// Masks is true when earlier runs have left values to keep masked.
	// +optional
	Masks bool `json:"masks,omitempty"`
	// FindingKeys are the Workspace's.
	// +optional
	FindingKeys string `json:"findingKeys,omitempty"`
	// States are those that it may read with terraform_remote_state, and that the merge would change.
	// +optional
	States []PlannedState `json:"states,omitempty"`
	// Withheld lists what could give the Workspace an identity, and the preview goes without.
	// +optional
	Withheld []string `json:"withheld,omitempty"`
}

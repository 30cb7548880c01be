package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Run records one plan and apply of a Workspace. Functions write its spec; runners report in its status.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:selectablefield:JSONPath=`.status.result`
// +kubebuilder:printcolumn:name="Workspace",type=string,JSONPath=`.spec.workspace`
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.spec.id`
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.kind`,priority=1
// +kubebuilder:printcolumn:name="Trigger",type=string,JSONPath=`.spec.trigger`
// +kubebuilder:printcolumn:name="Result",type=string,JSONPath=`.status.result`
// +kubebuilder:printcolumn:name="Commit",type=string,JSONPath=`.status.commit`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Run struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the runner's order, fixed when the run starts.
	Spec RunSpec `json:"spec"`
	// Status is what happened.
	// +optional
	Status RunStatus `json:"status,omitzero"`
}

// RunList is a list of Runs.
//
// +kubebuilder:object:root=true
type RunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Run `json:"items"`
}

// RunSpec is the runner's order.
type RunSpec struct {
	// Workspace is the Workspace's name.
	Workspace string `json:"workspace"`
	// WorkspaceUID tells the Workspace from an earlier one of the same name.
	WorkspaceUID types.UID `json:"workspaceUID"`
	// ID is the run ID.
	ID string `json:"id"`
	// Number counts the Workspace's runs.
	Number int64 `json:"number"`
	// Trigger says what started the run.
	Trigger Trigger `json:"trigger"`
	// Inputs identifies what the run was started with.
	Inputs Inputs `json:"inputs"`
	// Void is true when the inputs changed before the Run could be written. No runner may reserve it.
	// +optional
	Void bool `json:"void,omitempty"`
	// Kind is Reconcile, Destroy or Operation. Without it, destroy tells which.
	// +optional
	Kind RunKind `json:"kind,omitempty"`
	// Requests are the one-shot annotations that the run answers.
	// +optional
	Requests Requests `json:"requests,omitzero"`
	// Operation is what a run of that kind carries out.
	// +optional
	Operation *TakenOperation `json:"operation,omitempty"`
	// Destroy is true when the kind is Destroy.
	// +optional
	Destroy bool `json:"destroy,omitempty"`
	// Commit pins the run. Without it the runner resolves the target revision itself.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Policy is the limit on this run's changes.
	Policy ChangePolicy `json:"policy"`

	RunConfig `json:",inline"`

	// Policies are the ValidatingPolicies that check the plan.
	// +optional
	Policies []Policy `json:"policies,omitempty"`
	// ExpectedState stops the run when the state has lost its resources or has another lineage.
	// +optional
	ExpectedState *StateInfo `json:"expectedState,omitempty"`
	// UnlockID is a state lock that a person asked to release.
	// +optional
	UnlockID string `json:"unlockID,omitempty"`
	// UnlockHost is the host name of a runner that is confirmed ended. A lock that it holds is released.
	// +optional
	UnlockHost string `json:"unlockHost,omitempty"`
	// Restore is a rescued state to push to the backend before planning.
	// +optional
	Restore *Artifact `json:"restore,omitempty"`
	// Preview is set for a pull request's plan and for a read of the state, which change nothing. WorkspaceUID is then
	// the Preview's or the Operation's.
	// +optional
	Preview *PreviewOrder `json:"preview,omitempty"`
	// Apply is added when the saved plan is released.
	// +optional
	Apply *ApplyOrder `json:"apply,omitempty"`
}

// RunConfig is a Workspace's configuration with its references resolved. It holds no secret value.
type RunConfig struct {
	// WorkspaceSpec is the Workspace's spec, with the Project's validation filled in.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	WorkspaceSpec WorkspaceSpec `json:"workspaceSpec"`
	// Variables are the effective variables of the Variable Sets.
	// +optional
	Variables []Variable `json:"variables,omitempty"`
	// FileVariables name the variables whose values do not fit in the pod's environment.
	// +optional
	FileVariables []string `json:"fileVariables,omitempty"`
	// Dependencies are those of a Terragrunt unit, as they were known when the run started.
	// +optional
	Dependencies Dependencies `json:"dependencies,omitzero"`
	// Producers are those of the dependencies that a Workspace runs.
	// +optional
	Producers []UnitProducer `json:"producers,omitempty"`
	// References say which Secret key holds each reference in values, and each output of the producers.
	// +optional
	References []ResolvedReference `json:"references,omitempty"`
	// Providers are the ProviderConfigs of context.providers.
	// +optional
	Providers []NamedProviderConfig `json:"providers,omitempty"`
	// Backend is the ProviderConfig of context.backend.
	// +optional
	Backend *NamedProviderConfig `json:"backend,omitempty"`
	// RepositorySecret names the Secret with the git credentials.
	// +optional
	RepositorySecret string `json:"repositorySecret,omitempty"`
	// GitAccess is for a repository that a forge Secret opens, and for those of source.module and of inline modules.
	// +optional
	GitAccess []GitAccess `json:"gitAccess,omitempty"`
}

// GitAccess says which Secret opens a repository.
type GitAccess struct {
	// URL is the repository's address, without a password.
	URL string `json:"url"`
	// Secret is the Secret's name.
	Secret string `json:"secret"`
	// Forge is true for a forge Secret, which no pod mounts. Each Job gets a token from it.
	// +optional
	Forge bool `json:"forge,omitempty"`
}

// ResolvedReference says where the value of one reference is.
type ResolvedReference struct {
	// Reference is its canonical text, such as tfworkspace:network:outputs.id.
	Reference string `json:"reference"`
	// Secret holds the value.
	Secret corev1.SecretKeySelector `json:"secret"`
	// JSON is true when the value is stored as JSON.
	// +optional
	JSON bool `json:"json,omitempty"`
	// Null is true when the value is null, and so is not stored.
	// +optional
	Null bool `json:"null,omitempty"`
	// Sensitive is true when the value must not be shown.
	// +optional
	Sensitive bool `json:"sensitive,omitempty"`
}

// NamedProviderConfig is a copy of a ProviderConfig.
type NamedProviderConfig struct {
	// Name is the ProviderConfig's name.
	Name string `json:"name"`
	// Spec is its spec.
	Spec ProviderConfigSpec `json:"spec"`
}

// Policy is a copy of a ValidatingPolicy.
type Policy struct {
	// Name is the policy's name.
	Name string `json:"name"`
	// Spec is its spec.
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec runtime.RawExtension `json:"spec"`
}

// ApplyOrder releases a saved plan.
type ApplyOrder struct {
	// PlanDigest is the digest that the saved plan must have.
	PlanDigest string `json:"planDigest"`
	// Approval is set when a person released the plan.
	// +optional
	Approval *Approval `json:"approval,omitempty"`
	// Policies are the policies selected now. The plan is checked against them before it applies.
	// +optional
	Policies []Policy `json:"policies,omitempty"`
	// Acknowledged are the Audit violations that the approval covers.
	// +optional
	Acknowledged []PolicyViolation `json:"acknowledged,omitempty"`
	// Freezes has the runner look for a freeze before it applies.
	// +optional
	Freezes *FreezeCheck `json:"freezes,omitempty"`
	// OverriddenBy is who let the run through the freezes.
	// +optional
	OverriddenBy string `json:"overriddenBy,omitempty"`
}

// RunStatus is what happened in a run.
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
	// Changes are the plan's first changes, each an action and an address.
	// +optional
	Changes []string `json:"changes,omitempty"`
	// MoreChanges counts the rest.
	// +optional
	MoreChanges int32 `json:"moreChanges,omitempty"`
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
	// SavedPlan is the plan with the files that its apply needs. It is kept in Secrets.
	// +optional
	SavedPlan *Artifact `json:"savedPlan,omitempty"`
	// ReadablePlan is the plan by resource, as JSON, without sensitive values.
	// +optional
	ReadablePlan *Artifact `json:"readablePlan,omitempty"`
	// EphemeralVariables are read again when the plan is applied.
	// +optional
	EphemeralVariables []string `json:"ephemeralVariables,omitempty"`
	// Violations are the policies that the plan failed when it was last checked.
	// +optional
	Violations []PolicyViolation `json:"violations,omitempty"`
	// Outputs lists the outputs that the run published.
	// +optional
	Outputs []Output `json:"outputs,omitempty"`
	// Dependencies are what the Terragrunt unit takes from other units. They are set only when they are not the spec's.
	// +optional
	Dependencies *Dependencies `json:"dependencies,omitempty"`
	// State describes the state as the run last saw it.
	// +optional
	State *StateInfo `json:"state,omitempty"`
	// StateUnwritten is true when an encrypted state may still be under an earlier key than this run's.
	// +optional
	StateUnwritten bool `json:"stateUnwritten,omitempty"`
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
	// Warnings are faults that did not stop the run.
	// +optional
	Warnings []string `json:"warnings,omitempty"`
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
	// VerdictFrozen is an apply that changed nothing because its pod started during a freeze.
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
type Report struct {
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

// PlanSummary counts a plan's changes. Each resource counts once, but an import or move may also be an update.
type PlanSummary struct {
	// HasChanges is true when applying the plan would change resources, outputs or the state.
	// +optional
	HasChanges bool `json:"hasChanges,omitempty"`
	// Create counts new resources.
	// +optional
	Create int32 `json:"create,omitempty"`
	// Update counts resources changed in place.
	// +optional
	Update int32 `json:"update,omitempty"`
	// Replace counts resources destroyed and made again.
	// +optional
	Replace int32 `json:"replace,omitempty"`
	// Delete counts resources destroyed.
	// +optional
	Delete int32 `json:"delete,omitempty"`
	// Forget counts resources dropped from the state and left standing.
	// +optional
	Forget int32 `json:"forget,omitempty"`
	// Import counts resources adopted into the state.
	// +optional
	Import int32 `json:"import,omitempty"`
	// Move counts resources that change their address.
	// +optional
	Move int32 `json:"move,omitempty"`
	// Invoke counts the actions that the apply runs.
	// +optional
	Invoke int32 `json:"invoke,omitempty"`
	// Outputs counts changed outputs.
	// +optional
	Outputs int32 `json:"outputs,omitempty"`
	// LeavesNothing is true when the plan deletes or forgets every resource, and makes none.
	// +optional
	LeavesNothing bool `json:"leavesNothing,omitempty"`
	// Digest is the same for plans whose readable changes are the same, but for old IDs and other computed values.
	// +optional
	Digest string `json:"digest,omitempty"`
}

// ArtifactStore is where an artifact is kept.
type ArtifactStore string

// Artifact stores.
const (
	StoreSecret    ArtifactStore = "Secret"
	StoreConfigMap ArtifactStore = "ConfigMap"
	StoreS3        ArtifactStore = "S3"
)

// Artifact locates gzipped bytes.
type Artifact struct {
	// Store is Secret, ConfigMap or S3.
	Store ArtifactStore `json:"store"`
	// Name is the object's key in S3. Otherwise the chunks are the objects <name>-0, <name>-1 and so on.
	Name string `json:"name"`
	// Chunks counts the Secrets or ConfigMaps.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=512
	// +optional
	Chunks int32 `json:"chunks,omitempty"`
	// Size is the compressed size in bytes.
	Size int64 `json:"size"`
	// Digest is the SHA-256 of the compressed bytes, in hex.
	Digest string `json:"digest"`
}

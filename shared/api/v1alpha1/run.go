package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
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
// +structType=atomic
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || has(self.kind)",optionalOldSelf=true,message="a new Run must name its kind, which an earlier release may not know"
type RunSpec struct {
	// Workspace is the Workspace's name.
	Workspace string `json:"workspace"`
	// OwnerUID is that of the Workspace, the Preview or the reading Operation that the Run belongs to.
	OwnerUID types.UID `json:"workspaceUID"`
	// ID is the run ID.
	ID string `json:"id"`
	// Number counts the Workspace's runs.
	Number int64 `json:"number"`
	// Trigger says what started the run.
	Trigger Trigger `json:"trigger"`
	// Inputs identifies what the run was started with.
	Inputs Inputs `json:"inputs"`
	// Void is true when the inputs changed before the Run could be written, or it stands in for a deleted one. No
	// runner may reserve it.
	// +optional
	Void bool `json:"void,omitempty"`
	// Kind is Reconcile, Destroy or Operation.
	// +optional
	Kind RunKind `json:"kind,omitempty"`
	// Requests are the one-shot annotations that the run answers.
	// +optional
	Requests Requests `json:"requests,omitzero"`
	// Operation is what a run of that kind carries out.
	// +optional
	Operation *TakenOperation `json:"operation,omitempty"`
	// Commit pins the run. Without it the runner resolves the target revision itself.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Policy is the limit on this run's changes.
	Policy ChangePolicy `json:"policy"`

	RunConfig   `json:",inline"`
	EarlierKind `json:",inline"`

	// Policies are the ValidatingPolicies that check the plan.
	// +optional
	Policies []Policy `json:"policies,omitempty"`
	// ChecksEmptyPlan has a drift check run its checks even if it finds nothing.
	// +optional
	ChecksEmptyPlan bool `json:"checksEmptyPlan,omitempty"`
	// Footprint is that of the Workspace's earlier runs, to which the pods are fitted.
	// +optional
	Footprint Footprint `json:"footprint,omitzero"`
	// ExpectedState stops the run when the state has lost its resources or has another lineage.
	// +optional
	ExpectedState *StateInfo `json:"expectedState,omitempty"`
	// OwnedPlace is the place that the Workspace owned as the run started. An empty plan rewrites an encrypted state
	// only there.
	// +optional
	OwnedPlace string `json:"ownedPlace,omitempty"`
	// Freezes keep an empty plan from rewriting an encrypted state.
	// +optional
	Freezes *FreezeCheck `json:"freezes,omitempty"`
	// UnlockID is a state lock that a person asked to release.
	// +optional
	UnlockID string `json:"unlockID,omitempty"`
	// UnlockHost is the host name of a runner that is confirmed ended. A lock that it holds is released.
	// +optional
	UnlockHost string `json:"unlockHost,omitempty"`
	// Restore is a rescued state to push to the backend before planning.
	// +optional
	Restore *Artifact `json:"restore,omitempty"`
	// Preview is set for a pull request's plan.
	// +optional
	Preview *PreviewOrder `json:"preview,omitempty"`
	// Basis is set in a probe's order, which is never stored.
	Basis *Basis `json:"-"`
	// Apply is added when the saved plan is released.
	// +optional
	Apply *ApplyOrder `json:"apply,omitempty"`
}

// FreezeCheck is the one for the run's present phase, or nil when no freeze stops it.
func (s *RunSpec) FreezeCheck() *FreezeCheck {
	if s.Apply != nil {
		return s.Apply.Freezes
	}
	return s.Freezes
}

// RunConfig is a Workspace's configuration with its references resolved. It holds no secret value.
type RunConfig struct {
	// WorkspaceSpec is the Workspace's spec, with the Project's validation filled in.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	WorkspaceSpec WorkspaceSpec `json:"workspaceSpec"`
	// Files are those of a pull request that is not merged. They stand in for the commit.
	// +optional
	Files *Artifact `json:"files,omitempty"`
	// Variables are the effective variables of the Variable Sets.
	// +optional
	Variables []Variable `json:"variables,omitempty"`
	// FileVariables name the variables whose values do not fit in the pod's environment.
	// +optional
	FileVariables []string `json:"fileVariables,omitempty"`
	// VariableShapes has the shape of the output behind each of the variables that takes one.
	// +optional
	VariableShapes map[string]string `json:"variableShapes,omitempty"`
	// Dependencies are those of a Terragrunt unit, as they were known when the run started.
	// +optional
	Dependencies Dependencies `json:"dependencies,omitzero"`
	// Producers are those of the dependencies that a Workspace runs.
	// +optional
	Producers []UnitProducer `json:"producers,omitempty"`
	// References say which Secret key holds each reference in values, and each output of the producers.
	// +optional
	References []ResolvedReference `json:"references,omitempty"`
	// SensitiveInStates names the sensitive outputs that the module reads with terraform_remote_state.
	// +optional
	SensitiveInStates []string `json:"sensitiveInStates,omitempty"`
	// Rotations is the Workspace's evidence as the run started, for its numbers and its confirmations.
	// +optional
	Rotations []SecretEvidence `json:"rotations,omitempty"`
	// RotationVariables has the number that each had then. A preview gets those, whatever stands in for its Secrets.
	// +optional
	RotationVariables map[string]int64 `json:"rotationVariables,omitempty"`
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
	// Steps are those of the Projects, and then the Workspace's own.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Steps []RunStep `json:"steps,omitempty"`
	// RequiredPolicies are the selectors of the Projects' requiredValidation.
	// +optional
	RequiredPolicies []metav1.LabelSelector `json:"requiredPolicies,omitempty"`
	// CostLimits are the Projects'.
	// +optional
	CostLimits []CostLimit `json:"costLimits,omitempty"`
	// Reviewable is true when a review may release the plan, whose runner then gets the review key.
	// +optional
	Reviewable bool `json:"reviewable,omitempty"`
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
	// Shape is that of the output.
	// +optional
	Shape string `json:"shape,omitempty"`
	// Null is true when the value is null, and so is not stored.
	// +optional
	Null bool `json:"null,omitempty"`
	// Sensitive is true when the value must not be shown.
	// +optional
	Sensitive bool `json:"sensitive,omitempty"`
	// Digest is that of the output, as the run started.
	// +optional
	Digest string `json:"digest,omitempty"`
}

// NamedProviderConfig is a copy of a ProviderConfig.
type NamedProviderConfig struct {
	// Name is the ProviderConfig's name.
	Name string `json:"name"`
	// Spec is its spec.
	Spec ProviderConfigSpec `json:"spec"`
}

// PolicyKind is that of the policies which plans are checked against.
var PolicyKind = schema.GroupVersionKind{Group: "policies.kyverno.io", Version: "v1", Kind: "ValidatingPolicy"}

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
	Acknowledged []Finding `json:"acknowledged,omitempty"`
	// Freezes has the runner look for a freeze before it applies.
	// +optional
	Freezes *FreezeCheck `json:"freezes,omitempty"`
	// OverriddenBy is who let the run through the freezes.
	// +optional
	OverriddenBy string `json:"overriddenBy,omitempty"`
}

package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ClaimSource follows a folder of claim files in git, and keeps a Workspace for each claim and variant.
// Deleting it leaves those Workspaces as they are.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Claims",type=integer,JSONPath=`.status.claims`
// +kubebuilder:printcolumn:name="Workspaces",type=integer,JSONPath=`.status.workspaces`
// +kubebuilder:printcolumn:name="Commit",type=string,JSONPath=`.status.commit`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ClaimSource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says where the claims are and how their Workspaces run.
	Spec ClaimSourceSpec `json:"spec"`
	// Status says what was rendered.
	// +optional
	Status ClaimSourceStatus `json:"status,omitzero"`
}

// ClaimSourceList is a list of ClaimSources.
//
// +kubebuilder:object:root=true
type ClaimSourceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClaimSource `json:"items"`
}

// ClaimSourceSpec says where the claims are and how their Workspaces run.
type ClaimSourceSpec struct {
	// RepoURL is the git repository's HTTPS or SSH address.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	RepoURL string `json:"repoURL"`
	// TargetRevision is a branch, a tag or a commit.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	TargetRevision string `json:"targetRevision"`
	// Path is the folder of claim files, from the repository's root.
	// +kubebuilder:default=.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Path string `json:"path,omitempty"`
	// ProjectRef names the Project of the Workspaces.
	ProjectRef NameRef `json:"projectRef"`
	// Terraform chooses their engine and its version.
	// +kubebuilder:validation:XValidation:rule="!has(self.tfvarsPath) && !has(self.varFiles)",message="claims take their inputs from values, not from tfvarsPath or varFiles"
	// +kubebuilder:validation:XValidation:rule="!has(self.terragrunt)",message="a claim is not a Terragrunt unit: use a WorkspaceSet"
	Terraform Terraform `json:"terraform"`
	// AutoApply lets the Workspaces apply each plan without waiting for approval.
	// +kubebuilder:default=true
	// +optional
	AutoApply *bool `json:"autoApply,omitempty"`
	// ServiceAccountName is the account of the Workspaces' runner pods.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// AllowEmpty lets a folder with no claims remove every Workspace. Without it such a folder removes none.
	// +optional
	AllowEmpty bool `json:"allowEmpty,omitempty"`
	// Strict treats warnings as errors.
	// +optional
	Strict bool `json:"strict,omitempty"`
	// Suspend stops following the repository. The Workspaces stay, and keep running.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// ClaimSourceStatus says what was rendered.
type ClaimSourceStatus struct {
	SyncStatus `json:",inline"`

	// Claims counts the claims that rendered without error.
	// +optional
	Claims int32 `json:"claims,omitempty"`
}

// Labels and annotations of a rendered Workspace. Every key that begins with ClaimPrefix belongs to the renderer.
const (
	ClaimPrefix = "claim.magosproject.io/"
	// LabelClaimName holds the claim's name, on the parent and on each variant.
	LabelClaimName = ClaimPrefix + "name"
	// LabelClaimVariant holds a variant's own name.
	LabelClaimVariant = ClaimPrefix + "variant"
	// LabelClaimLifecycle holds the claim's lifecycle.
	LabelClaimLifecycle = ClaimPrefix + "lifecycle"
	// AnnotationClaimAnnotations lists the keys that came from the claim's annotations, so that they can go when it
	// drops them.
	AnnotationClaimAnnotations = ClaimPrefix + "annotations"
	// AnnotationClaimOrigin is a hash of the repository, revision and folder that the claim was last seen in.
	AnnotationClaimOrigin = ClaimPrefix + "origin"
	// AnnotationClaimRenamedTo holds the logical name of a new claim that looks like this removed one.
	AnnotationClaimRenamedTo = ClaimPrefix + "renamed-to"
	// AnnotationClaimReleased marks a Workspace that is being deleted with its infrastructure kept. It is never updated
	// again.
	AnnotationClaimReleased = ClaimPrefix + "released"
)

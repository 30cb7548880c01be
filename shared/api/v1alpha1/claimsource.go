package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ClaimSource follows a folder of claim files in git, and keeps a Workspace for each claim and variant.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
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
	RepoURL string `json:"repoURL"`
	// TargetRevision is a branch, a tag or a commit.
	// +kubebuilder:validation:MinLength=1
	TargetRevision string `json:"targetRevision"`
	// Path is the folder of claim files, from the repository's root.
	// +kubebuilder:default=.
	// +optional
	Path string `json:"path,omitempty"`
	// ProjectRef names the Project of the Workspaces.
	ProjectRef NameRef `json:"projectRef"`
	// Terraform chooses their engine and its version.
	Terraform Terraform `json:"terraform"`
}

// ClaimSourceStatus says what was rendered.
type ClaimSourceStatus struct {
	Summary `json:",inline"`
}

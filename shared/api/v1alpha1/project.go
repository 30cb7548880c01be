package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Project groups Workspaces, gives them shared variables and policies, and lets them run.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Project struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds what the members share.
	// +optional
	Spec ProjectSpec `json:"spec"`
	// Status says who lets the members run.
	// +optional
	Status ProjectStatus `json:"status,omitzero"`
}

// ProjectList is a list of Projects.
//
// +kubebuilder:object:root=true
type ProjectList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Project `json:"items"`
}

// ProjectSpec holds what a Project's members share.
type ProjectSpec struct {
	// Description is for people.
	// +optional
	Description string `json:"description,omitempty"`
	// VariableSetRef lists Variable Sets for every member, read before the member's own. A later set wins.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	VariableSetRef []NameRef `json:"variableSetRef,omitempty"`
	// Validation selects policies for the members that have no validation of their own.
	// +optional
	Validation *Validation `json:"validation,omitempty"`
	// MaxRunners caps the members' runner Jobs. Zero means no cap.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxRunners int32 `json:"maxRunners,omitempty"`
	// PullRequests, when present, has the members planned for each pull request.
	// +optional
	PullRequests *PullRequests `json:"pullRequests,omitempty"`
}

// ProjectStatus says who lets a Project's members run.
type ProjectStatus struct {
	Summary `json:",inline"`
}

package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Rollout makes a Project's Workspaces apply each commit and each rotated value in steps.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:validation:XValidation:rule="self.spec.projectRef == self.metadata.name",message="spec.projectRef must equal the Rollout's own name"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Step",type=integer,JSONPath=`.status.currentStep`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the steps.
	Spec RolloutSpec `json:"spec"`
	// Status says how far the steps have come.
	// +optional
	Status RolloutStatus `json:"status,omitzero"`
}

// RolloutList is a list of Rollouts.
//
// +kubebuilder:object:root=true
type RolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Rollout `json:"items"`
}

// RolloutSpec holds a Rollout's steps.
type RolloutSpec struct {
	// ProjectRef is the Project's name, which is also the Rollout's.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ProjectRef string `json:"projectRef"`
	// Strategy holds the steps.
	// +optional
	Strategy Strategy `json:"strategy"`
}

// Strategy is an ordered list of steps.
type Strategy struct {
	// Steps run in order. A Workspace that several select belongs to the first.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Steps []RolloutStep `json:"steps,omitempty"`
}

// RolloutStep is a group of Workspaces that run together.
type RolloutStep struct {
	// Name is for people.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Selector picks the step's members among the Project's Workspaces.
	Selector metav1.LabelSelector `json:"selector"`
}

// RolloutStatus says how far a Rollout has come.
// +structType=atomic
type RolloutStatus struct {
	Summary `json:",inline"`

	// CurrentStep is the index, from 0, of the first step that is not done, or the number of steps when all are.
	// +optional
	CurrentStep int32 `json:"currentStep"`
	// Steps gives each step's progress.
	// +optional
	Steps []StepStatus `json:"steps,omitempty"`
	// Unselected names up to 100 members that no step selects. They never run.
	// +optional
	Unselected []string `json:"unselected,omitempty"`
}

// StepStatus is one step's progress.
type StepStatus struct {
	// Name is the step's name.
	Name string `json:"name"`
	// Members counts the step's Workspaces.
	Members int32 `json:"members"`
	// Done counts the members that have applied their inputs.
	Done int32 `json:"done"`
	// Failed counts the members that have failed.
	Failed int32 `json:"failed"`
	// Applied is a hash of what the members of a finished step have applied. Its change wakes the later steps.
	// +optional
	Applied string `json:"applied,omitempty"`
}

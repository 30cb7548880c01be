package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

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

// HasRules reports a Project that holds its members' applies for approvers, windows or checks.
func (p *Project) HasRules() bool {
	return p.Spec.Approvals != nil || len(p.Spec.Windows) > 0 || p.Spec.Cost != nil || p.RequiredPolicies() != nil ||
		slices.ContainsFunc(p.Spec.Steps, Step.CanHold)
}

// RequiredPolicies is nil when the Project requires none.
func (p *Project) RequiredPolicies() *metav1.LabelSelector {
	return orZero(p.Spec.RequiredValidation).PolicySelector
}

// ProjectSpec holds what a Project's members share.
//
// +kubebuilder:validation:XValidation:rule="!has(self.cost) || has(self.steps) && self.steps.exists(step, has(step.report) && step.report == 'infracost')",message="cost needs a step of this Project whose report is infracost"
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
	// RequiredValidation selects policies for every member, whatever its own validation says.
	// +optional
	RequiredValidation *Validation `json:"requiredValidation,omitempty"`
	// Defaults are settings for the members, whose own win key by key. Editing them starts no run.
	// +optional
	Defaults *Defaults `json:"defaults,omitempty"`
	// Steps run for every member, before its own. Editing them starts no run.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=name
	// +optional
	Steps []Step `json:"steps,omitempty"`
	// Cost asks for approval of a plan that costs much.
	// +optional
	Cost *CostRules `json:"cost,omitempty"`
	// MaxRunners caps the members' runner Jobs. Zero means no cap.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxRunners int32 `json:"maxRunners,omitempty"`
	// PullRequests, when present, has the members planned for each pull request.
	// +optional
	PullRequests *PullRequests `json:"pullRequests,omitempty"`
	// Approvals, when present, has the members' plans wait for named approvers, whatever their autoApply says.
	// +optional
	Approvals *Approvals `json:"approvals,omitempty"`
	// Windows say when the members may apply.
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Windows []Window `json:"windows,omitempty"`
	// Released names the Workspaces that have left the Project and are free of its rules and Freezes.
	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=253
	// +optional
	Released []string `json:"released,omitempty"`
}

// Approvals are a Project's rules for approvers.
type Approvals struct {
	// When is Always, the default, or Destructive: only for a plan that deletes, replaces, forgets or invokes.
	// +kubebuilder:validation:Enum=Always;Destructive
	// +optional
	When string `json:"when,omitempty"`
	// Count is how many different people must approve. It defaults to one.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	// +optional
	Count int32 `json:"count,omitempty"`
	// ExcludeRequester keeps whoever asked for an Operation from counting as its approver.
	// +optional
	ExcludeRequester bool `json:"excludeRequester,omitempty"`
	// People says which names are one person.
	// +kubebuilder:validation:MaxItems=1024
	// +optional
	People []Person `json:"people,omitempty"`
}

// WhenDestructive is a value of Approvals.When.
const WhenDestructive = "Destructive"

// Person is someone with several names.
type Person struct {
	// Names are Kubernetes user names, and forge:<name> for an account on a forge.
	// +kubebuilder:validation:MinItems=2
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=512
	Names []string `json:"names"`
}

// ForgePrefix begins the name of a reviewer on a forge.
const ForgePrefix = "forge:"

// ProjectStatus says who lets a Project's members run.
type ProjectStatus struct {
	Summary `json:",inline"`
}

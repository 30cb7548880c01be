package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// MaxComponents is how many providers, modules and engines an Inventory lists.
const MaxComponents = 250

// Inventory lists what the Workspace of the same name manages and uses, and what of that has drifted. The Workspace's
// runners write it, and it holds no sensitive value.
//
// +kubebuilder:object:root=true
// +kubebuilder:selectablefield:JSONPath=`.hasDrift`
// +kubebuilder:printcolumn:name="Resources",type=integer,JSONPath=`.resources.count`
// +kubebuilder:printcolumn:name="Drifted",type=integer,JSONPath=`.drift.count`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Inventory struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// WorkspaceUID tells the Workspace from an earlier one of its name.
	WorkspaceUID types.UID `json:"workspaceUID"`
	// Resources are the identifiers of the state's managed instances.
	// +optional
	Resources PackedList `json:"resources,omitzero"`
	// Components are those of the latest run that applied, or had nothing to apply.
	// +kubebuilder:validation:MaxItems=250
	// +optional
	Components []Component `json:"components,omitempty"`
	// OmittedComponents counts those past the limit.
	// +optional
	OmittedComponents int32 `json:"omittedComponents,omitempty"`
	// Drift is the resources that were changed outside the engine, masked as a readable plan is.
	// +optional
	Drift PackedList `json:"drift,omitzero"`
	// HasDrift is true when there are any.
	// +optional
	HasDrift bool `json:"hasDrift,omitempty"`
}

// InventoryList is a list of Inventories.
//
// +kubebuilder:object:root=true
type InventoryList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Inventory `json:"items"`
}

// PackedList is a list that is stored compressed. The CLI and the console read it.
// +structType=atomic
type PackedList struct {
	// Count is how many items there are, those that did not fit included.
	// +optional
	Count int32 `json:"count,omitempty"`
	// Omitted counts those that did not fit.
	// +optional
	Omitted int32 `json:"omitted,omitempty"`
	// Data is gzipped.
	// +optional
	Data []byte `json:"data,omitempty"`
}

// ComponentKind is provider, module or engine.
type ComponentKind string

// Kinds of component. Terragrunt counts as an engine.
const (
	ComponentProvider ComponentKind = "provider"
	ComponentModule   ComponentKind = "module"
	ComponentEngine   ComponentKind = "engine"
)

// Component is one version of a provider, a module or an engine.
type Component struct {
	// Kind is provider, module or engine.
	// +kubebuilder:validation:MaxLength=16
	Kind ComponentKind `json:"kind"`
	// Name is a provider's or a module's address, or terraform, opentofu or terragrunt.
	// +kubebuilder:validation:MaxLength=300
	Name string `json:"name"`
	// Version is a release or a git ref. A module may have none.
	// +kubebuilder:validation:MaxLength=100
	// +optional
	Version string `json:"version,omitempty"`
}

// DriftCheck is the latest time that the whole module was compared with the infrastructure.
type DriftCheck struct {
	// RunID identifies the run or the probe.
	RunID string `json:"runID"`
	// Time is when its plan was taken in.
	Time metav1.Time `json:"time"`
	// Unapplied counts its plan's changes, unless there were none or they have all been applied.
	// +optional
	Unapplied *PlanSummary `json:"unapplied,omitempty"`
}

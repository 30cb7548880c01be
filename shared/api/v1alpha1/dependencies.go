package v1alpha1

import "slices"

// Limits of Dependencies.
const (
	MaxUnits       = 128
	MaxUnitOutputs = 1024
)

// AllOutputs stands in Dependencies.Outputs when a unit takes its dependencies' outputs whole.
const AllOutputs = "*"

// Dependencies are what a Terragrunt unit takes from other units. Only Terragrunt can tell, so a runner reports them.
type Dependencies struct {
	// Units are folders, from the repository's root, in order.
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Units []string `json:"units,omitempty"`
	// Outputs are the names that the unit reads from any of them, in order, or * for all.
	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=253
	// +optional
	Outputs []string `json:"outputs,omitempty"`
}

// Equal reports whether the two name the same units and outputs.
func (d Dependencies) Equal(other Dependencies) bool {
	return slices.Equal(d.Units, other.Units) && slices.Equal(d.Outputs, other.Outputs)
}

// Uses reports whether the unit reads an output of this name.
func (d Dependencies) Uses(output string) bool {
	return slices.Contains(d.Outputs, output) || slices.Contains(d.Outputs, AllOutputs)
}

// UnitProducer is the Workspace that runs a unit which another depends on.
type UnitProducer struct {
	// Unit is the unit's folder.
	Unit string `json:"unit"`
	// Workspace is the Workspace's name.
	Workspace string `json:"workspace"`
	// Wait says why its outputs cannot be used yet. Otherwise they are among the Run's references.
	// +optional
	Wait string `json:"wait,omitempty"`
}

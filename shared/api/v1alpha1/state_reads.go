package v1alpha1

import "slices"

// MaxStateReads bounds the states that one Workspace follows.
const MaxStateReads = 256

// StateRead is a state that a module reads with terraform_remote_state.
type StateRead struct {
	// Place is that of the state, as its own Workspace's status has it.
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{16}$`
	Place string `json:"place"`
	// Outputs are the names that the module reads from it, in order, or * for all.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	// +optional
	Outputs []string `json:"outputs,omitempty"`
}

// Uses reports whether the module reads an output of this name.
func (r StateRead) Uses(output string) bool { return Dependencies{Outputs: r.Outputs}.Uses(output) }

// SameStateReads reports that two lists name the same places and outputs.
func SameStateReads(a, b []StateRead) bool {
	return slices.EqualFunc(a, b, func(a, b StateRead) bool {
		return a.Place == b.Place && slices.Equal(a.Outputs, b.Outputs)
	})
}

// PlannedState says how the applies upstream of a preview would change the outputs in one state.
type PlannedState struct {
	// Place is that of the state.
	Place string `json:"place"`
	// Workspace is the one that would change it.
	Workspace string `json:"workspace"`
	// Given are the outputs whose new values are among the Run's references.
	// +optional
	Given []string `json:"given,omitempty"`
	// Removed are the outputs that the state would no longer have.
	// +optional
	Removed []string `json:"removed,omitempty"`
	// Unknown are the outputs whose values are known only after the apply.
	// +optional
	Unknown []string `json:"unknown,omitempty"`
	// Sensitive are the outputs whose values are kept from the preview.
	// +optional
	Sensitive []string `json:"sensitive,omitempty"`
}

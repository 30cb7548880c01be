package v1alpha1

import (
	"maps"
	"slices"
)

const (
	// MaxStateReads bounds the states that one Workspace follows.
	MaxStateReads   = 256
	maxNamedOutputs = 64
)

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
	// Seen is a fingerprint of those outputs, as their Workspace last published them. Only a Workspace's status has it.
	// +optional
	Seen string `json:"seen,omitempty"`
}

// Uses reports whether the module reads an output of this name.
func (r StateRead) Uses(output string) bool { return Dependencies{Outputs: r.Outputs}.Uses(output) }

// Same reports that two reads name the same place and outputs.
func (r StateRead) Same(other StateRead) bool {
	return r.Place == other.Place && slices.Equal(r.Outputs, other.Outputs)
}

// MergeStateReads has one read for each place, in order. Past the limit for a read's names, it reads all outputs.
func MergeStateReads(reads ...StateRead) (merged []StateRead) {
	used := map[string][]string{}
	for _, read := range reads {
		used[read.Place] = append(used[read.Place], read.Outputs...)
	}
	standsForAll := func(name string) bool { return name == AllOutputs || len(name) > 253 }
	for _, place := range slices.Sorted(maps.Keys(used)) {
		outputs := slices.Compact(slices.Sorted(slices.Values(used[place])))
		if len(outputs) > maxNamedOutputs || slices.ContainsFunc(outputs, standsForAll) {
			outputs = []string{AllOutputs}
		}
		merged = append(merged, StateRead{Place: place, Outputs: outputs})
	}
	return merged[:min(len(merged), MaxStateReads)]
}

// KeepSeen gives each read what was seen of the same one among the earlier.
func KeepSeen(reads, earlier []StateRead) []StateRead {
	for i, read := range reads {
		if at := slices.IndexFunc(earlier, read.Same); at >= 0 {
			reads[i].Seen = earlier[at].Seen
		}
	}
	return reads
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

package v1alpha1

// BackendDefault is StateInfo's name for the backend of a module that has none.
const BackendDefault = "default"

// StateInfo describes a state without its content.
type StateInfo struct {
	// Backend is the backend's type, or "default".
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Backend string `json:"backend,omitempty"`
	// Place is a hash of where in that backend the state is. One Workspace at a time may own a place.
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{16}$`
	// +optional
	Place string `json:"place,omitempty"`
	// Lineage is a hash of the state's lineage. It is empty when there is no state.
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{16}$`
	// +optional
	Lineage string `json:"lineage,omitempty"`
	// Resources counts managed resource instances.
	// +optional
	Resources int32 `json:"resources,omitempty"`
	// EncryptedFor is a hash of the inputs with which an encrypted state was last written.
	// +optional
	EncryptedFor string `json:"encryptedFor,omitempty"`
}

// AbandonedState is a state with resources that no Workspace owns.
type AbandonedState struct {
	// StateKey is the key that leads to it.
	StateKey string `json:"stateKey"`
	// Workspace is the name of the one that had it, unless it was in the place that is now empty.
	// +optional
	Workspace string `json:"workspace,omitempty"`
	// Kept is true when it is gone from the namespace, and only an administrator can restore it.
	// +optional
	Kept bool `json:"kept,omitempty"`
}

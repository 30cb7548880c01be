package v1alpha1

import "fmt"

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
	// Serial is the engine's count of the state's changes.
	// +optional
	Serial int64 `json:"serial,omitempty"`
	// Resources counts managed resource instances.
	// +optional
	Resources int32 `json:"resources,omitempty"`
	// EncryptedFor is a hash of the inputs with which an encrypted state was last written.
	// +optional
	EncryptedFor string `json:"encryptedFor,omitempty"`
}

// MaxOtherWorkspaces bounds OtherWorkspaces.Names.
const MaxOtherWorkspaces = 256

// OtherWorkspaces are the engine's named workspaces that a root's backend holds, besides the Workspace's own.
type OtherWorkspaces struct {
	// Names are the first 256, in order.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=90
	// +optional
	Names []string `json:"names,omitempty"`
	// More counts the rest.
	// +optional
	More int32 `json:"more,omitempty"`
}

// Unlike says how a state that was found shows that it is not this one, or a later version of it. It is empty when
// nothing does.
func (s *StateInfo) Unlike(found *StateInfo) string {
	switch {
	case s == nil || s.Resources == 0:
		return ""
	case found.Resources == 0:
		return "it held resources and is now empty"
	case s.Lineage != "" && found.Lineage != s.Lineage:
		return "it has another lineage"
	case found.Serial < s.Serial:
		return fmt.Sprintf("it is an older version, with serial %d where there was %d", found.Serial, s.Serial)
	default:
		return ""
	}
}

// TracksResources is false for a state that is empty or unknown.
func (s *StateInfo) TracksResources() bool { return s != nil && s.Resources > 0 }

// GetPlace is empty for a state that is unknown.
func (s *StateInfo) GetPlace() string {
	if s == nil {
		return ""
	}
	return s.Place
}

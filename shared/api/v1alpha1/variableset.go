package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// VariableSet is a reusable bundle of input variables: literals, and keys of Secrets and ConfigMaps.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=varset,categories=magos
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Resolved",type=integer,JSONPath=`.status.resolvedVariables`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type VariableSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the variables.
	Spec VariableSetSpec `json:"spec"`
	// Status says which references resolve and who has applied them. It never holds a value.
	// +optional
	Status VariableSetStatus `json:"status,omitzero"`
}

// VariableSetList is a list of VariableSets.
//
// +kubebuilder:object:root=true
type VariableSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []VariableSet `json:"items"`
}

// VariableSetSpec holds a set's variables.
type VariableSetSpec struct {
	// Description is for people.
	// +optional
	Description string `json:"description,omitempty"`
	// Variables each have a different name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=512
	// +optional
	Variables []Variable `json:"variables,omitempty"`
}

// Variable is one input variable.
//
// +kubebuilder:validation:XValidation:rule="has(self.value) != has(self.valueFrom)",message="set exactly one of value and valueFrom"
// +kubebuilder:validation:XValidation:rule="!has(self.rotationVariable) || (has(self.valueFrom) && has(self.valueFrom.secretKeyRef))",message="rotationVariable needs valueFrom.secretKeyRef"
type Variable struct {
	// Name is the variable's name in the module.
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Value is a literal, visible to whoever can read the set. Write lists and maps as in HCL.
	// +kubebuilder:validation:MaxLength=120000
	// +optional
	Value *string `json:"value,omitempty"`
	// ValueFrom takes the value from a Secret or ConfigMap in this namespace.
	// +optional
	ValueFrom *VariableSource `json:"valueFrom,omitempty"`
	// RotationVariable names a further variable, which gets a number that rises when this one's secret value changes.
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=253
	// +optional
	RotationVariable string `json:"rotationVariable,omitempty"`
}

// VariableSource is a key of a Secret or of a ConfigMap.
//
// +kubebuilder:validation:XValidation:rule="has(self.secretKeyRef) != has(self.configMapKeyRef)",message="set exactly one of secretKeyRef and configMapKeyRef"
type VariableSource struct {
	// SecretKeyRef is a key of a Secret.
	// +optional
	SecretKeyRef *KeyRef `json:"secretKeyRef,omitempty"`
	// ConfigMapKeyRef is a key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyRef `json:"configMapKeyRef,omitempty"`
}

// Kinds of source.
const (
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
)

// Target returns the kind of object that the source refers to, and the reference.
func (s *VariableSource) Target() (kind string, ref KeyRef) {
	if s.SecretKeyRef != nil {
		return KindSecret, *s.SecretKeyRef
	}
	return KindConfigMap, *s.ConfigMapKeyRef
}

// KeyRef is one key of an object in the same namespace.
type KeyRef struct {
	NameRef `json:",inline"`

	// Key is the key within the object.
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
	// Optional drops the variable when the object or key is missing, instead of failing.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// VariableSetStatus says which of a set's references resolve.
// +structType=atomic
type VariableSetStatus struct {
	Summary `json:",inline"`

	// ResolvedVariables counts the variables that have a usable source.
	// +optional
	ResolvedVariables int32 `json:"resolvedVariables"`
	// UnresolvedReferences lists the required references that cannot be read.
	// +optional
	UnresolvedReferences []UnresolvedReference `json:"unresolvedReferences,omitempty"`
	// Sources lists each Secret and ConfigMap that exists, and who has applied its current version.
	// +optional
	Sources []SourceStatus `json:"sources,omitempty"`
}

// UnresolvedReference is a required reference that cannot be read.
type UnresolvedReference struct {
	// Variable is the variable's name.
	Variable string `json:"variable"`
	// Kind is Secret or ConfigMap.
	Kind string `json:"kind"`
	// Name is the object's name.
	Name string `json:"name"`
	// Key is the key within the object.
	Key string `json:"key"`
	// Reason is ResourceNotFound, KeyNotFound or Forbidden.
	Reason string `json:"reason"`
}

// SourceStatus is the current version of a Secret or ConfigMap, and who has applied it.
type SourceStatus struct {
	// Kind is Secret or ConfigMap.
	Kind string `json:"kind"`
	// Name is the object's name.
	Name string `json:"name"`
	// ResourceVersion is the object's current version.
	ResourceVersion string `json:"resourceVersion"`
	// Keys are the referenced keys that the object has.
	// +optional
	Keys []string `json:"keys,omitempty"`
	// FileKeys are those of them whose values do not fit in a pod's environment.
	// +optional
	FileKeys []string `json:"fileKeys,omitempty"`
	// Applied names up to 100 Workspaces that are current. For a Secret that takes evidence.
	// +optional
	Applied []string `json:"applied,omitempty"`
	// AppliedCount counts all of them.
	// +optional
	AppliedCount int32 `json:"appliedCount"`
	// Pending names up to 100 Workspaces that use the source and are not known to be current.
	// +optional
	Pending []string `json:"pending,omitempty"`
	// PendingCount counts all of them. At zero, no consumer of this set needs an older version.
	// +optional
	PendingCount int32 `json:"pendingCount"`
	// Unconfirmed names those of pending that may hold an older value where no run can check it.
	// +optional
	Unconfirmed []string `json:"unconfirmed,omitempty"`
}

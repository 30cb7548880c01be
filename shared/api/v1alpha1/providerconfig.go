package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ProviderConfig configures a provider or a state backend for the Workspaces of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=magos
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Source",type=string,JSONPath=`.spec.source`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the settings.
	Spec ProviderConfigSpec `json:"spec"`
}

// ProviderConfigList is a list of ProviderConfigs.
//
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ProviderConfig `json:"items"`
}

// ProviderConfigSpec holds a provider's or backend's settings.
type ProviderConfigSpec struct {
	// Type is the provider's local name, such as aws, or the backend's type, such as s3.
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=64
	Type string `json:"type"`
	// Source is the provider's address, such as hashicorp/aws.
	// +optional
	Source string `json:"source,omitempty"`
	// Version is the provider's version constraint.
	// +optional
	Version string `json:"version,omitempty"`
	// Config is the block's settings as a JSON object. A string may hold ${{ secrets.NAME }} and {{ tfStateKey }}.
	// +optional
	Config string `json:"config,omitempty"`
	// Inline is HCL added to the root module in place of the block that config would make. It may hold
	// {{ tfStateKey }}.
	// +optional
	Inline string `json:"inline,omitempty"`
	// Env is added to the engine's environment.
	// +optional
	Env map[string]string `json:"env,omitempty"`
	// Secrets are added to the engine's environment by the kubelet.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Secrets []ProviderSecret `json:"secrets,omitempty"`
}

// ProviderSecret is one key of a Secret, as an environment variable.
type ProviderSecret struct {
	// Name is the environment variable's name.
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_]*$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// SecretKeyRef is a key of a Secret in this namespace.
	SecretKeyRef KeyRef `json:"secretKeyRef"`
}

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Inputs holds fingerprints of everything, but the commit, that a run depends on. None is derived from a secret value.
type Inputs struct {
	// Configuration covers the spec and its ProviderConfigs.
	Configuration string `json:"configuration"`
	// Variables covers the effective variables and the versions of their sources.
	// +optional
	Variables string `json:"variables,omitempty"`
	// Dependencies covers the outputs that it takes from other Workspaces.
	// +optional
	Dependencies string `json:"dependencies,omitempty"`
	// Credentials is the version of the repository Secret. Changing it only retries a failed run.
	// +optional
	Credentials string `json:"credentials,omitempty"`
	// Defaults covers the inherited settings that can change a plan. Changing it starts no run.
	// +optional
	Defaults string `json:"defaults,omitempty"`
	// Ref covers the repository and the target revision.
	// +optional
	Ref string `json:"ref,omitempty"`
	// Sources lists the Secrets and ConfigMaps that the run reads.
	// +optional
	Sources []SourceVersion `json:"sources,omitempty"`
	// Optional lists the optional references that had their source.
	// +optional
	Optional []OptionalSource `json:"optional,omitempty"`
}

// Same reports whether two runs with these inputs would, at one commit, plan the same thing.
func (i Inputs) Same(other Inputs) bool {
	return i.Configuration == other.Configuration && i.Variables == other.Variables &&
		i.Dependencies == other.Dependencies
}

// SourceVersion is one version of a Secret or a ConfigMap.
type SourceVersion struct {
	// Kind is Secret or ConfigMap.
	Kind string `json:"kind"`
	// Name is the object's name.
	Name string `json:"name"`
	// Version is the object's resourceVersion.
	Version string `json:"version"`
}

// SourceRef names a Secret or a ConfigMap, or one key of it.
type SourceRef struct {
	// Kind is Secret or ConfigMap.
	Kind string `json:"kind"`
	// Name is the object's name.
	Name string `json:"name"`
	// Key is set when the key is known to count.
	// +optional
	Key string `json:"key,omitempty"`
}

// OptionalSource is an optional reference whose source exists.
type OptionalSource struct {
	SourceRef `json:",inline"`

	// UID tells the object from a later one of the same name.
	UID types.UID `json:"uid"`
}

// MissingSource is an optional source that was in use and has gone.
type MissingSource struct {
	SourceRef `json:",inline"`

	// Since is when it was first missed.
	Since metav1.Time `json:"since"`
}

package v1alpha1

// ArtifactStore is where an artifact is kept.
type ArtifactStore string

// Artifact stores.
const (
	StoreSecret    ArtifactStore = "Secret"
	StoreConfigMap ArtifactStore = "ConfigMap"
	StoreS3        ArtifactStore = "S3"
)

// Artifact locates gzipped bytes.
type Artifact struct {
	// Store is Secret, ConfigMap or S3.
	Store ArtifactStore `json:"store"`
	// Name is the object's key in S3. Otherwise the chunks are the objects <name>-0, <name>-1 and so on.
	Name string `json:"name"`
	// Chunks counts the Secrets or ConfigMaps.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=512
	// +optional
	Chunks int32 `json:"chunks,omitempty"`
	// Size is the compressed size in bytes.
	Size int64 `json:"size"`
	// Digest is the SHA-256 of the compressed bytes, in hex.
	Digest string `json:"digest"`
}

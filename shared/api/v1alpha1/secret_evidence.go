package v1alpha1

import "fmt"

// AnnotationConfirmSecret says that a person has seen to what no run could prove. It holds the Token of each
// unconfirmed key, with commas between them.
const AnnotationConfirmSecret = "magosproject.io/confirm-secret"

// SecretVerdict says whether a Workspace's infrastructure may still need an earlier value of a Secret.
type SecretVerdict string

// Secret verdicts.
const (
	SecretCurrent     SecretVerdict = "current"
	SecretOld         SecretVerdict = "old"
	SecretUnconfirmed SecretVerdict = "unconfirmed"
	SecretUnknown     SecretVerdict = "unknown"
)

// MaxEvidenceResources is how many addresses a SecretEvidence lists.
const MaxEvidenceResources = 10

// SecretEvidence is what a run found out about one key of a Secret. Nothing in it is derived from a value.
type SecretEvidence struct {
	// Secret is the Secret's name.
	Secret string `json:"secret"`
	// Key is empty for a Secret that no module is given, such as a repository's.
	// +optional
	Key string `json:"key,omitempty"`
	// Version is the Secret's resourceVersion, when the run had it as a source.
	// +optional
	Version string `json:"version,omitempty"`
	// OutputDigest stands in for the version, when the run took the key as another Workspace's output.
	// +optional
	OutputDigest string `json:"outputDigest,omitempty"`
	// Rotation is the number that rises when the key's value changes.
	// +optional
	Rotation int64 `json:"rotation,omitempty"`
	// Verdict is current, old, unconfirmed or unknown.
	Verdict SecretVerdict `json:"verdict"`
	// Confirmed is true once a person has answered for an unconfirmed rotation.
	// +optional
	Confirmed bool `json:"confirmed,omitempty"`
	// Retired is true when the Workspace is no longer given the key, and may still hold its value.
	// +optional
	Retired bool `json:"retired,omitempty"`
	// Unused is true when the key only fills a variable that the module does not declare, so no rotation concerns it.
	// +optional
	Unused bool `json:"unused,omitempty"`
	// Resources are the first masked addresses that hold an old value, or may.
	// +optional
	Resources []string `json:"resources,omitempty"`
	// MoreResources counts the rest.
	// +optional
	MoreResources int32 `json:"moreResources,omitempty"`
	// Outputs may pass the value on to other Workspaces.
	// +optional
	Outputs []string `json:"outputs,omitempty"`
}

// Token names one rotation of one key, so that a confirmation counts for no other.
func (e SecretEvidence) Token() string { return fmt.Sprintf("%s/%s@%d", e.Secret, e.Key, e.Rotation) }

// LastRotation is the number that some evidence gives a key, or the first number if it has none.
func LastRotation(evidence []SecretEvidence, secret, key string) int64 {
	for _, known := range evidence {
		if known.Secret == secret && known.Key == key {
			return known.Rotation
		}
	}
	return 1
}

// AwaitsConfirmation reports a doubt that nobody has answered for.
func (e SecretEvidence) AwaitsConfirmation() bool {
	return e.Verdict == SecretUnconfirmed && !e.Confirmed
}

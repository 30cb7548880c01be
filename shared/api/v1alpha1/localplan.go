package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// LocalPlanPrefix begins each LocalPlan's name, which therefore is never a PullRequest's.
	LocalPlanPrefix = "local-"
	// LocalPlanPartSize is the most bytes in one part. As base64, they fit one object.
	LocalPlanPartSize = 768 << 10
	// MaxLocalPlanSize is the most bytes in all parts together.
	MaxLocalPlanSize = 16 << 20
)

// LocalPlan asks for a Preview of somebody's working copy. It stands where a PullRequest would, and nothing that it
// leads to can be applied. `magos plan NAME --local DIR` makes and removes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=magos
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^local-[a-z0-9]{1,20}$')",message="the name must be local- and up to 20 letters or digits"
// +kubebuilder:printcolumn:name="Workspace",type=string,JSONPath=`.spec.workspace`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.requestedBy`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type LocalPlan struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to plan.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a LocalPlan cannot be changed: make another"
	Spec LocalPlanSpec `json:"spec"`
}

// LocalPlanList is a list of LocalPlans.
//
// +kubebuilder:object:root=true
type LocalPlanList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []LocalPlan `json:"items"`
}

// LocalPlanSpec names a Workspace, and the files that stand in for its repository.
type LocalPlanSpec struct {
	// Workspace is the Workspace's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Workspace string `json:"workspace"`
	// RequestedBy is your own user name. The admission policy vouches for it.
	// +kubebuilder:validation:MaxLength=512
	RequestedBy string `json:"requestedBy"`
	// Size is that of the files, as a git pack of one commit. The LocalPlanParts <name>-0, <name>-1 and so on hold it.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=16777216
	Size int64 `json:"size"`
	// Digest is the pack's SHA-256, in hex.
	// +kubebuilder:validation:MaxLength=64
	Digest string `json:"digest"`
}

// Parts counts the LocalPlanParts.
func (s LocalPlanSpec) Parts() int { return int((s.Size + LocalPlanPartSize - 1) / LocalPlanPartSize) }

// LocalPlanPart carries a piece of a LocalPlan's files. It is a kind of its own so that whoever sends them needs no
// right to create Secrets, and no role for people can read it.
//
// +kubebuilder:object:root=true
type LocalPlanPart struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the piece.
	Spec LocalPlanPartSpec `json:"spec"`
}

// LocalPlanPartList is a list of LocalPlanParts.
//
// +kubebuilder:object:root=true
type LocalPlanPartList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []LocalPlanPart `json:"items"`
}

// LocalPlanPartSpec is a piece of a git pack.
type LocalPlanPartSpec struct {
	// Data is 768 KiB, or less in the last part.
	Data []byte `json:"data"`
}

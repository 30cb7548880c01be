package v1alpha1

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AnnotationLiftedBy lifts a Freeze in the name that it holds, which the admission policy vouches for. The functions
// then record that, and delete the Freeze.
const AnnotationLiftedBy = "magosproject.io/lifted-by"

// Freeze stops the applies of its namespace, or of one Project there. In the product's own namespace, one without a
// Project stops them everywhere. Deleting it lifts it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=magos
// +kubebuilder:printcolumn:name="Project",type=string,JSONPath=`.spec.project`
// +kubebuilder:printcolumn:name="Until",type=string,JSONPath=`.spec.until`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.by`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.spec.reason`
type Freeze struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what is frozen, why, and until when.
	Spec FreezeSpec `json:"spec"`
}

// FreezeList is a list of Freezes.
//
// +kubebuilder:object:root=true
type FreezeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Freeze `json:"items"`
}

// FreezeSpec says what is frozen, why, and until when.
type FreezeSpec struct {
	// Project limits it to one Project.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	Project string `json:"project,omitempty"`
	// Reason is for people.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason"`
	// By is your own user name. The admission policy vouches for it.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	By string `json:"by,omitempty"`
	// Until is when it ends by itself.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
}

// WindowKind says what a window does.
type WindowKind string

// Kinds of window.
const (
	WindowAllow WindowKind = "Allow"
	WindowDeny  WindowKind = "Deny"
)

// Window is a recurring span in which applies are allowed or denied.
type Window struct {
	// Kind is Allow or Deny. With any Allow window, applies start only within one. Deny wins.
	// +kubebuilder:validation:Enum=Allow;Deny
	Kind WindowKind `json:"kind"`
	// Schedule is a cron expression for its start.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Schedule string `json:"schedule"`
	// Duration is how long it lasts by the zone's clocks, such as 90m, 8h30m or 2d.
	// +kubebuilder:validation:Pattern=`^([0-9]{1,3}d)?([0-9]{1,4}h)?([0-9]{1,5}m)?$`
	// +kubebuilder:validation:MinLength=2
	Duration string `json:"duration"`
	// Timezone is an IANA time zone. It defaults to UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Timezone string `json:"timezone,omitempty"`
}

// Frozen says what stops applies.
type Frozen struct {
	// Scope is the install, the namespace or a Project, in words.
	Scope string `json:"scope"`
	// Namespace is the Project's, when a Freeze names one.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Reason is the Freeze's, or describes the window.
	Reason string `json:"reason"`
	// By is who made the Freeze.
	// +optional
	By string `json:"by,omitempty"`
	// Window is true when a Project's windows do it.
	// +optional
	Window bool `json:"window,omitempty"`
	// Until is when it ends, if that is known.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
}

// Where tells Projects of one name apart.
func (f Frozen) Where() string {
	if f.Namespace == "" {
		return f.Scope
	}
	return f.Scope + " of namespace " + f.Namespace
}

// String says it in a sentence.
func (f Frozen) String() string {
	until, by := "further notice", cmp.Or(f.By, "someone unnamed")
	if f.Until != nil {
		until = f.Until.UTC().Format("2006-01-02 15:04:05 UTC")
	}
	if f.Window {
		return fmt.Sprintf("Applies in %s are frozen until %s, by its windows: %s.", f.Where(), until, f.Reason)
	}
	return fmt.Sprintf("Applies in %s are frozen until %s, by %s: %q.", f.Where(), until, by, f.Reason)
}

// FreezeCheck is what an apply's runner needs to look for a freeze once more.
type FreezeCheck struct {
	// SystemNamespace holds the Freezes of the whole install.
	SystemNamespace string `json:"systemNamespace"`
	// Projects are those whose rules bind the Workspace.
	// +optional
	Projects []ProjectWindows `json:"projects,omitempty"`
}

// ProjectWindows is a Project's name and a copy of its windows.
type ProjectWindows struct {
	// Name is the Project's.
	Name string `json:"name"`
	// Windows are its windows.
	// +optional
	Windows []Window `json:"windows,omitempty"`
}

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Notifier tells a chat channel or a webhook what happens to the Workspaces of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Delivered",type=date,JSONPath=`.status.lastDeliveryTime`
// +kubebuilder:printcolumn:name="Lost",type=integer,JSONPath=`.status.lost`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Notifier struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says where to send, and what.
	Spec NotifierSpec `json:"spec"`
	// Status says how sending goes.
	// +optional
	Status NotifierStatus `json:"status,omitzero"`
}

// NotifierList is a list of Notifiers.
//
// +kubebuilder:object:root=true
type NotifierList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Notifier `json:"items"`
}

// NotifierType is the kind of receiver.
//
// +kubebuilder:validation:Enum=slack;teams;webhook
type NotifierType string

// Types of Notifier.
const (
	NotifierSlack   NotifierType = "slack"
	NotifierTeams   NotifierType = "teams"
	NotifierWebhook NotifierType = "webhook"
)

// Topic is a filter's name for some events.
//
// +kubebuilder:validation:Enum=started;requested;frozen;overridden;awaiting-approval;approved;rejected;applied;unchanged;observed;discarded;failed;failed-again;recovered;drift;suspended;resumed;removed;deleted;following;still-following;unfollowed
type Topic string

// NotifierSpec says where to send, and what.
type NotifierSpec struct {
	// Type is slack, teams or webhook.
	Type NotifierType `json:"type"`
	// SecretRef names a Secret with url and, for a webhook, an optional signingKey.
	SecretRef NameRef `json:"secretRef"`
	// Events replace the default: awaiting-approval, applied, failed, recovered, drift, frozen, overridden, removed and
	// still-following.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Events []Topic `json:"events,omitempty"`
	// Projects limit it to their Workspaces.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	// +optional
	Projects []string `json:"projects,omitempty"`
	// Selector limits it to the Workspaces with these labels.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// NotifierStatus says how sending goes.
// +structType=atomic
type NotifierStatus struct {
	Summary `json:",inline"`

	// LastDeliveryTime is when the receiver last took an event.
	// +optional
	LastDeliveryTime *metav1.Time `json:"lastDeliveryTime,omitempty"`
	// LastError is why the latest attempt that failed did.
	// +optional
	LastError string `json:"lastError,omitempty"`
	// LastErrorTime is when that was.
	// +optional
	LastErrorTime *metav1.Time `json:"lastErrorTime,omitempty"`
	// Lost counts the events that were given up.
	// +optional
	Lost int64 `json:"lost,omitempty"`
	// Tested is the value of the test annotation that was last answered.
	// +optional
	Tested string `json:"tested,omitempty"`
	// Recent are hashes of what the latest chat messages were about. More of the same is held back and sent together.
	// +optional
	Recent []string `json:"recent,omitempty"`
	// Streak counts the chat messages in a row that only had more of the same.
	// +optional
	Streak int32 `json:"streak,omitempty"`
}

// AnnotationTest asks a Notifier for one test message for each new value.
const AnnotationTest = "magosproject.io/test"

// Reasons of a Notifier. It may also have an InvalidSpec.
const (
	ReasonNothingSent    = "NothingSent"
	ReasonDelivered      = "Delivered"
	ReasonDeliveryFailed = "DeliveryFailed"
)

// NeedsAttention reports a Notifier that is new or edited, that has a test to send, or whose Secret may be mended.
func (n *Notifier) NeedsAttention() bool {
	return n.Status.ObservedGeneration != n.Generation || n.WantsTest() || n.Status.Reason == ReasonInvalidSpec
}

// WantsTest reports a test that has yet to be sent.
func (n *Notifier) WantsTest() bool {
	asked := n.Annotations[AnnotationTest]
	return asked != "" && asked != n.Status.Tested
}

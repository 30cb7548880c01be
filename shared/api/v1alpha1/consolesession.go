package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConsoleSession is one sign-in to the console. Deleting it signs that browser out.
//
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="User",type=string,JSONPath=`.user`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ConsoleSession struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// User is who signed in.
	User string `json:"user"`
	// SealedToken is that person's token, encrypted with a key that only the browser has.
	SealedToken []byte `json:"sealedToken"`
}

// ConsoleSessionList is a list of ConsoleSessions.
//
// +kubebuilder:object:root=true
type ConsoleSessionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ConsoleSession `json:"items"`
}

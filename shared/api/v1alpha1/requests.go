package v1alpha1

// Requests are the values of one-shot annotations.
type Requests struct {
	// Reconcile is the value of reconcile-request.
	// +optional
	Reconcile string `json:"reconcile,omitempty"`
	// Unlock is the value of unlock.
	// +optional
	Unlock string `json:"unlock,omitempty"`
	// RestoreState is the value of restore-state.
	// +optional
	RestoreState string `json:"restoreState,omitempty"`
	// AcceptState is the value of accept-state.
	// +optional
	AcceptState string `json:"acceptState,omitempty"`
}

// ByAnnotation gives each request's field by the key of its annotation.
func (r *Requests) ByAnnotation() map[string]*string {
	return map[string]*string{
		AnnotationReconcileRequest: &r.Reconcile,
		AnnotationUnlock:           &r.Unlock,
		AnnotationRestoreState:     &r.RestoreState,
		AnnotationAcceptState:      &r.AcceptState,
	}
}

// Any reports whether there is a request.
func (r Requests) Any() bool { return r != Requests{} }

package v1alpha1

import (
	"knative.dev/pkg/apis"
	duckv1 "knative.dev/pkg/apis/duck/v1"
)

var readiness = apis.NewLivingConditionSet()

// Summary is the part of the status that every reconciled kind shares.
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.format) || (has(self.format) && self.format >= oldSelf.format)",message="a newer release wrote this status, and an earlier one would lose parts of it"
type Summary struct {
	duckv1.Status `json:",inline"`
	// Format numbers the layout of this status. It never falls, so an earlier release cannot write over it.
	// +optional
	Format int32 `json:"format,omitempty"`

	// Phase is the state in one word.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Reason says, in one word, why the object is in this phase.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message explains the reason and, where there is one, the remedy.
	// +optional
	Message string `json:"message,omitempty"`
}

// MarkReady reports a healthy phase.
func (s *Summary) MarkReady(phase Phase, reason, message string) {
	s.Format, s.Phase, s.Reason, s.Message = Format, phase, reason, message
	readiness.Manage(&s.Status).MarkTrueWithReason(apis.ConditionReady, reason, "%s", message)
}

// MarkWaiting reports a phase whose outcome is still open.
func (s *Summary) MarkWaiting(phase Phase, reason, message string) {
	s.Format, s.Phase, s.Reason, s.Message = Format, phase, reason, message
	readiness.Manage(&s.Status).MarkUnknown(apis.ConditionReady, reason, "%s", message)
}

// MarkFailed reports a fault.
func (s *Summary) MarkFailed(phase Phase, reason, message string) {
	s.Format, s.Phase, s.Reason, s.Message = Format, phase, reason, message
	readiness.Manage(&s.Status).MarkFalse(apis.ConditionReady, reason, "%s", message)
}

// IsReady reports whether the Ready condition is true.
func (s *Summary) IsReady() bool {
	return s.GetCondition(apis.ConditionReady).IsTrue()
}

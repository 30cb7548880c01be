package v1alpha1

// These read parts of a status that may be absent.

// GetInputs is zero when there is no run.
func (r *RunProgress) GetInputs() Inputs {
	if r == nil {
		return Inputs{}
	}
	return r.Inputs
}

// GetRequests is zero when there is no run.
func (r *RunProgress) GetRequests() Requests {
	if r == nil {
		return Requests{}
	}
	return r.Requests
}

// GetOperation is nil unless there is a run that carries one out.
func (r *RunProgress) GetOperation() *TakenOperation {
	if r == nil {
		return nil
	}
	return r.Operation
}

// GetInputs is zero before any run has succeeded.
func (s *Success) GetInputs() Inputs {
	if s == nil {
		return Inputs{}
	}
	return s.Inputs
}

// GetSummary is zero before the plan has been made.
func (s *RunStatus) GetSummary() PlanSummary {
	if s.Summary == nil {
		return PlanSummary{}
	}
	return *s.Summary
}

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

// Cost is the estimate to show, or nil.
func (s *RunStatus) Cost() *Cost {
	if len(s.Costs) == 0 {
		return nil
	}
	return s.Costs[0].DeepCopy()
}

// ApprovesByReview is false for a Project without pullRequests.
func (p *PullRequests) ApprovesByReview() bool { return p != nil && p.ApproveByReview }

// GetMaxRunners is zero for no cap.
func (p *Project) GetMaxRunners() int32 { return orZero(p).Spec.MaxRunners }

// GetNumber is zero before the first run.
func (r *RunProgress) GetNumber() int64 { return orZero(r).Number }

// GetWatch is nil until the run has said what it reads.
func (r *RunProgress) GetWatch() *Watch { return orZero(r).Watch }

// GetWatch is nil before the first success.
func (s *Success) GetWatch() *Watch { return orZero(s).Watch }

// GetPaths is empty when they are not known.
func (w *Watch) GetPaths() []string { return orZero(w).Paths }

// GetPreviews is empty until the comment has shown them.
func (s *Shown) GetPreviews() string { return orZero(s).Previews }

// GetFailures is zero without an outage.
func (o *Outage) GetFailures() int32 { return orZero(o).Failures }

// GetRunID is empty until a run has taken the merge up.
func (m *MergedRun) GetRunID() string { return orZero(m).RunID }

// GetRelease is empty until a review has released a run.
func (m *MergedRun) GetRelease() string { return orZero(m).Release }

// IsFinal is false before the merge.
func (m *MergedRun) IsFinal() bool { return m != nil && m.Final }

func orZero[T any](value *T) *T {
	if value == nil {
		return new(T)
	}
	return value
}

// Covers reports a commit that the success was made from, or that was found to leave its files alone.
func (s *Success) Covers(commit string) bool { return commit == s.Commit || commit == s.CheckedCommit }

// SameAs reports that both are known, and cover the same files with the same contents.
func (w *Watch) SameAs(other *Watch) bool {
	return w != nil && other != nil && w.Digest == other.Digest
}

package v1alpha1

// RunKind says what work a run does.
type RunKind string

// Kinds of run.
const (
	// RunReconcile brings the infrastructure in line with the module and its inputs.
	RunReconcile RunKind = "Reconcile"
	// RunDestroy removes everything that the last applied inputs made.
	RunDestroy RunKind = "Destroy"
	// RunOperation carries out an Operation.
	RunOperation RunKind = "Operation"
)

// kindOf reads both stored forms. Format 1 has only the flag, and its replicas drop the kind when they write.
func kindOf(kind RunKind, destroy bool) RunKind {
	switch {
	case kind != "":
		return kind
	case destroy:
		return RunDestroy
	default:
		return RunReconcile
	}
}

// Work is the run's kind, however it was stored.
func (s *RunSpec) Work() RunKind { return kindOf(s.Kind, s.Destroy) }

// SetWork stores the run's kind in both forms.
func (s *RunSpec) SetWork(kind RunKind) { s.Kind, s.Destroy = kind, kind == RunDestroy }

// Work is the run's kind, however it was stored, or empty when there is no run.
func (r *RunProgress) Work() RunKind {
	if r == nil {
		return ""
	}
	return kindOf(r.Kind, r.Destroy)
}

// SetWork stores the run's kind in both forms.
func (r *RunProgress) SetWork(kind RunKind) { r.Kind, r.Destroy = kind, kind == RunDestroy }

// OnlyObserves reports a run of a Workspace that changes nothing. A destroy has the spec of an earlier run.
func (s *RunSpec) OnlyObserves() bool {
	return s.WorkspaceSpec.Policy.Observes() && s.Work() != RunDestroy
}

// IsForPullRequest reports a run of code that nobody has reviewed.
func (s *RunSpec) IsForPullRequest() bool { return s.Preview != nil && s.Operation == nil }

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

// Work is the run's kind, or empty when there is no run.
func (r *RunProgress) Work() RunKind {
	if r == nil {
		return ""
	}
	return r.Kind
}

// OnlyObserves reports a run of a Workspace that changes nothing. A destroy has the spec of an earlier run.
func (s *RunSpec) OnlyObserves() bool {
	return s.WorkspaceSpec.Policy.Observes() && s.Kind != RunDestroy
}

// RunOwner is the kind of object that a Run belongs to, and that follows it to its end.
type RunOwner string

// Owners of Runs.
const (
	OwnerWorkspace RunOwner = "Workspace"
	OwnerPreview   RunOwner = "Preview"
	// OwnerOperation is for a read of the state. Any other Operation's run is its Workspace's.
	OwnerOperation RunOwner = "Operation"
)

// Owner follows from the order that the Run holds.
func (s *RunSpec) Owner() RunOwner {
	switch {
	case s.Operation.Type() == OperationRead:
		return OwnerOperation
	case s.Preview != nil:
		return OwnerPreview
	default:
		return OwnerWorkspace
	}
}

// IsForPullRequest reports a run of code that nobody has reviewed.
func (s *RunSpec) IsForPullRequest() bool { return s.Owner() == OwnerPreview }

package v1alpha1

import (
	"k8s.io/apimachinery/pkg/types"
)

// Probe is the first try of a drift check. It repeats the plan of the last success, has no Run, and can write nothing.
type Probe struct {
	// BasisRunID identifies the run that it repeats.
	BasisRunID string `json:"basisRunID"`
	// Finding says why the check went on as a real run.
	// +optional
	Finding string `json:"finding,omitempty"`
}

// Basis names the Run that a probe repeats.
type Basis struct {
	Name string    `json:"name"`
	UID  types.UID `json:"uid"`
	ID   string    `json:"id"`
}

// IsProbe reports a run that is, or has ended as, only a probe.
func (r *RunProgress) IsProbe() bool { return r != nil && r.Probe != nil && r.Probe.Finding == "" }

// IsProbing reports a probe that has not ended.
func (r *RunProgress) IsProbing() bool { return r.IsProbe() && r.Open() }

// IsOvertakenProbe reports a probe that made way for a run which somebody wanted.
func (r *RunProgress) IsOvertakenProbe() bool { return r.IsProbe() && r.Result() == ResultDiscarded }

// ShownRunID identifies the run whose plan and logs stand for the latest. A probe leaves none of its own.
func (s *WorkspaceStatus) ShownRunID() string {
	if s.Run.IsProbe() {
		return s.Run.Probe.BasisRunID
	}
	return s.CurrentRunID
}

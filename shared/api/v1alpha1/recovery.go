package v1alpha1

import "slices"

// Recovery holds what interrupted runs and doubtful states leave behind.
type Recovery struct {
	// Interrupted is set from a hard kill until a run succeeds.
	// +optional
	Interrupted *Interruption `json:"interrupted,omitempty"`
	// Lock is the state lock that stopped the latest run.
	// +optional
	Lock *StateLock `json:"lock,omitempty"`
	// Doubts keep plans from applying by themselves.
	// +optional
	Doubts []Doubt `json:"doubts,omitempty"`
	// PartialRunID is a run whose apply failed before any had succeeded. A destroy uses its inputs.
	// +optional
	PartialRunID string `json:"partialRunID,omitempty"`
	// Hold stops all runs until restore-state or accept-state names its run ID.
	// +optional
	Hold *Hold `json:"hold,omitempty"`

	EarlierRecovery `json:",inline"`
}

// Interruption is a runner that ended without a report.
type Interruption struct {
	// RunID identifies the run.
	RunID string `json:"runID"`
	// Host is the host name that the runner's locks carry. It is empty when that name is not the pod's alone.
	// +optional
	Host string `json:"host,omitempty"`
	// Ended is true when the kubelet confirmed that the pod had ended.
	// +optional
	Ended bool `json:"ended,omitempty"`

	EarlierInterruption `json:",inline"`
}

// StateLock is a lock as the engine reports it.
type StateLock struct {
	// ID is the value that the unlock annotation must have.
	ID string `json:"id"`
	// Who is user@host of the lock's holder.
	// +optional
	Who string `json:"who,omitempty"`
	// Created is when the lock was taken, as the engine prints it.
	// +optional
	Created string `json:"created,omitempty"`
}

// Hold stops runs until a person has decided about the state.
type Hold struct {
	// RunID identifies the run that raised the hold.
	RunID string `json:"runID"`
	// Rescued is the state that the run could not save to the backend.
	// +optional
	Rescued *Artifact `json:"rescued,omitempty"`
}

// Doubt is something known of a state that keeps plans from applying by themselves. It is kept in the state's record
// too, so it holds whichever Workspace comes to have that state.
type Doubt struct {
	// Reason is Interrupted, StateEdited, Restored, OwnerlessState, StateKept, StateLost, PossibleRename, OnlyObserved,
	// DriftRemoves or UndoesUnmerged.
	Reason string `json:"reason"`
	// RunID identifies the run that raised it.
	// +optional
	RunID string `json:"runID,omitempty"`
	// Workspace names another whose state may track the same resources.
	// +optional
	Workspace string `json:"workspace,omitempty"`
	// StateKey is the key that leads to that state.
	// +optional
	StateKey string `json:"stateKey,omitempty"`
	// Kept is true when the install has a copy of a state that would settle it.
	// +optional
	Kept bool `json:"kept,omitempty"`
	// PullRequest is the address of the pull request that was applied before its merge.
	// +optional
	PullRequest string `json:"pullRequest,omitempty"`
	// MergeCommit is set once that has been merged.
	// +optional
	MergeCommit string `json:"mergeCommit,omitempty"`
	// SettledBy is a hash of the files and inputs whose empty plan shows that the state tracks all that was built.
	// +optional
	SettledBy string `json:"settledBy,omitempty"`
}

// Doubt returns the first doubt with one of these reasons, or nil.
func (r *Recovery) Doubt(reasons ...string) *Doubt {
	for i := range r.Doubts {
		if slices.Contains(reasons, r.Doubts[i].Reason) {
			return &r.Doubts[i]
		}
	}
	return nil
}

// Raise adds a doubt, in place of any with the same reason.
func (r *Recovery) Raise(doubt Doubt) {
	if known := r.Doubt(doubt.Reason); known != nil {
		*known = doubt
	} else {
		r.Doubts = append(r.Doubts, doubt)
	}
}

// Inherit adds the doubts whose reasons are new.
func (r *Recovery) Inherit(doubts ...Doubt) {
	for _, doubt := range doubts {
		if r.Doubt(doubt.Reason) == nil {
			r.Doubts = append(r.Doubts, doubt)
		}
	}
}

// Settle removes the doubts with these reasons.
func (r *Recovery) Settle(reasons ...string) {
	r.Doubts = slices.DeleteFunc(r.Doubts, func(doubt Doubt) bool { return slices.Contains(reasons, doubt.Reason) })
	if len(r.Doubts) == 0 {
		r.Doubts = nil
	}
}

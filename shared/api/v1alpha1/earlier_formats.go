package v1alpha1

// Format is the number of the stored layout that this release writes.
const Format = 3

// The fields below are those of earlier formats. They stay in the schemas, because the API server would otherwise
// drop them before the migration could read them. Nothing else may use them.

// EarlierRecovery is what format 2 kept in Recovery.
type EarlierRecovery struct {
	// EditedBy has become a doubt.
	// +optional
	EditedBy string `json:"editedBy,omitempty"`
}

// EarlierInterruption is what formats 1 and 2 kept in Interruption.
type EarlierInterruption struct {
	// Applying has become a doubt.
	// +optional
	Applying bool `json:"applying,omitempty"`
}

// EarlierKind is how format 1 told what a run does.
type EarlierKind struct {
	// Destroy has become the kind.
	// +optional
	Destroy bool `json:"destroy,omitempty"`
}

// EarlierProgress is what formats 1 and 2 kept in RunProgress.
type EarlierProgress struct {
	EarlierKind `json:",inline"`
	// Abandoned has become a doubt.
	// +optional
	Abandoned *EarlierAbandonedState `json:"abandoned,omitempty"`
}

// EarlierAbandonedState is a state with resources that no Workspace owned.
type EarlierAbandonedState struct {
	// StateKey is the key that leads to it.
	StateKey string `json:"stateKey"`
	// Workspace is the name of the one that had it, unless it was in the place that is now empty.
	// +optional
	Workspace string `json:"workspace,omitempty"`
	// Kept is true when only an administrator can restore it.
	// +optional
	Kept bool `json:"kept,omitempty"`
}

// EarlierAnnotationRestored marked a Workspace that came from a backup, in format 2.
const EarlierAnnotationRestored = "magosproject.io/restored"

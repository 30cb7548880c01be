package v1alpha1

// SyncStatus says what a ClaimSource or a WorkspaceSet made of its repository.
// +structType=atomic
type SyncStatus struct {
	Summary `json:",inline"`

	// Commit is the newest commit that was rendered.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Workspaces counts those that rendered without error.
	// +optional
	Workspaces int32 `json:"workspaces,omitempty"`
	// Problems are the first 50 problems, errors first.
	// +optional
	Problems []FileProblem `json:"problems,omitempty"`
	// Unpruned names the first 50 Workspaces that are no longer wanted, and that are kept because it is not safe to
	// remove them.
	// +optional
	Unpruned []string `json:"unpruned,omitempty"`
	// Removed names the first 50 Workspaces that are no longer wanted, and that stay until a person destroys their
	// infrastructure or lets it go.
	// +optional
	Removed []string `json:"removed,omitempty"`
	// Inventory is a fingerprint of the Workspaces as they were left. While it and the commit hold, nothing is fetched.
	// +optional
	Inventory string `json:"inventory,omitempty"`
}

// FileProblem is a fault in a file, or the reason that a folder was skipped.
type FileProblem struct {
	// Severity is Error, which keeps something from being rendered, Warning or Skipped.
	Severity Severity `json:"severity"`
	// File is the file's path, from the repository's root.
	// +optional
	File string `json:"file,omitempty"`
	// Line counts from 1.
	// +optional
	Line int32 `json:"line,omitempty"`
	// Message gives the cause and the remedy.
	Message string `json:"message"`
}

// Severity is the weight of a FileProblem.
type Severity string

// Severities.
const (
	SeverityError   Severity = "Error"
	SeverityWarning Severity = "Warning"
	SeveritySkipped Severity = "Skipped"
)

// Reasons of a ClaimSource or a WorkspaceSet. It may also be Suspended, or have an InvalidSpec.
const (
	ReasonSynced          = "Synced"
	ReasonSyncing         = "Syncing"
	ReasonAwaitingRemoval = "AwaitingRemoval"
	ReasonFetchFailed     = "FetchFailed"
	ReasonInvalidClaims   = "InvalidClaims"
	ReasonNoClaims        = "NoClaims"
	ReasonInvalidFiles    = "InvalidFiles"
	ReasonNoRoots         = "NoRoots"
	ReasonNotAdopted      = "NotAdopted"
)

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LabelMonth holds a History's month, as YYYYMM in UTC.
const LabelMonth = "magosproject.io/month"

// MaxChanges is how many changed addresses a Record lists as text.
const MaxChanges = 50

// MaxPackedBytes bounds the others, which are compressed.
const MaxPackedBytes = 48 << 10

// History holds one month's Records of one Workspace's name, or a part of them. It outlives the Workspace, and only
// the functions write it.
//
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="Workspace",type=string,JSONPath=`.workspace`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type History struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Workspace is the Workspace's name. It is empty in the History of a namespace's Freezes.
	Workspace string `json:"workspace"`
	// Records come oldest first.
	Records []Record `json:"records"`
	// Full is true when the month goes on in another History.
	// +optional
	Full bool `json:"full,omitempty"`
}

// HistoryList is a list of Histories.
//
// +kubebuilder:object:root=true
type HistoryList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []History `json:"items"`
}

// Action is what a Record is of.
type Action string

// Actions. A one-shot request has the last part of its annotation's key, such as unlock.
const (
	ActionApply      Action = "apply"
	ActionDestroy    Action = "destroy"
	ActionApproval   Action = "approval"
	ActionRejection  Action = "rejection"
	ActionDenial     Action = "denial"
	ActionSuspension Action = "suspension"
	ActionResumption Action = "resumption"
	ActionDeletion   Action = "deletion"
	ActionOperation  Action = "operation"
	ActionOverride   Action = "override"
	ActionFreeze     Action = "freeze"
	ActionUnfreeze   Action = "unfreeze"
	// ActionRemoval is a root that has gone from git, and left infrastructure.
	ActionRemoval Action = "removal"
	// ActionConfirmation is a person's word that a rotation has reached what no run could check.
	ActionConfirmation Action = "confirmation"
	// ActionFollow and ActionUnfollow are the start and the end of a Workspace's time with a pull request.
	ActionFollow   Action = "follow"
	ActionUnfollow Action = "unfollow"
	// ActionLoss stands for the Records and events that did not fit in the outbox.
	ActionLoss Action = "loss"
)

// Record is one thing that happened to a Workspace or a Freeze. It holds no secret value.
type Record struct {
	// ID is that of the run or, without one, of the change to the object. With Action it is unique.
	ID string `json:"id"`
	// Time is when the status recorded it.
	Time metav1.Time `json:"time"`
	// Action is apply, destroy, approval, rejection, denial, suspension, resumption, deletion, operation,
	// override, freeze, unfreeze, removal, confirmation, follow, unfollow, loss or a request's name.
	// +optional
	Action Action `json:"action,omitempty"`
	// By is the person who acted, or who approved an apply. It is set only when the API server vouches for the name.
	// +optional
	By string `json:"by,omitempty"`
	// Approved is true for an apply that a person released, named or not.
	// +optional
	Approved bool `json:"approved,omitempty"`
	// PullRequest is the address of the pull request whose review did, or that the Workspace followed.
	// +optional
	PullRequest string `json:"pullRequest,omitempty"`
	// Operation says which Operation the run carried out.
	// +optional
	Operation string `json:"operation,omitempty"`
	// RequestedBy is who asked for it.
	// +optional
	RequestedBy string `json:"requestedBy,omitempty"`
	// Commit is the commit that was planned.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Subject is the first line of its message.
	// +optional
	Subject string `json:"subject,omitempty"`
	// Author is the name that the commit gives.
	// +optional
	Author string `json:"author,omitempty"`
	// PlanDigest identifies the saved plan.
	// +optional
	PlanDigest string `json:"planDigest,omitempty"`
	// Summary counts the plan's changes.
	// +optional
	Summary *PlanSummary `json:"summary,omitempty"`
	// Changes are the plan's first changes, each an action and an address. The destructive ones come first.
	// +optional
	Changes []string `json:"changes,omitempty"`
	// MoreChanges counts the rest.
	// +optional
	MoreChanges int32 `json:"moreChanges,omitempty"`
	// PackedChanges has the rest, a line each and gzipped, as far as they fit in 48 KiB.
	// +optional
	PackedChanges []byte `json:"packedChanges,omitempty"`
	// ChangesMade is true when the changes are not the plan's, but those that an unsuccessful apply made or began.
	// +optional
	ChangesMade bool `json:"changesMade,omitempty"`
	// Findings are the plan's gravest.
	// +optional
	Findings []Finding `json:"findings,omitempty"`
	// Cost is a check's estimate for the plan.
	// +optional
	Cost *Cost `json:"cost,omitempty"`
	// Result is how the run ended.
	// +optional
	Result Result `json:"result,omitempty"`
	// Message is the start of the status's message.
	// +optional
	Message string `json:"message,omitempty"`
}

// List gives the Record's changes.
func (r *Record) List() ChangeList {
	return ChangeList{First: r.Changes, More: r.MoreChanges, Packed: r.PackedChanges}
}

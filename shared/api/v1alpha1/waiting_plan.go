package v1alpha1

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AwaitingApproval describes the plan that waits.
type AwaitingApproval struct {
	// RunID is the value that the approved annotation must have.
	RunID string `json:"runID"`
	// Commit is the commit that was planned.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Summary counts the plan's changes.
	Summary PlanSummary `json:"summary"`
	// Since is when the plan began to wait.
	Since metav1.Time `json:"since"`
	// QuietUntil is set while nobody is told that the plan waits, since a merged pull request's review may release it.
	// +optional
	QuietUntil *metav1.Time `json:"quietUntil,omitempty"`
	// Caution says why the plan looks like an accident.
	// +optional
	Caution string `json:"caution,omitempty"`
	// BeyondReview is true when the plan waits for something that no review on a forge can pass.
	// +optional
	BeyondReview bool `json:"beyondReview,omitempty"`
	// Outdated is set when a run started now would plan something else.
	// +optional
	Outdated *Outdated `json:"outdated,omitempty"`
	// Needed is how many more named approvers the Project asks for. It is zero where any one approval will do.
	// +optional
	Needed int32 `json:"needed,omitempty"`
	// Excluded is who asked for the Operation, if that person's approval does not count.
	// +optional
	Excluded string `json:"excluded,omitempty"`
	// Taken is the approval annotations as they were last read, so that they can be cleared for the next approver.
	// +optional
	Taken string `json:"taken,omitempty"`
}

// Approval records the release of a plan.
type Approval struct {
	// Time is when the approval was seen.
	Time metav1.Time `json:"time"`
	// Approver is set only when the API server or the forge vouched for the name.
	// +optional
	Approver string `json:"approver,omitempty"`
	// PullRequest is the address of the pull request whose review released the plan.
	// +optional
	PullRequest string `json:"pullRequest,omitempty"`
}

// Outdated says what has changed since a waiting plan was made.
type Outdated struct {
	// Commit is the newer commit, if there is one.
	// +optional
	Commit *NewerCommit `json:"commit,omitempty"`
	// Inputs is true when a variable, a Secret or an output that the plan used has changed.
	// +optional
	Inputs bool `json:"inputs,omitempty"`
	// Defaults is true when a setting that the plan inherited has changed. The apply keeps the plan's.
	// +optional
	Defaults bool `json:"defaults,omitempty"`
}

// String says it in a sentence. It quotes what the commit's author wrote.
func (o *Outdated) String() string {
	var causes []string
	if commit := o.Commit; commit != nil && commit.Subject+commit.Author != "" {
		causes = append(causes,
			fmt.Sprintf("commit %.12s, %q by %q, is newer", commit.ID, commit.Subject, commit.Author))
	} else if commit != nil {
		causes = append(causes, fmt.Sprintf("commit %.12s is newer", commit.ID))
	}
	if o.Inputs {
		causes = append(causes, "its variables have changed")
	}
	if o.Defaults {
		causes = append(causes, "the defaults that it was made with have changed")
	}
	return "The plan is outdated: " + strings.Join(causes, ", and ") + "."
}

// NewerCommit is a commit that came after a plan was made.
type NewerCommit struct {
	// ID is the commit's full ID.
	ID string `json:"id"`
	// Subject is the first line of its message.
	// +optional
	Subject string `json:"subject,omitempty"`
	// Author is its author's name.
	// +optional
	Author string `json:"author,omitempty"`
	// Effect is Unrelated, Reverts or Changes. It is empty until git has been asked.
	// +optional
	Effect CommitEffect `json:"effect,omitempty"`
}

// CommitEffect is what a commit does to the files that a plan was made from.
type CommitEffect string

// Effects.
const (
	// CommitUnrelated leaves them as they were planned.
	CommitUnrelated CommitEffect = "Unrelated"
	// CommitReverts takes them back to those that were last applied.
	CommitReverts CommitEffect = "Reverts"
	// CommitChanges is any other commit, or one that could not be fetched.
	CommitChanges CommitEffect = "Changes"
)

// IsAnnounced reports a plan that waits, and is known to need a person.
func (a *AwaitingApproval) IsAnnounced() bool { return a != nil && a.QuietUntil == nil }

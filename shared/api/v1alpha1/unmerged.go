package v1alpha1

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Reasons of a Workspace that follows a pull request, or did.
const (
	// ReasonAwaitingPullRequest is that of a Workspace whose base has a commit that waits, or whose turn has not come.
	ReasonAwaitingPullRequest = "AwaitingPullRequest"
	// ReasonUnmergedFiles is that of a plan from a pull request's files, which have not been applied yet.
	ReasonUnmergedFiles = "UnmergedFiles"
	// ReasonUndoesUnmerged is that of a plan from other files than those of the pull request that was applied.
	ReasonUndoesUnmerged = "UndoesUnmerged"
)

// AnnotationUnmerged holds, on a Run, the address of the pull request that its Workspace followed as it started.
const AnnotationUnmerged = "magosproject.io/unmerged"

// Following says that a Workspace runs a pull request's files in place of its base's.
type Following struct {
	// URL is the pull request's page.
	URL string `json:"url"`
	// RepoURL is its repository's address, without a password.
	RepoURL string `json:"repoURL"`
	// Number is its number.
	Number int64 `json:"number"`
	// Base is the branch that it is to be merged into.
	Base string `json:"base"`
	// Since is when the Workspace began to follow it.
	Since metav1.Time `json:"since"`
	// By is who first commented "magos apply".
	// +optional
	By string `json:"by,omitempty"`
	// Asked is what the latest "magos apply" asks for, until that has ended.
	// +optional
	Asked *Unmerged `json:"asked,omitempty"`
	// Waits is true while other Workspaces must apply that first.
	// +optional
	Waits bool `json:"waits,omitempty"`
	// Applied is the latest whose apply has begun, or whose plan was empty.
	// +optional
	Applied *Unmerged `json:"applied,omitempty"`
	// Reminded is true once notifiers have been told that it has lasted long.
	// +optional
	Reminded bool `json:"reminded,omitempty"`
}

// String says it in a sentence.
func (f *Following) String() string {
	if f == nil {
		return ""
	}
	return fmt.Sprintf("It follows pull request %d (%s) until that is merged, closed or unlocked.", f.Number, f.URL)
}

// GetURL is empty for a Workspace that follows its base.
func (f *Following) GetURL() string { return orZero(f).URL }

// HasAppliedNothing is false for a Workspace that follows its base.
func (f *Following) HasAppliedNothing() bool { return f != nil && f.Applied == nil }

// Unmerged is what a run plans while its Workspace follows a pull request.
type Unmerged struct {
	// URL is the pull request's page.
	URL string `json:"url"`
	// Commit is its head. Without files, it is the commit of the base that was last applied.
	Commit string `json:"commit"`
	// Command is the ID of the comment that asked for the apply.
	// +optional
	Command int64 `json:"command,omitempty"`
	// Files are the head merged onto its base. They are kept in the cluster, since the branch may be rewritten.
	// +optional
	Files *Artifact `json:"files,omitempty"`
	// BaseCommit is that base.
	// +optional
	BaseCommit string `json:"baseCommit,omitempty"`
	// BaseWatch is what the Workspace reads, as it is in that base. Later pushes are compared with it.
	// +optional
	BaseWatch *Watch `json:"baseWatch,omitempty"`
}

// GetCommand tells one set of files from another. It is zero for those of the base.
func (u *Unmerged) GetCommand() int64 { return orZero(u).Command }

// GetFiles is nil for those of the base.
func (u *Unmerged) GetFiles() *Artifact { return orZero(u).Files }

// GetUnmerged is nil unless the run was made while the Workspace followed a pull request.
func (r *RunProgress) GetUnmerged() *Unmerged { return orZero(r).Unmerged }

// GetUnmerged is nil unless the success was that of a pull request's files.
func (s *Success) GetUnmerged() *Unmerged { return orZero(s).Unmerged }

// BaseWatch is what a commit of the followed branch is compared with, to tell whether it concerns the Workspace.
func (s *Success) BaseWatch() *Watch {
	if s.Unmerged != nil {
		return s.Unmerged.BaseWatch
	}
	return s.Watch
}

// GivenFiles are those that the pod gets in place of a fetch, or nil.
func (s *RunSpec) GivenFiles() *Artifact {
	if s.Preview != nil {
		return s.Preview.Source
	}
	return s.Files
}

// AppliesBeforeMerge is false for a Project without pullRequests.
func (p *PullRequests) AppliesBeforeMerge() bool { return p != nil && p.ApplyBeforeMerge }

// UsesReviews reports that a review may release a plan, before the merge or after it.
func (p *PullRequests) UsesReviews() bool { return p.ApprovesByReview() || p.AppliesBeforeMerge() }

// Command is a writer's "magos apply" or "magos unlock" that has been read, and is yet to be answered.
type Command struct {
	// ID is the comment's.
	ID int64 `json:"id"`
	// Verb is apply or unlock.
	Verb string `json:"verb"`
	// Workspaces are those that it names.
	// +optional
	Workspaces []string `json:"workspaces,omitempty"`
	// By is its author.
	By string `json:"by"`
	// Head is the commit that it was given for.
	Head string `json:"head"`
}

// Reply is a comment that answers a command.
type Reply struct {
	// Number counts the pull request's replies.
	Number int32 `json:"number"`
	// Key tells it from all others, so that it is written once.
	Key string `json:"key"`
	// To is the author of the command.
	To string `json:"to"`
	// Text is the product's own, in Markdown.
	Text string `json:"text"`
	// Details may quote users' text.
	// +optional
	Details []string `json:"details,omitempty"`
}

// Conversation is what has come of a pull request's commands.
type Conversation struct {
	// Commands come oldest first.
	// +optional
	Commands []Command `json:"commands,omitempty"`
	// Replies are those that the forge may not have yet.
	// +optional
	Replies []Reply `json:"replies,omitempty"`
	// Count is the number of the latest reply.
	// +optional
	Count int32 `json:"count,omitempty"`
	// Strangers are the people without write access who have had their one reply.
	// +optional
	Strangers []string `json:"strangers,omitempty"`
	// AtlantisHinted is true once a command for Atlantis has had its hint.
	// +optional
	AtlantisHinted bool `json:"atlantisHinted,omitempty"`
	// HasApplied is true once a "magos apply" has been accepted.
	// +optional
	HasApplied bool `json:"hasApplied,omitempty"`
	// Replans has, for each Workspace, the ID of the latest "magos plan" that named it for this head.
	// +optional
	Replans map[string]int64 `json:"replans,omitempty"`
}

// EarlyApply is a "magos apply" that was accepted.
type EarlyApply struct {
	Command `json:",inline"`
	// Reviewers are those whose approval stood then.
	Reviewers []string `json:"reviewers"`
	// Steps come in the order in which they apply.
	Steps []ApplyStep `json:"steps"`
	// Answered is a hash of the outcome that the latest reply gave.
	// +optional
	Answered string `json:"answered,omitempty"`
}

// ApplyStep is one Workspace's part in an EarlyApply.
type ApplyStep struct {
	// Workspace is its name.
	Workspace string `json:"workspace"`
	// After names those that must apply first.
	// +optional
	After []string `json:"after,omitempty"`
	// Identity is that of the preview that was shown. It is absent when there was no plan yet.
	// +optional
	Identity *PlanIdentity `json:"identity,omitempty"`
	// UsedInputs is that preview's.
	// +optional
	UsedInputs string `json:"usedInputs,omitempty"`
	// RunID identifies its latest run.
	// +optional
	RunID string `json:"runID,omitempty"`
	// Result is set once it has ended. It is Discarded for one that was given up.
	// +optional
	Result Result `json:"result,omitempty"`
	// Held is true while it waits for something other than its own Jobs and its turn.
	// +optional
	Held bool `json:"held,omitempty"`
	// Notes say what holds it, or how it ended.
	// +optional
	Notes []string `json:"notes,omitempty"`
}

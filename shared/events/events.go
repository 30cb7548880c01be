// Package events defines the CloudEvents that the product sends, for programs that subscribe to them.
package events

import api "github.com/magos-serverless/magos/shared/api/v1alpha1"

// Types of the events whose data is a Run.
const (
	TypeRunStarted          = "io.magosproject.run.started"
	TypeRunAwaitingApproval = "io.magosproject.run.awaiting-approval"
	TypeRunApplied          = "io.magosproject.run.applied"
	TypeRunFailed           = "io.magosproject.run.failed"
	TypeRunRequested        = "io.magosproject.run.requested"
	TypeRunApproved         = "io.magosproject.run.approved"
	TypeRunFrozen           = "io.magosproject.run.frozen"
	TypeRunOverridden       = "io.magosproject.run.overridden"
	TypeRunRejected         = "io.magosproject.run.rejected"
	TypeRunUnchanged        = "io.magosproject.run.unchanged"
	TypeRunObserved         = "io.magosproject.run.observed"
	TypeRunDiscarded        = "io.magosproject.run.discarded"
	TypeFailed              = "io.magosproject.workspace.failed"
	TypeSuspended           = "io.magosproject.workspace.suspended"
	TypeResumed             = "io.magosproject.workspace.resumed"
	TypeSecretConfirmed     = "io.magosproject.workspace.secret-confirmed"
	TypeRemoved             = "io.magosproject.workspace.removed"
	TypeFollowing           = "io.magosproject.workspace.following"
	TypeStillFollowing      = "io.magosproject.workspace.still-following"
	TypeUnfollowed          = "io.magosproject.workspace.unfollowed"
	TypeDeleted             = "io.magosproject.workspace.deleted"
	TypeTest                = "io.magosproject.notifier.test"
	TypeDriftFound          = "io.magosproject.drift.found"
)

// Closing gives each result the type of the event that closes its run.
var Closing = map[api.Result]string{
	api.ResultApplied: TypeRunApplied, api.ResultNoChanges: TypeRunUnchanged, api.ResultObserved: TypeRunObserved,
	api.ResultFailed: TypeRunFailed, api.ResultDenied: TypeRunFailed, api.ResultRejected: TypeRunRejected,
	api.ResultDiscarded: TypeRunDiscarded,
}

// TypeDue is the type of the event whose data is a Due.
const TypeDue = "io.magosproject.notify.due"

// Due is a hint that the notify function has work. Objects are written as namespace/name.
type Due struct {
	Workspaces []string `json:"workspaces,omitempty"`
	Notifiers  []string `json:"notifiers,omitempty"`
	// Receiver names a queue.
	Receiver string `json:"receiver,omitempty"`
}

// TypePush is the type of the event whose data is a Push.
const TypePush = "io.magosproject.git.push"

// The gitpush function hands a Push on under these types, where a repository has ClaimSources or WorkspaceSets, and
// where it has pull requests.
const (
	TypeSourcePushed = "io.magosproject.git.source-pushed"
	TypeBasePushed   = "io.magosproject.git.base-pushed"
)

// TypePullRequest is the type of the event whose data is a PullRequest.
const TypePullRequest = "io.magosproject.git.pull-request"

// PullRequest is a hint that something has happened to a pull request. The forge's API is asked what.
type PullRequest struct {
	// Namespace is the namespace whose hook received it. The product's own stands for all.
	Namespace string `json:"namespace"`
	// URLs are the repository's addresses.
	URLs   []string `json:"urls"`
	Number int64    `json:"number"`
}

// TypeProbeStarted is a hint, without data, that the schedule function has a probe to follow.
const TypeProbeStarted = "io.magosproject.probe.started"

// TypePreviewsDue is the type of the event whose data is a PreviewsDue.
const TypePreviewsDue = "io.magosproject.previews.due"

// PreviewsDue is a hint that the pullrequest function has work.
type PreviewsDue struct {
	Namespace string `json:"namespace"`
	// PullRequest names one. Without it, the forges are asked for all of the namespace's.
	PullRequest string `json:"pullRequest,omitempty"`
}

// Run describes a run at the moment of the event. It holds no secret value.
type Run struct {
	Namespace string           `json:"namespace"`
	Workspace string           `json:"workspace"`
	Project   string           `json:"project"`
	RunID     string           `json:"runID"`
	Trigger   api.Trigger      `json:"trigger"`
	Commit    string           `json:"commit,omitempty"`
	Phase     api.Phase        `json:"phase"`
	Reason    string           `json:"reason"`
	Message   string           `json:"message"`
	Summary   *api.PlanSummary `json:"summary,omitempty"`
	// Drift names the first resources that were changed outside the engine.
	Drift []string `json:"drift,omitempty"`
	// Changes are the first that a drift check found, each an action and an address.
	Changes []string `json:"changes,omitempty"`

	// Partial says what a failed apply had changed.
	Partial string `json:"partial,omitempty"`

	Action api.Action `json:"action,omitempty"`
	Result api.Result `json:"result,omitempty"`
	// By is who acted or approved, when the API server vouches for the name.
	By          string `json:"by,omitempty"`
	Approved    bool   `json:"approved,omitempty"`
	PullRequest string `json:"pullRequest,omitempty"`
	Operation   string `json:"operation,omitempty"`
	RequestedBy string `json:"requestedBy,omitempty"`
	Subject     string `json:"subject,omitempty"`
	Author      string `json:"author,omitempty"`
	PlanDigest  string `json:"planDigest,omitempty"`
	Repeat      bool   `json:"repeat,omitempty"`
	Recovered   bool   `json:"recovered,omitempty"`
	// Link leads to the run in the console.
	Link string `json:"link,omitempty"`
}

// Push is a hint that a repository's refs have moved. Git is asked where to.
type Push struct {
	// Namespace is the namespace whose hook received the push. The product's own stands for all.
	Namespace string `json:"namespace"`
	// Forge names the sender, such as github.
	Forge string `json:"forge"`
	// Delivery is the forge's ID of the request.
	Delivery string `json:"delivery,omitempty"`
	// URLs are the repository's addresses.
	URLs []string `json:"urls"`
	// Refs are the full names of the refs that moved. With none, any may have.
	Refs []string `json:"refs,omitempty"`
	// Commit is where the forge says that the only ref went. It serves to recognise a repeat, and is never run.
	Commit string `json:"commit,omitempty"`
}

// Package events defines the CloudEvents that the product sends, for programs that subscribe to them.
package events

import api "github.com/magos-serverless/magos/shared/api/v1alpha1"

// Types of the events whose data is a Run.
const (
	TypeRunStarted          = "io.magosproject.run.started"
	TypeRunAwaitingApproval = "io.magosproject.run.awaiting-approval"
	TypeRunApplied          = "io.magosproject.run.applied"
	TypeRunFailed           = "io.magosproject.run.failed"
	TypeDriftFound          = "io.magosproject.drift.found"
)

// TypePush is the type of the event whose data is a Push.
const TypePush = "io.magosproject.git.push"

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
}

// Push is a hint that a repository's refs have moved. It names no commit, because git is asked for that.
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
}

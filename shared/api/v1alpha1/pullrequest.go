package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// LabelPullRequest names the PullRequest or LocalPlan of a Preview, and of its Runs and Jobs.
	LabelPullRequest = "magosproject.io/pull-request"
	// LabelPreviewed is "true" on a Workspace whose Project has pullRequests.
	LabelPreviewed = "magosproject.io/previewed"
	// AnnotationPullRequest holds, on a Run, the address of the pull request that it previews or follows.
	AnnotationPullRequest = "magosproject.io/pull-request"
	// EventForgeUnusable is the reason of an Event on a Project whose pull requests cannot be listed.
	EventForgeUnusable = "ForgeUnusable"
	// PreviewServiceAccount is the account of the previews whose Project names none. Give it no identity.
	PreviewServiceAccount = "magos-preview"
	// CredentialsWorkspace is the one value of PullRequests.Credentials.
	CredentialsWorkspace = "Workspace"
	// ReasonAwaitingReview is that of a Workspace whose plan brings in a commit that no review has released.
	ReasonAwaitingReview = "AwaitingReview"
)

// Reasons of a PullRequest.
const (
	ReasonPreviewing      = "Previewing"
	ReasonPreviewed       = "Previewed"
	ReasonNothingAffected = "NothingAffected"
	ReasonPreviewFailed   = "PreviewFailed"
	ReasonAwaitingCommand = "AwaitingCommand"
	ReasonMergeConflict   = "MergeConflict"
	ReasonMerged          = "Merged"
	ReasonClosed          = "Closed"
)

// PullRequests turns previews on for a Project's Workspaces.
type PullRequests struct {
	// ApproveByReview has the plan of each new commit wait, whatever autoApply says. A review on the forge releases
	// it, if it is the plan that was previewed, and so does an approval.
	// +optional
	ApproveByReview bool `json:"approveByReview,omitempty"`
	// ApplyBeforeMerge turns on the comment "magos apply", and has commands in comments answered. A Workspace that
	// applies a pull request follows it until it is merged, closed or unlocked.
	// +optional
	ApplyBeforeMerge bool `json:"applyBeforeMerge,omitempty"`
	// Credentials, set to Workspace, gives previews the Workspace's own account, Secrets and pod settings. Without
	// it they get only what is named here.
	// +kubebuilder:validation:Enum=Workspace
	// +optional
	Credentials string `json:"credentials,omitempty"`
	// ServiceAccountName is the account of the previews' pods, which run code that nobody has reviewed.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Secrets says what a preview gets for each Secret that its Workspace uses.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	Secrets []SecretReplacement `json:"secrets,omitempty"`
	// Pod stands in for those settings of a Workspace's pods that can give an identity.
	// +optional
	Pod *PreviewPod `json:"pod,omitempty"`
}

// PreviewPod is what the previews' pods get of the settings that can give an identity.
type PreviewPod struct {
	// Labels are added to the pod.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are added to the pod.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// NodeSelector limits the nodes that the pod may run on.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Tolerations let the pod run on tainted nodes.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Volumes names those of a Workspace's volumes from outside the pod, such as CSI ones, that a preview keeps.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Volumes []string `json:"volumes,omitempty"`
}

// SecretReplacement gives a preview one Secret wherever its Workspace uses another.
type SecretReplacement struct {
	NameRef `json:",inline"`

	// ReplaceWith names a Secret with the same keys. It may be the same one, which previews can then read.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	ReplaceWith string `json:"replaceWith"`
}

// PullRequest follows one pull request for the Workspaces of its namespace, and owns their Previews. Only the
// functions write it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=magos
// +kubebuilder:selectablefield:JSONPath=`.status.head`
// +kubebuilder:printcolumn:name="Number",type=integer,JSONPath=`.spec.number`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PullRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec names the pull request.
	Spec PullRequestSpec `json:"spec"`
	// Status says what the forge has said of it, and what the forge has been told.
	// +optional
	Status PullRequestStatus `json:"status,omitzero"`
}

// PullRequestList is a list of PullRequests.
//
// +kubebuilder:object:root=true
type PullRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PullRequest `json:"items"`
}

// PullRequestSpec names a pull request.
type PullRequestSpec struct {
	// RepoURL is the repository's address, without a password.
	RepoURL string `json:"repoURL"`
	// Number is the pull request's.
	Number int64 `json:"number"`
}

// PullRequestStatus says what the forge has said of a pull request, and what the forge has been told.
// +structType=atomic
type PullRequestStatus struct {
	Summary   `json:",inline"`
	ForgeView `json:",inline"`

	// BaseCommit is the commit of the base branch that previews are merged onto.
	// +optional
	BaseCommit string `json:"baseCommit,omitempty"`
	// BaseIsDefault is true when the repository's HEAD names the base.
	// +optional
	BaseIsDefault bool `json:"baseIsDefault,omitempty"`
	// Absorbed is when the base was first seen to hold its changes, though the forge called it open.
	// +optional
	Absorbed *metav1.Time `json:"absorbed,omitempty"`
	// QueueCommit is the commit that a merge queue has made for it.
	// +optional
	QueueCommit string `json:"queueCommit,omitempty"`
	// Pipeline is the ID of the pipeline that GitLab shows for it.
	// +optional
	Pipeline int64 `json:"pipeline,omitempty"`
	// Verdict is what its own previews make of the head: pending, success, failure or, when it has no say, cancelled.
	// A commit's status is the worst verdict of the pull requests that have it.
	// +optional
	Verdict CheckState `json:"verdict,omitempty"`
	// LastComment is the ID of the newest comment that has been read.
	// +optional
	LastComment int64 `json:"lastComment,omitempty"`
	// Command is the ID of the latest "magos plan" that a writer gave for this head.
	// +optional
	Command int64 `json:"command,omitempty"`
	// CommandFault says why the latest "magos plan" was not followed.
	// +optional
	CommandFault string `json:"commandFault,omitempty"`
	// Conversation is what has come of its commands, where a Project has applyBeforeMerge.
	// +optional
	Conversation Conversation `json:"conversation,omitzero"`
	// Apply is the latest "magos apply" that was accepted.
	// +optional
	Apply *EarlyApply `json:"apply,omitempty"`
	// Followers are the Workspaces that follow it or, once it is closed, did.
	// +optional
	Followers []string `json:"followers,omitempty"`
	// Survey says what the merge would affect.
	// +optional
	Survey Survey `json:"survey,omitzero"`
	// Told is what the comment and the commit status say.
	// +optional
	Told Told `json:"told,omitzero"`
	// Shown is set once the comment has shown every preview of this head. Only later reviews count.
	// +optional
	Shown *Shown `json:"shown,omitempty"`
	// Merge is set once it has been merged.
	// +optional
	Merge *Merge `json:"merge,omitempty"`
	// Outage is set while the forge or git does not answer as it should.
	// +optional
	Outage *Outage `json:"outage,omitempty"`
	// AtRest is true when only news from outside can bring more work.
	// +optional
	AtRest bool `json:"atRest,omitempty"`
}

// ForgeView is a pull request as the forge's API describes it.
type ForgeView struct {
	// URL is its page.
	// +optional
	URL string `json:"url,omitempty"`
	// Title is its author's text.
	// +optional
	Title string `json:"title,omitempty"`
	// Author is a user name on the forge.
	// +optional
	Author string `json:"author,omitempty"`
	// Base is the branch that it is to be merged into.
	// +optional
	Base string `json:"base,omitempty"`
	// Head is its newest commit.
	// +optional
	Head string `json:"head,omitempty"`
	// Fork is true when it comes from another repository.
	// +optional
	Fork bool `json:"fork,omitempty"`
	// Closed is true once it is merged or given up.
	// +optional
	Closed bool `json:"closed,omitempty"`
	// Updated changes whenever the forge says that it has.
	// +optional
	Updated string `json:"updated,omitempty"`
}

// Survey says what a merge would affect. The Previews list the Workspaces.
type Survey struct {
	// Key covers all that it was made from.
	// +optional
	Key string `json:"key,omitempty"`
	// Reason is set when nothing could be previewed, or some files have errors.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Problems explain the reason.
	// +optional
	Problems []string `json:"problems,omitempty"`
}

// CheckState is the state of a commit status.
type CheckState string

// Check states. Cancelled is for a commit whose previews were given up.
const (
	CheckPending   CheckState = "pending"
	CheckSuccess   CheckState = "success"
	CheckFailure   CheckState = "failure"
	CheckCancelled CheckState = "cancelled"
)

// CheckSubject is what a commit status speaks of. It ends the status's name.
type CheckSubject string

// Check subjects.
const (
	OfPreviews CheckSubject = ""
	OfApplies  CheckSubject = "apply"
)

// Check is a commit status that has been sent, or may have been.
type Check struct {
	// Commit is the commit that has it.
	Commit string `json:"commit"`
	// Subject is apply for the status of the applies, and empty for that of the previews.
	// +optional
	Subject CheckSubject `json:"subject,omitempty"`
	// Pipeline is the one that GitLab showed then. Another needs the status again.
	// +optional
	Pipeline int64 `json:"pipeline,omitempty"`
	// State is empty while it is being sent.
	// +optional
	State CheckState `json:"state,omitempty"`
	// Description is its text.
	// +optional
	Description string `json:"description,omitempty"`
}

// Told is what the forge has been told.
type Told struct {
	// Comment is the comment's ID.
	// +optional
	Comment int64 `json:"comment,omitempty"`
	// Report is a hash of what the comment was made from. It is empty when that is not known.
	// +optional
	Report string `json:"report,omitempty"`
	// Body is a hash of the comment as the forge stored it.
	// +optional
	Body string `json:"body,omitempty"`
	// Checks are the statuses of the head, of the merge queue's commit and of the merge commit.
	// +optional
	Checks []Check `json:"checks,omitempty"`
	// Refusal says why the forge did not take the status of the applies.
	// +optional
	Refusal string `json:"refusal,omitempty"`
	// News counts the further comments. An odd one tells of a failure, and the next that it is mended.
	// +optional
	News int32 `json:"news,omitempty"`
	// Replied is the number of the latest reply that has been written.
	// +optional
	Replied int32 `json:"replied,omitempty"`
	// Interim counts the edits in a row that showed work in progress.
	// +optional
	Interim int32 `json:"interim,omitempty"`
	// QuietUntil holds the next such edit back.
	// +optional
	QuietUntil *metav1.Time `json:"quietUntil,omitempty"`
	// Writer is set while one replica writes to the forge.
	// +optional
	Writer *Writer `json:"writer,omitempty"`
}

// Writer is a replica's turn to write to the forge.
type Writer struct {
	// Version is the resourceVersion on which it took the turn.
	Version string `json:"version"`
	// Until is when the turn ends.
	Until metav1.Time `json:"until"`
}

// Shown is the moment from which reviews count.
type Shown struct {
	// Previews is a hash of the head and of what each preview found.
	Previews string `json:"previews"`
	// Substance is Previews without the variables that no module declares. Reviews count for as long as it lasts.
	// +optional
	Substance string `json:"substance,omitempty"`
	// Plans has a hash of each plan with changes, where a Project has applyBeforeMerge. Reviews also count for as long
	// as no other plan is shown, so that one Workspace's apply leaves them standing for the next.
	// +optional
	Plans []string `json:"plans,omitempty"`
	// Time is the comment's, by the forge's clock.
	Time metav1.MicroTime `json:"time"`
	// Earlier names those who had approved by then, within the same tick of that clock.
	// +optional
	Earlier []string `json:"earlier,omitempty"`
}

// Merge describes the merge of a pull request.
type Merge struct {
	// Commit is the commit that it made on the base.
	// +optional
	Commit string `json:"commit,omitempty"`
	// Time is the forge's.
	Time metav1.Time `json:"time"`
	// Reviewers are those whose approval can release a plan.
	// +optional
	Reviewers []string `json:"reviewers,omitempty"`
	// Unreviewed says why there are none.
	// +optional
	Unreviewed string `json:"unreviewed,omitempty"`
	// QuietSince is set while no run is at work for it, and some Workspace has had none.
	// +optional
	QuietSince *metav1.Time `json:"quietSince,omitempty"`
}

// Outage is a run of failures to reach the forge or git.
type Outage struct {
	// Message is the latest failure.
	Message string `json:"message"`
	// Failures counts them.
	Failures int32 `json:"failures"`
	// RetryTime is the earliest time for the next call.
	RetryTime metav1.Time `json:"retryTime"`
}

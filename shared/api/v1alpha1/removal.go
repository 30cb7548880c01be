package v1alpha1

// Annotations of a Workspace whose root has been removed from git.
const (
	// AnnotationClaimRemoved holds the commit in which a ClaimSource or a WorkspaceSet first missed the claim or the
	// root. It goes when that comes back.
	AnnotationClaimRemoved = ClaimPrefix + "removed"
	// AnnotationRemoval is RemovalDestroy or RemovalForget. It is set just before the Workspace is deleted.
	AnnotationRemoval = "magosproject.io/removal"
	// AnnotationAppliedCommit is the last applied commit, for a Workspace that has lost its status and its Runs.
	AnnotationAppliedCommit = "magosproject.io/applied-commit"
)

// What a person may decide about a removed root.
const (
	RemovalDestroy = "destroy"
	RemovalForget  = "forget"
)

const (
	// ReasonRemoved is that of a Workspace whose root is gone from git, and whose infrastructure stands.
	ReasonRemoved = "Removed"
	// ReasonLeftStanding is that of a Preview whose merge would lead to that.
	ReasonLeftStanding = "LeftStanding"
)

// MaxListedResources is how many addresses the preview of a removal lists.
const MaxListedResources = 50

// Removal says that a Workspace's root is gone from git.
type Removal struct {
	// Commit is the first that was seen to lack it.
	Commit string `json:"commit"`
}

// IsRendered reports a Workspace that a WorkspaceSet or a ClaimSource has made.
func (w *Workspace) IsRendered() bool {
	return w.Labels[LabelWorkspaceSet] != "" || w.Labels[LabelClaimSource] != ""
}

// IsRemoved reports a Workspace whose root is gone from git. Only its source can say so of a rendered one, whose
// folder may have moved.
func (w *Workspace) IsRemoved() bool {
	if w.IsRendered() {
		return w.Annotations[AnnotationClaimRemoved] != ""
	}
	return w.Status.Removed != nil
}

// Removes reports a cause after which the Workspace runs no more, and nothing is destroyed.
func (c PreviewCause) Removes() bool { return c == CauseRemoved || c == CauseLeft }

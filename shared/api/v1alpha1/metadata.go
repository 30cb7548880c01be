package v1alpha1

// Finalizer holds a Workspace or Project until its deletion has been handled.
const Finalizer = "magosproject.io/finalizer"

// Annotations that people set on a Workspace.
const (
	// AnnotationApproved releases the waiting plan whose run ID it holds.
	AnnotationApproved = "magosproject.io/approved"
	// AnnotationApprovedBy is "<run ID>/<user name>". The admission policy vouches for it.
	AnnotationApprovedBy = "magosproject.io/approved-by"
	// AnnotationRejected ends the run whose ID it holds, unless its apply has begun.
	AnnotationRejected = "magosproject.io/rejected"
	// AnnotationOverrideFreeze lets the run whose ID it holds apply through freezes. It counts only with a name.
	AnnotationOverrideFreeze = "magosproject.io/override-freeze"
	// AnnotationReconcileRequest asks for one fresh run.
	AnnotationReconcileRequest = "magosproject.io/reconcile-request"
	// AnnotationReconcileInterval is the time between drift checks.
	AnnotationReconcileInterval = "magosproject.io/reconcile-interval"
	// AnnotationGitPollInterval opts a Workspace in to polling its ref.
	AnnotationGitPollInterval = "magosproject.io/git-poll-interval"
	// AnnotationLogLevel sets TF_LOG on the runner pods.
	AnnotationLogLevel = "magosproject.io/tf-log-level"
	// AnnotationUnlock asks for the state lock with this ID to be released.
	AnnotationUnlock = "magosproject.io/unlock"
	// AnnotationRestoreState pushes the state rescued by this run ID to the backend.
	AnnotationRestoreState = "magosproject.io/restore-state"
	// AnnotationAcceptState lifts the hold raised by this run ID and takes the backend's state as it is.
	AnnotationAcceptState = "magosproject.io/accept-state"
)

// SignedBy is the annotation that names who set another, as "<that one's value>/<user name>". An admission policy
// vouches for it.
func SignedBy(annotation string) string { return annotation + "-by" }

// AnnotationSuspend is never set. Its SignedBy names who set spec.suspend, with true or false for the value.
const AnnotationSuspend = "magosproject.io/suspend"

// Annotations that the functions set on a Workspace.
const (
	// AnnotationExecutionAllowed is "true" while the Project or Rollout lets the Workspace run.
	AnnotationExecutionAllowed = "magosproject.io/execution-allowed"
	// AnnotationDetectedRevision holds a commit that is yet to be applied.
	AnnotationDetectedRevision = "magosproject.io/detected-revision"
	// AnnotationSlotRevoked is the version of the Workspace whose unused runner slot was taken back.
	AnnotationSlotRevoked = "magosproject.io/slot-revoked"
	// AnnotationGitUnreachable names the host of the repository, while the tick or the sweep cannot reach it.
	AnnotationGitUnreachable = "magosproject.io/git-unreachable"
	// AnnotationWithoutPackages, on a Run, names the pod that could not get its tool packages. Later pods download.
	AnnotationWithoutPackages = "magosproject.io/without-packages"
	// AnnotationAskedAt orders the Operations of one second. It is a time in UTC, with all nine decimals.
	AnnotationAskedAt = "magosproject.io/asked-at"
	// AnnotationRenamedFrom is "<logical name>/<state key>" of a removed claim or root that looks like this new one.
	// Without a state key, it names the unit that this one is through a link.
	AnnotationRenamedFrom = "magosproject.io/renamed-from"
	// AnnotationRenderedOver is the version of the Workspace that its set or its ClaimSource last wrote over. By that
	// the admission policy tells their write from an edit that they would undo.
	AnnotationRenderedOver = "magosproject.io/rendered-over"
	// AnnotationClaimRef is "TFWorkspaceClaim/<claim name>".
	AnnotationClaimRef = "firestartr.dev/claim-ref"
	// AnnotationExternalName is the logical name of a rendered claim or variant.
	AnnotationExternalName = "firestartr.dev/external-name"
	// AnnotationVariantOf is the logical name of a variant's parent.
	AnnotationVariantOf = "firestartr.dev/variant-of"
)

// Labels on Jobs, pods, Runs and artifacts.
const (
	// LabelWorkspace holds the Workspace's name, shortened with a hash when it is too long for a label.
	LabelWorkspace = "magosproject.io/workspace"
	// LabelJobType is plan, apply, destroy or preview.
	LabelJobType = "magosproject.io/job-type"
	// LabelProbe is on a probe's Job and pod, which wake no function.
	LabelProbe = "magosproject.io/probe"
	// LabelRunID holds the run ID.
	LabelRunID = "magosproject.io/run-id"
	// LabelManagedBy, with the value ManagedBy, marks the objects that Magos creates.
	LabelManagedBy = "app.kubernetes.io/managed-by"
	// ManagedBy is the value of LabelManagedBy.
	ManagedBy = "magos"
)

// Labels that the functions keep on a Workspace, so that it can be found by selector.
const (
	// LabelRepository is a hash of the repository's identity.
	LabelRepository = "magosproject.io/repository"
	// LabelAwaitingApproval is "true" while a plan waits for approval.
	LabelAwaitingApproval = "magosproject.io/awaiting-approval"
	// LabelInRollout is "true" while a Rollout orders the Workspace's Project.
	LabelInRollout = "magosproject.io/in-rollout"
	// LabelUsesVariables is "true" while the Workspace takes variables from a Variable Set.
	LabelUsesVariables = "magosproject.io/uses-variables"
	// LabelQueued is "urgent" or "routine" while the Workspace waits for a runner slot.
	LabelQueued = "magosproject.io/queued"
	// LabelPrefixIndex begins the labels that name what a Workspace uses and is known as.
	LabelPrefixIndex = "index.magosproject.io/"
	// LabelClaimSource names the ClaimSource that rendered the Workspace.
	LabelClaimSource = "magosproject.io/claim-source"
	// LabelWorkspaceSet names the WorkspaceSet that rendered the Workspace.
	LabelWorkspaceSet = "magosproject.io/workspace-set"
)

// Repository and webhook Secrets.
const (
	// LabelSecretType marks git credentials.
	LabelSecretType = "magosproject.io/secret-type"
	// SecretTypeRepository opens one repository.
	SecretTypeRepository = "repository"
	// SecretTypeForge opens every repository of a host, or of one owner there.
	SecretTypeForge = "forge"
	// WebhookSecretName is the Secret whose keys verify a namespace's webhooks.
	WebhookSecretName = "magos-webhook"
)

// AnnotationSensitiveOutputs lists the sensitive keys of an outputs Secret, with commas between them.
// It changes together with the values, whereas the Workspace's status follows later.
const AnnotationSensitiveOutputs = "magosproject.io/sensitive-outputs"

// DefaultServiceAccount runs the Jobs of a Workspace that names no account.
const DefaultServiceAccount = "magos-job"

// AnnotationOutputShapes has the shapes of an outputs Secret's structured values, as a JSON object.
const AnnotationOutputShapes = "magosproject.io/output-shapes"

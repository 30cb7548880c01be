package v1alpha1

// Phase is the coarse state of an object.
type Phase string

// Phases.
const (
	PhasePending               Phase = "Pending"
	PhasePlanning              Phase = "Planning"
	PhasePlanned               Phase = "Planned"
	PhasePlannedWithViolations Phase = "PlannedWithViolations"
	PhaseApplying              Phase = "Applying"
	PhaseApplied               Phase = "Applied"
	PhaseFailed                Phase = "Failed"
	PhaseValidationFailed      Phase = "ValidationFailed"
	PhaseDeleting              Phase = "Deleting"
	PhaseReady                 Phase = "Ready"
	PhaseReconciling           Phase = "Reconciling"
)

// Reasons of a Workspace that waits.
const (
	ReasonAwaitingRollout    = "AwaitingRollout"
	ReasonAwaitingDependency = "AwaitingDependency"
	ReasonExcluded           = "Excluded"
	ReasonAwaitingVariables  = "AwaitingVariables"
	ReasonAwaitingConsumers  = "AwaitingConsumers"
	ReasonQueued             = "Queued"
	ReasonSuspended          = "Suspended"
	ReasonNoModule           = "NoModule"
	ReasonPlanSucceeded      = "PlanSucceeded"
	ReasonAuditViolation     = "AuditViolation"
	ReasonPlanRejected       = "PlanRejected"
	ReasonAwaitingSource     = "AwaitingSource"
	ReasonLeavesNothing      = "LeavesNothing"
	ReasonSourceMoved        = "SourceMoved"
	ReasonPossibleRename     = "PossibleRename"
	ReasonApplyKeepsFailing  = "ApplyKeepsFailing"
	ReasonOwnerlessState     = "OwnerlessState"
	ReasonStateLost          = "StateLost"
	ReasonStateTakenOver     = "StateTakenOver"
	ReasonRestored           = "Restored"
	ReasonOnlyObserved       = "OnlyObserved"
	ReasonDriftRemoves       = "DriftRemoves"
	ReasonStateKept          = "StateKept"
	ReasonDestroyBlocked     = "DestroyBlocked"
	ReasonOperationPlanned   = "OperationPlanned"
	ReasonStateEdited        = "StateEdited"
	ReasonAwaitingApprovers  = "AwaitingApprovers"
	ReasonFrozen             = "Frozen"
)

// Reasons of a Workspace whose Job exists.
const (
	ReasonPlanStarted      = "PlanStarted"
	ReasonApplyStarted     = "ApplyStarted"
	ReasonImagePullFailed  = "ImagePullFailed"
	ReasonPodConfigMissing = "PodConfigMissing"
	ReasonPodUnschedulable = "PodUnschedulable"
	ReasonPodRejected      = "PodRejected"
)

// Reasons of a run that ended well.
const (
	ReasonApplySucceeded = "ApplySucceeded"
	ReasonNoChanges      = "NoChanges"
	ReasonDriftObserved  = "DriftObserved"
	ReasonSuperseded     = "Superseded"
)

// Reasons of a failure.
const (
	ReasonPlanFailed          = "PlanFailed"
	ReasonApplyFailed         = "ApplyFailed"
	ReasonUnresolvedVariables = "UnresolvedVariables"
	ReasonInvalidSpec         = "InvalidSpec"
	ReasonDependencyCycle     = "DependencyCycle"
	ReasonPolicyViolation     = "PolicyViolation"
	ReasonPolicyError         = "PolicyError"
	ReasonChangeNotAllowed    = "ChangeNotAllowed"
	ReasonInterrupted         = "Interrupted"
	ReasonStateLocked         = "StateLocked"
	ReasonStateRescued        = "StateRescued"
	ReasonStateChanged        = "StateChanged"
	ReasonStateInUse          = "StateInUse"
)

// Reasons of a Project or Rollout.
const (
	ReasonDefaultParallel   = "DefaultParallel"
	ReasonManagedByRollout  = "ManagedByRollout"
	ReasonAwaitingMembers   = "AwaitingMembers"
	ReasonNoSteps           = "NoSteps"
	ReasonLevelProgressing  = "LevelProgressing"
	ReasonRolloutCompleted  = "RolloutCompleted"
	ReasonStepFailed        = "StepFailed"
	ReasonNoWorkspacesFound = "NoWorkspacesFound"
	ReasonInvalidSelector   = "InvalidSelector"
)

// Reasons of a VariableSet and of its references.
const (
	ReasonAllReferencesResolved = "AllReferencesResolved"
	ReasonUnresolvedReferences  = "UnresolvedReferences"
	ReasonResourceNotFound      = "ResourceNotFound"
	ReasonKeyNotFound           = "KeyNotFound"
	ReasonForbidden             = "Forbidden"
)

// Package explain puts statuses into words: why an object is as it is, and what a person can do about it.
// The CLI, the console and the runbook all take their words from here. It does no I/O.
package explain

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Reason explains one value of status.reason.
type Reason struct {
	Name, Meaning string
	// Remedy is empty when nothing is wrong.
	Remedy string
	// Commands help with the remedy. NAME, RUN, LOCK and PROJECT stand for the object's own values.
	Commands []string
}

// Section is a group of reasons of one kind.
type Section struct {
	Kind, Title string
	Reasons     []Reason
}

// Lookup finds the explanation of a reason that an object of this kind gives.
func Lookup(kind, reason string) (Reason, bool) {
	for _, section := range Sections {
		if i := slices.IndexFunc(section.Reasons, func(r Reason) bool { return r.Name == reason }); i >= 0 &&
			section.Kind == kind {
			return section.Reasons[i], true
		}
	}
	if kind == KindPreview || kind == KindOperation { // Its run ends as a Workspace's does.
		found, known := Lookup(KindWorkspace, reason)
		if found.Commands = nil; kind == KindOperation && found.Remedy != "" {
			found.Remedy = "An Operation is not tried again. If it is still wanted, " +
				"remove the cause and ask for another."
		}
		return found, known
	}
	return Reason{}, false
}

// Kinds that have reasons.
const (
	KindWorkspace    = "Workspace"
	KindProject      = "Project"
	KindRollout      = "Rollout"
	KindVariableSet  = "VariableSet"
	KindClaimSource  = "ClaimSource"
	KindNotifier     = "Notifier"
	KindWorkspaceSet = "WorkspaceSet"
	KindPullRequest  = "PullRequest"
	KindPreview      = "Preview"
	KindOperation    = "Operation"
)

const (
	showPlan      = "magos plan NAME"
	approvePlan   = "magos approve NAME --run RUN"
	approveAnyway = approvePlan + " --acknowledge"
	rejectPlan    = "magos reject NAME --run RUN"
	showLog       = "magos logs NAME"
	followLog     = "magos logs NAME --follow"
	showVariables = "magos variables NAME"
	runAgain      = "magos reconcile NAME --wait"
	resume        = "magos resume NAME"
	restoreState  = "magos restore-state NAME --run RUN"
	acceptState   = "magos accept-state NAME --run RUN"
	editWorkspace = "kubectl edit workspace NAME"
	describePods  = "kubectl describe pods -l magosproject.io/run-id=RUN"
	listMembers   = "magos list --project NAME"
	editRollout   = "kubectl edit rollout.magosproject.io NAME"
	editSet       = "kubectl edit workspaceset NAME"
	editClaims    = "kubectl edit claimsource NAME"
)

const nothingForOperation = "The Operation found nothing to do. That says nothing of the rest of the module."

// Sections holds every reason.
var Sections = []Section{
	{KindWorkspace, "A Workspace that waits", []Reason{
		{api.ReasonPlanSucceeded, "A saved plan waits for approval.",
			"Read the plan, then approve or reject it.",
			[]string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonAuditViolation,
			"A saved plan fails an Audit policy or check, or costs too much, so it waits even with autoApply.",
			"Read the findings and the plan, then acknowledge and approve it, or reject it.",
			[]string{showPlan, approveAnyway, rejectPlan}},
		{api.ReasonAwaitingApprovers, "Its Project requires approval by named people, whatever autoApply says.",
			"Have as many different people approve it as the message asks for. One who only annotates is not named.",
			[]string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonAwaitingPullRequest,
			"It follows a pull request that was applied before its merge, so its base waits.",
			"Merge or close that pull request, or comment `magos unlock` there.", []string{showPreviews}},
		{api.ReasonUnmergedFiles, "A plan of a pull request that is not merged has not been released by its review.",
			"The reply on the pull request says why. Comment `magos apply` again, or read the plan and approve it.",
			[]string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonUndoesUnmerged, "The plan may undo a pull request that was applied and not merged.",
			"Approve it to go back to the base. To keep the changes, apply or merge a pull request that has them.",
			[]string{showPlan, approveAnyway, rejectPlan}},
		{api.ReasonAwaitingReview, "Its Project has approveByReview, and no review has released this new commit.",
			"A merged pull request's comment says why. Read the plan, then approve or reject it.",
			[]string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonOperationPlanned, "An Operation has been planned. Each waits for approval.",
			"Read what it will do, then approve or reject it.", []string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonStateEdited,
			"An Operation edited the state, so the next plan waits for approval even with autoApply.",
			"If the plan builds again or deletes what exists, roll the edit back. Otherwise approve it.",
			[]string{showPlan, "magos state rollback NAME", approvePlan}},
		{api.ReasonFrozen, "A Freeze, or its Project's windows, keep the saved plan from applying.",
			"Wait until the time in the message, lift the Freeze, or have someone with the right let this run through.",
			[]string{"magos freeze --list", "magos override-freeze NAME --run RUN", rejectPlan}},
		{api.ReasonLeavesNothing, "The plan would leave no resource, so it waits for approval even with autoApply.",
			"If files went by mistake, push them back. Otherwise approve it, or set allowEmpty.",
			[]string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonSourceMoved,
			"The first plan from another repository or folder deletes or replaces resources, or a set's member " +
				"would keep none of its own, so the plan waits for approval.",
			"Correct spec.source, or add moved blocks to the module. If the plan is right, approve it.",
			[]string{showPlan, editWorkspace, approvePlan}},
		{api.ReasonPossibleRename, "A claim or a set's root went and a like one came with another state key, " +
			"so the destroy of the one and the first apply of the other wait for approval.",
			"For a rename, set the state key that the message names. No key reaches the state of another named " +
				"workspace or backend file, so bring that root back or move its state. Otherwise approve the plans.",
			[]string{showPlan, approvePlan}},
		{api.ReasonOwnerlessState, "Its state began empty, and a Workspace that is gone left one with resources " +
			"from the same repository and folder, so the plan waits for approval.",
			"After a rename, set the stateKey that the message names. If these are other resources, approve the plan.",
			[]string{showPlan, editWorkspace, approvePlan}},
		{api.ReasonStateKept,
			"Its earlier state was deleted, as with its namespace, and a copy was kept. The plan waits for approval.",
			"Ask an administrator of the install to restore the state. If its resources are gone, approve the plan.",
			[]string{"magos state restore NAME", showPlan, approvePlan}},
		{api.ReasonStateLost,
			"Its state is empty, but had resources when a Workspace last used it. The plan waits for approval.",
			"Restore the state in its backend and ask for a fresh run. If its resources are gone, approve the plan.",
			[]string{showPlan, runAgain, approvePlan}},
		{api.ReasonStateTakenOver,
			"The plan removes resources from a state that another Workspace last applied, so it waits for approval.",
			"If it should not have that state, change stateKey or the backend's location. Otherwise approve the plan.",
			[]string{showPlan, editWorkspace, approvePlan}},
		{api.ReasonRestored,
			"It came from a backup and has changes, so its state may be older than its last apply.",
			"Import what the plan would create and already exists. Otherwise approve the plan.",
			[]string{showPlan, approvePlan}},
		{api.ReasonOnlyObserved,
			"Its policy was raised from observe, and it had found no state. The plan waits for approval.",
			"If the resources exist, correct stateKey or the backend's location. Otherwise approve the plan.",
			[]string{showPlan, editWorkspace, approvePlan}},
		{api.ReasonDriftRemoves,
			"A drift check found resources to delete or replace, so the plan waits for approval even with autoApply.",
			"Approve it, or pin the value that moved. To let drift checks remove resources, " +
				"set sync.policy: full-control.",
			[]string{showPlan, approvePlan, rejectPlan}},
		{api.ReasonApplyKeepsFailing, "The apply has used its attempts, so the next one waits for approval.",
			"Fix the cause that the earlier runs show, then approve the plan. " +
				"A new commit or changed input has fresh attempts.",
			[]string{"magos runs NAME", showPlan, approvePlan}},
		{api.ReasonAwaitingSource,
			"An optional Secret or ConfigMap that the last run used is missing, and may be about to return.",
			"Create it again, or wait until the time in the message, when a run goes without it.",
			[]string{showVariables}},
		{api.ReasonExcluded, "The Terragrunt unit's exclude block forbids the run.",
			"Change the block. To delete a unit that may not be destroyed, set deletionPolicy: Retain.",
			[]string{showLog, editWorkspace}},
		{api.ReasonPlanRejected, "Someone rejected the plan, so that run changed nothing.",
			"Push a change or ask for a fresh run. The next drift check also plans again.", []string{runAgain}},
		{api.ReasonAwaitingRollout, "The Project does not let it run: the Project is missing, " +
			"no Rollout step selects the Workspace, or an earlier step has not applied.",
			"Do as the message says. One that only waits for its turn needs nothing.",
			[]string{"magos why project/PROJECT", "magos list --project PROJECT"}},
		{api.ReasonAwaitingDependency, "It uses an output that no Workspace has published.",
			"Get the producer to apply, or correct the name in the reference.", []string{showVariables, "magos list"}},
		{api.ReasonAwaitingVariables, "A VariableSet has not yet checked a Secret or ConfigMap that changed.",
			"This passes within seconds. If it stays, events are not reaching the variableset function.",
			[]string{"magos check --probe"}},
		{api.ReasonAwaitingConsumers,
			"It is being deleted, and a Workspace that uses its outputs must be destroyed first.",
			"See what holds the consumer. Setting deletionPolicy: Retain on the consumer also ends the wait.",
			[]string{"magos list"}},
		{api.ReasonQueued, "Every runner slot is taken.",
			"Wait for a run to end, or raise the Project's maxRunners or MAGOS_MAX_RUNNERS.",
			[]string{"magos list --state running"}},
		{api.ReasonSuspended, "It is suspended, so nothing new starts.", "Resume it.", []string{resume}},
		{api.ReasonRemoved, "Its folder or its claim is gone from git, and its infrastructure still stands.",
			"Destroy the infrastructure from the last applied commit, which waits for approval, or let it go and " +
				"keep it. If the removal was a mistake, revert it.",
			[]string{"magos state list NAME", "magos destroy NAME", "magos forget NAME"}},
		{api.ReasonNoModule, "Its inline module has no files.",
			"Give the claim a module, put .tf files beside it, or fill in source.inline.files.",
			[]string{editWorkspace}},
		{api.ReasonSuperseded, "The run was discarded because its inputs changed. It applied nothing.",
			"A new run starts by itself, and its plan needs its own approval.", []string{"magos runs NAME"}},
	}},
	{KindOperation, "An Operation", []Reason{
		{api.ReasonAwaitingTurn, "Another run is open, or something holds its Workspace.",
			"See what the Workspace waits for, or withdraw the Operation.",
			[]string{"magos list", "magos withdraw NAME"}},
		{api.ReasonTakenUp, "A run is carrying it out. When that ends, the Operation has the run's reason.", "", nil},
		{api.ReasonNoChanges, nothingForOperation, "", nil},
		{api.ReasonStateRead, "A runner has read the state for the CLI.", "", nil},
		{api.ReasonNotRun, "Its Workspace is missing, is being deleted, has lost its root, or has no state to read.",
			"Check the name, and ask again.", []string{"magos list"}},
	}},
	{KindWorkspace, "A Workspace with a Job", []Reason{
		{api.ReasonPlanStarted, "A runner is planning.", "", []string{followLog}},
		{api.ReasonApplyStarted, "A runner is applying the saved plan.", "", []string{followLog}},
		{api.ReasonImagePullFailed, "The runner's image, or a step's, cannot be pulled.",
			"Correct pod.image, the step's image, pod.imagePullSecrets or MAGOS_RUNNER_IMAGE. " +
				"An edit of the spec or a fresh run replaces the stuck pod.", []string{describePods, runAgain}},
		{api.ReasonPodConfigMissing, "The runner's pod needs a Secret, a ConfigMap, a key or a volume that is missing.",
			"Create what the message names, or remove the reference to it.", []string{describePods}},
		{api.ReasonPodUnschedulable, "No node can take the runner's pod.",
			"Add capacity, or loosen pod.resources, pod.nodeSelector, pod.affinity or pod.tolerations.",
			[]string{describePods, editWorkspace}},
		{api.ReasonPodRejected,
			"The cluster refuses the runner's Job or pod: a quota, an admission policy, or a missing ServiceAccount.",
			"Remove the cause that the message names, then ask for a fresh run.",
			[]string{"kubectl describe jobs -l magosproject.io/run-id=RUN", runAgain}},
	}},
	{KindWorkspace, "A Workspace that has failed", []Reason{
		{api.ReasonPlanFailed, "The run failed before it had a plan. It changed no infrastructure.",
			"Read the log and fix the cause. A new commit or changed input starts a run at once.",
			[]string{showLog, runAgain}},
		{api.ReasonApplyFailed, "The apply failed, and may have made some of its changes.",
			"Read the log and fix the cause. The next run plans what is left.", []string{showLog, runAgain}},
		{api.ReasonUnresolvedVariables,
			"A VariableSet, ProviderConfig, Secret, ConfigMap or key that it needs is missing.",
			"Create what the message names, or remove the reference. It then runs by itself.", []string{showVariables}},
		{
			api.ReasonInvalidSpec, "Its spec cannot be used.", "Correct the field that the message names.",
			[]string{editWorkspace},
		},
		{api.ReasonDependencyCycle, "Workspaces wait for each other's outputs.",
			"Remove one reference of the cycle that the message lists.", []string{showVariables, editWorkspace}},
		{api.ReasonPolicyViolation,
			"A policy or a check denies the plan, or gave no answer. No approval can release it.",
			"Change the module. If the policy or the check is wrong, correct it and ask for a fresh run.",
			[]string{showPlan, runAgain}},
		{api.ReasonPolicyError, "The selected policies cannot be loaded, so nothing runs unchecked.",
			"Get the ValidatingPolicy kind as magos check advises, restore the functions' RBAC, " +
				"or correct the policySelector.",
			[]string{"magos check", runAgain}},
		{api.ReasonChangeNotAllowed,
			"The plan makes a kind of change that spec.policy, or sync.policy in a drift check, does not allow.",
			"Change the module, or raise the policy to the one that the message names.",
			[]string{showPlan, editWorkspace}},
		{api.ReasonInterrupted, "The runner was killed before it could report.",
			"Remove the cause, such as too little memory. After a killed apply, " +
				"look for resources that the state does not track before you approve the next plan.",
			[]string{showLog, runAgain}},
		{api.ReasonStateLocked, "Someone else holds the state's lock.",
			"Make sure that the holder has ended, then release the lock.", []string{"magos unlock NAME --lock LOCK"}},
		{api.ReasonStateInUse, "Another Workspace had the same state first, so this one applies nothing.",
			"Give it a stateKey or backend location of its own, or set policy: observe. " +
				"If the other one goes, it runs by itself.", []string{editWorkspace}},
		{api.ReasonStateRescued,
			"An apply could not save its state to the backend. The state is kept in Secrets, and runs are held.",
			"Repair the backend and restore the state. Going on without it loses track of what that apply made.",
			[]string{showLog, restoreState}},
		{api.ReasonStateChanged,
			"The backend's state is empty, older or another one than the last run saw, so runs are held.",
			"Repair the backend or its settings, or make sure that the change was meant. Then accept the state; " +
				"the next plan waits for approval.",
			[]string{acceptState}},
		{api.ReasonDestroyBlocked, "It is being deleted, and its infrastructure cannot be destroyed.",
			"Supply what the message names, or set deletionPolicy: Retain to let it go and keep the infrastructure.",
			[]string{editWorkspace}},
	}},
	{KindWorkspace, "A Workspace at rest", []Reason{
		{api.ReasonApplySucceeded, "The latest plan was applied.", "", nil},
		{api.ReasonNoChanges, "The infrastructure matches the module.", "", nil},
		{api.ReasonDriftObserved, "The plan has changes, and the policy observe applies none.",
			"Read the plan. To apply it, raise spec.policy or, if only sync.policy is observe, ask for a fresh run.",
			[]string{showPlan}},
	}},
	{KindProject, "A Project", []Reason{
		{api.ReasonDefaultParallel, "It has no Rollout, so every member may run.", "", []string{listMembers}},
		{
			api.ReasonManagedByRollout, "The Rollout of the same name orders its members.", "",
			[]string{"magos why rollout/NAME"},
		},
		{api.ReasonAwaitingMembers,
			"It is being deleted, and stays so that its approvals, windows and checks hold for its members' destroys.",
			"Delete the members that have deletionPolicy: Destroy, or set Retain on them; it goes at the next sweep. " +
				"Without those rules it goes at once.",
			[]string{listMembers}},
	}},
	{KindRollout, "A Rollout", []Reason{
		{
			api.ReasonLevelProgressing, "A step has members that have not applied.",
			"See what those members wait for.", []string{listMembers},
		},
		{api.ReasonRolloutCompleted, "Every step has applied.", "", nil},
		{api.ReasonStepFailed, "A member of the current step has failed, so later steps are held.",
			"Fix that member. The Rollout then goes on by itself.", []string{listMembers + " --state failed"}},
		{
			api.ReasonNoWorkspacesFound, "A step selects no member, so later steps are held.",
			"Correct the step's selector, or remove the step.", []string{editRollout},
		},
		{
			api.ReasonInvalidSelector, "A step's selector is invalid, so no member runs.", "Correct the selector.",
			[]string{editRollout},
		},
		{
			api.ReasonNoSteps, "It has no steps, so no member runs.", "Add a step, or delete the Rollout.",
			[]string{editRollout},
		},
	}},
	{KindVariableSet, "A VariableSet and its references", []Reason{
		{api.ReasonAllReferencesResolved, "Every required reference can be read.", "", nil},
		{api.ReasonUnresolvedReferences, "A required reference cannot be read, so the set's Workspaces do not run.",
			"Follow the reason of each entry of status.unresolvedReferences.",
			[]string{"kubectl describe variableset NAME"}},
		{
			api.ReasonResourceNotFound, "The Secret or ConfigMap does not exist.",
			"Create it, or mark the reference optional.", nil,
		},
		{
			api.ReasonKeyNotFound, "The Secret or ConfigMap lacks the key.",
			"Add the key, or mark the reference optional.", nil,
		},
		{api.ReasonForbidden, "The functions may not read the Secret or ConfigMap.", "Restore their RBAC.", nil},
	}},
	{KindPullRequest, "A PullRequest", pullRequestReasons},
	{KindPreview, "A Preview", previewReasons},
	{KindNotifier, "A Notifier", []Reason{
		{
			api.ReasonNothingSent, "Its Secret can be used, and it has had nothing to send since that was checked.",
			"", nil,
		},
		{api.ReasonDelivered, "The receiver took the latest message.", "", nil},
		{api.ReasonDeliveryFailed, "The receiver did not take the latest message. Events are tried for 24 hours.",
			"Mend the receiver, or the url in the Secret. status.lost counts what was given up.",
			[]string{"magos test-notifier NAME"}},
		{api.ReasonInvalidSpec, "It or its Secret cannot be used. Its events wait for 24 hours.",
			"Correct what the message names.", []string{"magos test-notifier NAME"}},
	}},
	{KindWorkspaceSet, "A WorkspaceSet", []Reason{
		{api.ReasonSynced, "It has a Workspace for each root. status.problems lists what was skipped.", "", nil},
		{api.ReasonSyncing, "Its Workspaces are being written.", "", nil},
		{api.ReasonAwaitingRemoval, "Workspaces whose roots are gone are being deleted.",
			"See what holds them. A destroy that someone asked for may wait for approval.", []string{"magos list"}},
		{api.ReasonFetchFailed, "The repository cannot be read. Its Workspaces stay as they are.",
			"Correct the URL, the revision or the repository's Secret.", []string{editSet}},
		{api.ReasonInvalidFiles, "Some files have errors, so no Workspace is removed or moved.",
			"Correct the files in status.problems, or exclude their folders. magos discover checks them locally.",
			[]string{"kubectl describe workspaceset NAME"}},
		{api.ReasonNotAdopted, "A Workspace already runs one of its roots, and cannot be adopted as it is.",
			"Do what status.problems says. That Workspace runs as before, and the set makes no second one.",
			[]string{"kubectl describe workspaceset NAME", editSet}},
		{api.ReasonNoRoots, "No root was found, and nothing was removed.",
			"Correct spec.paths, or set spec.allowEmpty to remove every Workspace.", []string{editSet}},
		{api.ReasonSuspended, "It is suspended, so new commits are not read.", "Set spec.suspend to false.",
			[]string{editSet}},
		{api.ReasonInvalidSpec, "Its template or an override cannot be used.",
			"Correct the field that the message names.", []string{editSet}},
	}},
	{KindClaimSource, "A ClaimSource", []Reason{
		{api.ReasonSynced, "Its Workspaces match the claims.", "", nil},
		{api.ReasonSyncing, "Its Workspaces are being written.", "", nil},
		{
			api.ReasonAwaitingRemoval, "Workspaces whose claims were removed are still being deleted.",
			"See what holds them.", []string{"magos list"},
		},
		{api.ReasonFetchFailed, "The repository cannot be read. Its Workspaces stay as they are.",
			"Correct the URL, the revision or the repository's Secret.", []string{editClaims}},
		{api.ReasonInvalidClaims, "Some claims have errors. Their Workspaces stay as they are.",
			"Correct the files in status.problems. magos render checks them without a cluster.",
			[]string{"kubectl describe claimsource NAME"}},
		{api.ReasonNoClaims, "The folder holds no claims, and nothing was removed.",
			"Correct spec.path, or set spec.allowEmpty to remove every Workspace.", []string{editClaims}},
		{
			api.ReasonSuspended, "It is suspended, so new commits are not rendered.", "Set spec.suspend to false.",
			[]string{editClaims},
		},
		{
			api.ReasonInvalidSpec, "Its spec cannot be used.", "Correct the field that the message names.",
			[]string{editClaims},
		},
	}},
}

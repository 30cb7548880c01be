package runner

import (
	"slices"

	"github.com/magos-serverless/magos/internal/runner/job"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// kind is one kind of work. The plain engine and Terragrunt run the same stages.
type kind struct {
	phase   runprotocol.Phase
	matches func(*job.Job) bool
	stages  stage
}

// kinds are matched in order.
var kinds = []kind{
	{runprotocol.Plan, (*job.Job).IsProbe, inOrder(beginProbe, prepareFromSource, probe)},
	{runprotocol.Plan, readsState, inOrder(begin, prepareFromSource, offerState)},
	{runprotocol.Plan, editsState, inOrder(begin, prepareFromSource, planAnEdit)},
	{runprotocol.Plan, (*job.Job).ListsResources, inOrder(begin, prepareFromSource, listResources)},
	{runprotocol.Plan, (*job.Job).IsReadOnly, inOrder(begin, prepareFromSource, preview)},
	{runprotocol.Plan, anyOther, inOrder(begin, prepareFromSource, plan)},
	{runprotocol.Apply, editsState, inOrder(begin, prepareFromSavedPlan, applyAnEdit)},
	{runprotocol.Apply, anyOther, inOrder(begin, prepareFromSavedPlan, apply)},
}

var (
	// begin starts no other program.
	begin = inOrder(takeSecrets, confirmCurrent, confirmGuard, readFlags, openRotations)

	// beginProbe has no admission policy to test, since its account may write nothing.
	beginProbe = inOrder(takeSecrets, readFlags, openRotations)

	prepareFromSource = inOrder(
		findEngine, when(preparesDownload, prepareDownload), fetchSource,
		when(hasChecks, copySourceToChecks), when(preparesSource, prepareSource),
		openModule, surveyModule, configureModule, setVariables,
		observed(initialise, awaitCommand), completeModule, checkState,
	)
	plan = inOrder(
		when(listsWorkspaces, noteOtherWorkspaces), when(isImport, addImport),
		makeObservedPlan, recordPlan,
		when(hasSomethingToApply, checkStateSize),
		digestChanges, keepRecords, when(plansWholeModule, keepPlannedInventory),
		when(endsWithPlan, warnOfKeptLock),
		when(hasSomethingToApply, allowForPresentState, savePlan),
	)
	// probe is plan as far as that goes without changes. Its client turns each write into a comparison.
	probe = inOrder(
		makeObservedPlan, summarisePlan, when(hasNoChanges, checkPolicies, keepRecords, keepPlannedInventory),
	)
	preview = inOrder(
		makeObservedPlan, recordPlan, when(hasSomethingToApply, checkStateSize), digestChanges, offerOutputs,
	)
	planAnEdit = inOrder(makeEdit, recordPlan, when(hasSomethingToApply, keepStateBeforeEdit, writeEdit, savePlan))

	// keepRecords is all that a plan writes of the state as it is.
	keepRecords = inOrder(
		rememberSecrets, when(endsWithPlan, rewriteEncryptedState), judgeRotations, when(endsWithPlan, publishOutputs),
	)
	// recordPlan stores what people, policies and checks make of a plan.
	recordPlan = inOrder(summarisePlan, checkPolicies, runChecks, when(hasSomethingToShow, storeReadablePlan))

	prepareFromSavedPlan = inOrder(
		confirmMayWrite, openSavedPlan, findEngine, when(preparesDownload, prepareDownload), restoreSource,
		reopenModule, resumeOrInitialise, awaitCommand,
	)
	apply = inOrder(
		when(wasPlannedWithoutWorkspace, planAgainInWorkspace),
		restoreVariables, recheckPolicies, noteOvertakenSecrets,
		thenKeepInventory(observed(applySavedPlan), settle), checkAccessOfApply,
	)
	applyAnEdit = inOrder(reopenEdit, recheckPolicies, confirmMayWrite, pushEdit)
)

func kindOf(j *job.Job) *kind {
	return &kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.phase == j.Phase && k.matches(j) })]
}

func readsState(j *job.Job) bool { return j.Operation().Type == api.OperationRead }
func editsState(j *job.Job) bool { return j.Operation().Type.EditsState() }
func anyOther(*job.Job) bool     { return true }

func isImport(w *work) bool   { return w.Operation().Type == api.OperationImport }
func hasChanges(w *work) bool { return w.Run.Status.Summary.HasChanges }

// listsWorkspaces spares a push and a drift check the start of an engine, unless they find the state in a new place.
func listsWorkspaces(w *work) bool {
	order := &w.Run.Spec
	wasAskedFor := order.Trigger == api.TriggerConfiguration || order.Trigger == api.TriggerManual
	return order.Kind == api.RunReconcile &&
		(wasAskedFor || order.ExpectedState.GetPlace() != w.Run.Status.State.GetPlace())
}

func hasNoChanges(w *work) bool { return !hasChanges(w) }

func hasSomethingToApply(w *work) bool { return hasChanges(w) && !w.Run.Spec.Policy.Observes() }

// endsWithPlan is false for an Operation, whose plan may cover only a part of the module.
func endsWithPlan(w *work) bool { return !hasSomethingToApply(w) && w.Run.Spec.Operation == nil }

func wasPlannedWithoutWorkspace(w *work) bool { return w.saved.NewWorkspace != "" }

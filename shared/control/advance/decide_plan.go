package advance

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

// planned judges a plan that has just finished.
func (d *decider) planned() {
	progress, found := d.status.Run, &d.run.Status
	if found.Summary == nil {
		d.fail(api.ReasonPlanFailed, "The runner reported success but no plan. Check that the runner image matches this release.")
		return
	}
	if d.lacks(needClearance) {
		return
	}
	// The kubelet read the variables at some moment during the Job, so the plan may hold a value newer than
	// the one that the earlier steps were checked for.
	if d.clearance.follower && found.Summary.HasChanges && (!progress.Ordered || d.variablesChanged()) {
		if d.settling() {
			// The Job has ended, so the set's event must not find the Workspace looking busy.
			d.show(api.PhasePlanning, *d.desire.Block)
		} else {
			d.discard("its inputs changed while it was planning, and the Rollout's earlier steps must apply them first")
		}
		return
	}
	switch summary := *found.Summary; {
	case d.deniedByPolicy():
	case !summary.HasChanges:
		d.succeed(api.ResultNoChanges, api.ReasonNoChanges, fmt.Sprintf("No changes%s.", strings.Replace(atCommit(progress.Commit), " ", " at ", 1)))
	case progress.Policy.Level() == 0:
		d.succeed(api.ResultObserved, api.ReasonDriftObserved, fmt.Sprintf("The plan has %s. Policy %s applies nothing.", summary, progress.Policy))
	case summary.Needs().Level() > progress.Policy.Level():
		d.end(api.ResultDenied, api.ReasonChangeNotAllowed,
			fmt.Sprintf("The plan has %s, which policy %s does not allow. Change the module, or set policy: %s.", summary, progress.Policy, summary.Needs()))
	case found.SavedPlan == nil:
		d.fail(api.ReasonPlanFailed, "The runner reported changes but saved no plan. Check that the runner image matches this release.")
	default:
		progress.Stage, progress.PlanDigest = api.StagePlanned, found.SavedPlan.Digest
		d.withSavedPlan()
	}
}

func (d *decider) deniedByPolicy() bool {
	for _, violation := range d.status.PolicyViolations {
		if violation.Action != api.ActionAudit {
			d.end(api.ResultDenied, api.ReasonPolicyViolation,
				fmt.Sprintf("Policy %s blocks the plan, and no approval can release it: %s", violation.Policy, violation.Message))
			return true
		}
	}
	return false
}

func (d *decider) variablesChanged() bool {
	planned := d.status.Run.Inputs
	return d.desire.Inputs.Variables != planned.Variables || d.desire.Inputs.Dependencies != planned.Dependencies
}

// settling reports that it is too early to tell whether the variables have changed.
func (d *decider) settling() bool {
	return d.desire.Block != nil && d.desire.Block.Reason == api.ReasonAwaitingVariables
}

// withSavedPlan discards a saved plan, keeps it waiting, or releases it.
func (d *decider) withSavedPlan() {
	progress := d.status.Run
	if d.run == nil || d.run.Status.Summary == nil {
		d.fail(api.ReasonApplyFailed, "The Run was deleted with its saved plan. A new plan needs its own approval.")
		return
	}
	if d.lacks(needDesire) {
		return
	}
	gated := progress.Approval == nil && d.approvalCause() != ""
	if d.ws.Spec.DiscardStalePlan && d.settling() {
		d.status.MarkWaiting(api.PhasePlanned, d.desire.Block.Reason, d.desire.Block.Message)
		return
	}
	if cause := d.staleness(gated); cause != "" {
		d.discard(cause)
		return
	}
	d.status.ObservedGeneration = d.ws.Generation
	if d.annotation(api.AnnotationRejected) == d.status.CurrentRunID {
		d.end(api.ResultRejected, api.ReasonPlanRejected, fmt.Sprintf(
			"The plan of run %s was rejected. The next change or drift check plans again, and so does the annotation %s.", d.status.CurrentRunID, api.AnnotationReconcileRequest))
		return
	}
	// An approval that is there before the plan has been shown was given blind.
	if gated && (d.annotation(api.AnnotationApproved) != d.status.CurrentRunID || d.ws.Status.Run.Stage != api.StagePlanned) {
		d.awaitApproval()
		return
	}
	if d.lacks(needClearance) {
		return
	}
	if gated {
		progress.Approval = &api.Approval{Time: metav1.NewTime(d.now), Approver: d.clearance.approver}
	}
	d.status.AwaitingApproval = nil
	d.releasePlan()
}

func (d *decider) releasePlan() {
	progress := d.status.Run
	block := d.held()
	if block == nil {
		block = d.uncleared()
	}
	// Ephemeral variables are read again by the apply, so a value rotated since the plan must have its turn.
	if block == nil && d.clearance.order.Wait != "" && len(d.run.Status.EphemeralVariables) > 0 && d.variablesChanged() {
		block = &inputs.Block{Reason: api.ReasonAwaitingRollout, Message: d.clearance.order.Wait}
	}
	switch {
	case d.clearance.follower && !progress.Ordered:
		d.discard("it was planned before the Rollout ordered this Workspace")
	case block != nil:
		d.show(api.PhasePlanned, *block)
	case d.clearance.policyError != "":
		d.status.MarkFailed(api.PhaseValidationFailed, api.ReasonPolicyError, d.clearance.policyError)
	default:
		progress.Stage = api.StageApplying
		d.showJob()
	}
}

// staleness is why a saved plan must go, or empty.
func (d *decider) staleness(gated bool) string {
	progress := d.status.Run
	switch {
	case d.deleting() && (!progress.Destroy || !d.wantsDestroy()):
		return "the Workspace is being deleted"
	case d.desire.Inputs.Configuration != progress.Inputs.Configuration:
		return "the spec changed"
	case (gated || d.ws.Status.Run.Stage == api.StagePlanned) && pendingRequests(d.ws, &d.status) != api.Requests{}:
		return "a fresh run was requested"
	case !d.ws.Spec.DiscardStalePlan:
		return ""
	case d.variablesChanged():
		return "its variables changed"
	case d.newRevision() != "":
		return "a newer commit arrived"
	default:
		return ""
	}
}

// approvalCause is why the plan may not apply by itself, or empty.
func (d *decider) approvalCause() string {
	interrupted := d.status.Recovery.Interrupted
	switch {
	case len(d.status.PolicyViolations) > 0:
		return "It fails Audit policy " + d.status.PolicyViolations[0].Policy + "."
	case interrupted != nil && interrupted.Applying:
		return fmt.Sprintf("After run %s, resources may exist that the state does not track.", interrupted.RunID)
	case d.ws.Spec.AutoApply != nil && !*d.ws.Spec.AutoApply:
		return "autoApply is off."
	default:
		return ""
	}
}

func (d *decider) awaitApproval() {
	summary := *d.run.Status.Summary
	if d.status.AwaitingApproval == nil {
		d.status.AwaitingApproval = &api.AwaitingApproval{RunID: d.status.CurrentRunID, Commit: d.status.Run.Commit, Summary: summary, Since: metav1.NewTime(d.now)}
	}
	phase, reason := api.PhasePlanned, api.ReasonPlanSucceeded
	if len(d.status.PolicyViolations) > 0 {
		phase, reason = api.PhasePlannedWithViolations, api.ReasonAuditViolation
	}
	d.status.MarkWaiting(phase, reason, fmt.Sprintf("The plan has %s. %s To apply it, annotate %s=%s.",
		summary, d.approvalCause(), api.AnnotationApproved, d.status.CurrentRunID))
}

package advance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/judge"
)

// planned judges a plan that has just finished.
func (d *decider) planned() {
	progress, found := d.status.Run, &d.run.Status
	if found.Summary == nil {
		d.fail(d.currentJob().Failure())
		return
	}
	if d.desired.Flickered(progress.Inputs) {
		d.discard("an optional source went while it was planning")
		return
	}
	d.noteCheck()
	// The kubelet read the variables at some moment during the Job, so the plan may hold a value newer than
	// the one that the earlier steps were checked for.
	mayBeOutOfOrder := d.checks.follower && (!progress.Ordered || d.variablesChanged())
	if mayBeOutOfOrder && found.Summary.HasChanges {
		if d.settling() {
			// The Job has ended, so the set's event must not find the Workspace looking busy.
			d.status.MarkWaiting(api.PhasePlanning, d.desired.Block.Reason, d.desired.Block.Message)
		} else {
			d.discard("its inputs changed while it was planning, and the Rollout's earlier steps must apply them first")
		}
		return
	}
	switch judged := d.judgePlan(); {
	case judged.Result.Succeeded():
		d.succeed(judged.Result, judged.Reason, judged.Message)
	case judged.Result != "":
		d.end(judged.Result, judged.Reason, judged.Message)
	case found.SavedPlan == nil:
		d.fail(api.ReasonPlanFailed,
			"The runner reported changes but saved no plan. Check that the runner image matches this release.")
	default:
		progress.Stage, progress.PlanDigest = api.StagePlanned, found.SavedPlan.Digest
		d.doubtDriftThatRemoves()
		d.withSavedPlan()
	}
}

func (s situation) judgePlan() judge.Judgement {
	progress := s.current.Run
	return judge.Plan{
		Summary: s.run.Status.GetSummary(), Violations: s.current.PolicyViolations,
		Policy: progress.Policy, WasAskedFor: progress.Operation != nil, Commit: progress.Commit,
		WhereToSet: s.ws.WhereToSet(),
	}.Judge()
}

func (s situation) variablesChanged() bool {
	planned, wanted := s.current.Run.Inputs, s.desired.Inputs
	return wanted.Variables != planned.Variables || wanted.Dependencies != planned.Dependencies
}

// withSavedPlan discards a saved plan, keeps it waiting, or releases it.
func (d *decider) withSavedPlan() {
	if d.run == nil || d.run.Status.Summary == nil {
		d.fail(api.ReasonApplyFailed, "The Run was deleted with its saved plan. A new plan needs its own approval.")
		return
	}
	d.noteProjects()
	d.noteFreeze()
	d.noteNewerCommit()
	d.noteCheckedCommit()
	awaitsApproval := d.countApprovals()
	cause := d.staleness()
	if cause == "" {
		d.status.ObservedGeneration = d.ws.Generation
	}
	switch {
	case d.isRejected():
		d.reject()
	case cause != "":
		d.discardSavedPlan(cause)
	case d.status.Run.Approval != nil && d.quorum().missing > 0:
		d.discard("its Project now asks for other approvers")
	case cmp.Or(d.status.AwaitingApproval, &api.AwaitingApproval{}).Needed > 0 && !d.needsApproval():
		d.discard("the Project's rule that it waited for has gone")
	case awaitsApproval:
		d.awaitApproval()
	default:
		d.releasePlan()
	}
}

// countApprovals takes in those that are in hand, and reports whether the plan needs more.
func (d *decider) countApprovals() (needsMore bool) {
	if !d.needsApproval() {
		return false
	}
	d.countApprovers()
	return !d.isApprovedEnough()
}

// mayReleasePlan reports a saved plan that no approval is missing for, so that the other gates will be asked.
func (f *facts) mayReleasePlan() bool {
	d := newDecider(f)
	d.noteFollowing()
	return f.run != nil && f.run.Status.Summary != nil && !d.countApprovals()
}

// discardSavedPlan still records an approval that came too late.
func (d *decider) discardSavedPlan(cause string) {
	if d.status.AwaitingApproval != nil && d.approved() && d.isApprovedEnough() {
		d.noteApproval()
	}
	d.discard(cause)
}

func (f *facts) isRejected() bool { return f.verdict(api.AnnotationRejected).given }

func (d *decider) reject() {
	var next string
	switch d.status.Run.Work() {
	case api.RunOperation:
		next = "The Operation is over, and is not planned again."
	case api.RunDestroy:
		next = "To plan the destroy again, set the annotation " + api.AnnotationReconcileRequest + "."
	default:
		next = "The next change or drift check plans again, and so does the annotation " +
			api.AnnotationReconcileRequest + "."
	}
	d.end(api.ResultRejected, api.ReasonPlanRejected,
		fmt.Sprintf("The plan of run %s was rejected%s. %s", d.status.CurrentRunID, by(d.rejecter()), next))
}

func (f *facts) rejecter() string { return f.verdict(api.AnnotationRejected).by }

func by(person string) string {
	if person == "" {
		return ""
	}
	return " by " + person
}

// planWasShown is false in the pass that first sees the plan.
func (s situation) planWasShown() bool { return s.ws.Status.Run.Stage == api.StagePlanned }

// approved does not count an approval that was there before the plan was shown, since that was given blind.
func (s situation) approved() bool {
	return s.verdict(api.AnnotationApproved).given && s.planWasShown()
}

// reviewed reports a review on a forge that may stand in for the approval.
func (s situation) reviewed() bool {
	isOfThisPlan := s.review.RunID == s.current.CurrentRunID && len(s.review.Reviewers) > 0 && s.planWasShown()
	return isOfThisPlan && s.outdated() == nil && !s.isBeyondReview()
}

// releasePlan takes a plan that is approved, or need not be, to the other gates.
func (d *decider) releasePlan() {
	progress := d.status.Run
	if d.needsApproval() {
		d.noteApproval()
	}
	d.status.AwaitingApproval = nil
	if d.checks.follower && !progress.Ordered {
		d.discard("it was planned before the Rollout ordered this Workspace")
	} else if ruled := d.askGates(startApply); ruled.open() {
		progress.Stage = api.StageApplying
		d.noteUnmergedApplied()
		d.showJob()
	} else {
		progress.WasFrozen = progress.WasFrozen || d.status.Frozen != nil
		d.show(ruled, api.PhasePlanned)
	}
}

func (d *decider) noteApproval() {
	progress := d.status.Run
	progress.Approval = &api.Approval{Time: metav1.NewTime(d.now), Approver: strings.Join(progress.Approvers, ", ")}
	if slices.ContainsFunc(progress.Approvers,
		func(name string) bool { return strings.HasPrefix(name, api.ForgePrefix) }) {
		progress.Approval.PullRequest = cmp.Or(d.review.PullRequest, d.run.Annotations[api.AnnotationPullRequest])
	}
}

func (d *decider) awaitApproval() {
	ruled := d.askGates(startApply)
	if !ruled.gate.approvable {
		d.show(ruled, api.PhasePlanned)
		return
	}
	waiting := cmp.Or(d.status.AwaitingApproval, &api.AwaitingApproval{
		RunID: d.status.CurrentRunID, Commit: d.status.Run.Commit, Summary: *d.run.Status.Summary,
		Since: metav1.NewTime(d.now),
	})
	waiting.Caution, waiting.BeyondReview, waiting.Outdated = d.caution(), d.isBeyondReview(), d.outdated()
	waiting.QuietUntil = d.quietUntil(waiting)
	sentences := []string{fmt.Sprintf("The plan has %s.", waiting.Summary)}
	if !ruled.gate.caution {
		sentences = append(sentences, ruled.hold.message)
	}
	if waiting.Caution != "" {
		sentences = append(sentences, waiting.Caution)
	}
	if waiting.Outdated != nil {
		sentences = append(sentences, waiting.Outdated.String())
	}
	if d.status.Frozen != nil {
		sentences = append(sentences, d.status.Frozen.String())
	}
	ruled.hold.message = strings.Join(append(sentences, d.askForApprovers(waiting)), " ")
	d.status.AwaitingApproval = waiting
	d.show(ruled, api.PhasePlanned)
}

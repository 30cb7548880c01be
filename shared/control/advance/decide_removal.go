package advance

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
)

// A Workspace whose root has gone from git stays, and starts nothing, until a person deletes it or the root comes
// back. A set or a ClaimSource says so in an annotation. Any other Workspace learns it from a run.

// isRemoved is api.Workspace.IsRemoved for the status as decided so far.
func (s situation) isRemoved() bool {
	if s.ws.IsRendered() {
		return s.ws.IsRemoved()
	}
	return s.current.Removed != nil
}

// noteRemoval comes after the stage's own decision.
func (d *decider) noteRemoval() {
	run := d.status.Run
	sawNoFiles := run.Result() != "" && !run.Result().Succeeded() && run.Commit == ""
	hasLookedAgain := run.Work() == api.RunReconcile && run.Stage != api.StagePlanning && !sawNoFiles &&
		d.status.CurrentRunTrigger != api.TriggerRestore && !d.deleting()
	switch {
	case d.ws.IsRendered() && d.ws.IsRemoved():
		d.status.Removed = &api.Removal{Commit: d.annotation(api.AnnotationClaimRemoved)}
	case d.ws.IsRendered(), hasLookedAgain && !foundNoRoot(run):
		d.status.Removed = nil
	}
}

func foundNoRoot(run *api.RunProgress) bool {
	return run.Result() == api.ResultDiscarded && run.Outcome.Reason == api.ReasonRemoved
}

// lostItsRoot tells a folder that has been deleted from a source.path that never led anywhere.
func (s situation) lostItsRoot() bool {
	if !s.run.Status.LacksRoot || s.current.Run.Work() != api.RunReconcile ||
		s.current.CurrentRunTrigger == api.TriggerRestore {
		return false
	}
	if s.ws.IsRendered() {
		return s.ws.IsRemoved()
	}
	if applied := s.current.LastSuccess.GetInputs().Ref; applied != "" && applied != s.current.Run.Inputs.Ref {
		return false // The root may still be on the branch that it was applied from.
	}
	if applied := s.current.AppliedSource; applied != "" {
		return applied == inputs.Location(s.run.Spec.WorkspaceSpec.Source)
	}
	return s.appliedCommit() != ""
}

func (d *decider) endWithoutRoot() {
	commit := d.status.Run.Commit
	if d.status.Removed == nil && !d.ws.IsRendered() {
		d.status.Removed = &api.Removal{Commit: commit}
	}
	d.end(api.ResultDiscarded, api.ReasonRemoved,
		fmt.Sprintf("Commit %.12s has no folder %s.", commit, d.run.Spec.WorkspaceSpec.Source.Path))
}

// appliedCommit is what a backup, or a person, says was last applied.
func (f *facts) appliedCommit() string {
	if commit := f.annotation(api.AnnotationAppliedCommit); address.IsCommit(commit) {
		return commit
	}
	return ""
}

// mayRegainBasis reports that the Run which a destroy needs is missing, and that a plan of the last applied commit can
// take its place. That plan only observes.
func (s situation) mayRegainBasis() bool {
	return inputs.DestroyBasis(s.current) == "" && (s.ws.Spec.Source.RepoURL == "" || s.appliedCommit() != "")
}

// triggerWhenRemoved starts no drift check, since that would find the same.
func (s situation) triggerWhenRemoved() api.Trigger {
	last := s.current.LastFullRun
	hasTried := last != nil && last.Trigger == api.TriggerRestore && last.GetRun().Result() != api.ResultDiscarded
	switch {
	case s.mayRegainBasis() && (!hasTried || s.requests().Any()):
		return api.TriggerRestore
	case s.ws.IsRendered():
		return ""
	case s.requests().Any():
		return api.TriggerManual
	case s.desired.Inputs.Configuration != last.GetRun().GetInputs().Configuration:
		return api.TriggerConfiguration
	case s.newRevision() != "":
		return api.TriggerRevision
	case last.GetRun().Result() == api.ResultFailed && !hasTried && s.reached(last.GetRun().RetryTime):
		return api.TriggerRetry // It never saw whether the root is back.
	default:
		return ""
	}
}

func (d *decider) showRemoval() {
	message := d.whatWasRemoved()
	switch success := d.status.LastSuccess; {
	case success != nil && success.Commit != "":
		message += fmt.Sprintf(" A destroy would use commit %.12s.", success.Commit)
	case inputs.DestroyBasis(&d.status) != "":
	case d.mayRegainBasis():
		message += " It cannot be destroyed yet, since the plan of what was last applied has failed: " +
			"see magos logs, and try again with magos reconcile."
	default:
		message += " It cannot be destroyed until you name the last applied commit, in full, in the annotation " +
			api.AnnotationAppliedCommit + "."
	}
	d.status.MarkWaiting(api.PhasePending, api.ReasonRemoved, message)
}

func (s situation) whatWasRemoved() string {
	what, commit := "Its folder "+s.ws.Spec.Source.Path+" is gone", s.annotation(api.AnnotationClaimRemoved)
	switch labels := s.ws.Labels; {
	case labels[api.LabelClaimSource] != "":
		what = "ClaimSource " + labels[api.LabelClaimSource] + " no longer has its claim"
	case labels[api.LabelWorkspaceSet] != "":
		what = "WorkspaceSet " + labels[api.LabelWorkspaceSet] + " no longer has its root " + s.ws.Spec.Source.Path
	default:
		commit = s.current.Removed.Commit
	}
	return fmt.Sprintf("%s, as of commit %.12s. %s", what, commit, leftStanding(s.current.State))
}

func leftStanding(state *api.StateInfo) string {
	switch {
	case state == nil:
		return "Its resources are left standing."
	case state.Resources == 1:
		return "1 resource is left standing."
	default:
		return fmt.Sprintf("%d resources are left standing.", state.Resources)
	}
}

func (d *decider) removalNotices() []api.Notice {
	if d.status.Removed == nil || d.ws.Status.Removed != nil {
		return nil
	}
	notice := workspaceNotice(d.ws, events.TypeRemoved, api.ActionRemoval, cut(d.whatWasRemoved(), maxNoticeRunes))
	notice.ID += fmt.Sprint("-", d.status.Outbox.Count) // A folder may go twice in one generation.
	notice.Commit, notice.Reason = cut(d.status.Removed.Commit, maxFieldRunes), api.ReasonRemoved
	return []api.Notice{notice}
}

// destroysRemovedRoot leaves alone a plain Workspace that was simply deleted with deletionPolicy: Destroy. Its folder
// and its manifest often go in one commit, and which is noticed first must not matter.
func destroysRemovedRoot(s situation) *hold {
	wasAskedFor := s.annotation(api.AnnotationRemoval) != "" || s.annotation(api.AnnotationClaimRemoved) != ""
	if s.current.Run.Work() != api.RunDestroy || !wasAskedFor {
		return nil
	}
	return &hold{reason: api.ReasonPlanSucceeded, message: "A removed root is destroyed only with approval."}
}

// describeDeletion is for the last record of a Workspace. It names whoever decided about a removed root.
func (f *facts) describeDeletion(destroyed bool) (message, by string) {
	switch {
	case destroyed:
		return "Deleted. Its infrastructure was destroyed.", f.signer(api.AnnotationRemoval, api.RemovalDestroy)
	case f.ws.IsRemoved():
		return "Deleted after its root was removed. " + leftStanding(f.ws.Status.State) + " Its state is kept.",
			f.signer(api.AnnotationRemoval, api.RemovalForget)
	default:
		return "Deleted. Its infrastructure and state are kept.", ""
	}
}

// tidyRemoval drops a decision whose deletion never came, and a commit that the status has overtaken. While the
// deletionPolicy that the decision set is there, so is the decision, or a later deletion would destroy unasked.
func (f *facts) tidyRemoval(annotations map[string]string) {
	if !f.deleting() && !f.ws.IsRemoved() && f.ws.Spec.DeletionPolicy != api.DeletionDestroy {
		delete(annotations, api.AnnotationRemoval)
	}
	if f.ws.Status.AppliedSource != "" && f.ws.Status.LastSuccess != nil {
		delete(annotations, api.AnnotationAppliedCommit)
	}
}

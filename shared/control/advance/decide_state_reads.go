package advance

import (
	"fmt"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// reportsStateReads is true of a whole plan that read other states than the last, and of a failed one that read any.
func (f *facts) reportsStateReads() bool {
	progress, reads := f.ws.Status.Run, f.run.Status.StateReads
	isWholePlan := progress.Stage == api.StagePlanning && progress.Kind == api.RunReconcile && !progress.IsProbing()
	switch {
	case !isWholePlan || f.deleting():
		return false
	case f.report().Verdict == api.VerdictSucceeded:
		return !api.SameStateReads(reads, f.ws.Status.StateReads)
	default:
		return f.report().Verdict == api.VerdictFailed && len(reads) > 0
	}
}

// takeStateReads credits the run with the outputs that it was found to read, unless they have changed since it began.
// Otherwise every new read would outdate the plan that brought it.
func (d *decider) takeStateReads() {
	if d.desired == nil || !d.reportsStateReads() {
		return
	}
	progress := d.status.Run
	d.status.StateReads = d.run.Status.DeepCopy().StateReads
	changedMeanwhile := d.desired.dependenciesAsStarted != progress.Inputs.Dependencies ||
		d.status.LastReconcileTime.Before(&d.desired.States.LastChange)
	if !changedMeanwhile {
		progress.Inputs.Dependencies = d.desired.Inputs.Dependencies
	}
}

// mayHaveReadTooSoon reports a failed plan that reads an output which is still to come, or has only just come. One
// commit often adds an output and its first use.
func (s situation) mayHaveReadTooSoon() bool {
	if s.desired == nil || !s.reportsStateReads() || s.ws.Spec.Terraform.Terragrunt != nil {
		return false
	}
	return s.desired.States.Expected != "" || s.desired.Inputs.Dependencies != s.current.Run.Inputs.Dependencies
}

func (d *decider) awaitState(failure string) {
	if expected := d.desired.States.Expected; expected != "" {
		d.end(api.ResultDiscarded, api.ReasonAwaitingDependency, fmt.Sprintf(
			"Waiting for %s, whose run is open. The plan failed without it: %s", expected, failure))
	} else {
		d.discard("an output that it reads changed while it was planning")
	}
}

// awaitedStateInVain reports a wait that awaitState began, for a run that has ended without giving the output.
func (s situation) awaitedStateInVain(last *api.RunProgress) bool {
	return last.Outcome.Reason == api.ReasonAwaitingDependency && s.ws.Spec.Terraform.Terragrunt == nil &&
		s.desired.States.Expected == ""
}

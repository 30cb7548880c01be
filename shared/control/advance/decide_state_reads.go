package advance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

// reportsStateReads is true of a whole plan that read other states than the last, and of a failed one that read any.
func (f *facts) reportsStateReads() bool {
	switch {
	case !f.isMakingWholePlan() || f.deleting():
		return false
	case f.report().Verdict == api.VerdictSucceeded:
		return !slices.EqualFunc(f.foundStateReads(), f.ws.Status.StateReads, api.StateRead.Same)
	default:
		return f.report().Verdict == api.VerdictFailed && len(f.run.Status.StateReads) > 0
	}
}

func (f *facts) isMakingWholePlan() bool {
	progress := f.ws.Status.Run
	return progress.HasJob() && progress.Stage == api.StagePlanning && progress.Kind == api.RunReconcile &&
		!progress.IsProbing()
}

func (d *decider) noteStateReads() {
	switch {
	case !d.deleting() && d.desired != nil:
		d.status.StateReads, d.status.StateReadsChange = d.desired.States.Reads, d.desired.States.Change
	case d.deleting() && d.isMakingWholePlan() && d.run != nil:
		// The order of destroys goes by these, so a deleted Workspace gains reads and loses none.
		known := d.status.StateReads
		d.status.StateReads = api.KeepSeen(api.MergeStateReads(slices.Concat(d.run.Status.StateReads, known)...), known)
	}
}

// mayHaveReadTooSoon reports a plan that failed for want of an output which is still to come, or has only just come.
// One commit often adds an output and its first use.
func (s situation) mayHaveReadTooSoon(failure string) bool {
	if s.desired == nil || !s.reportsStateReads() || s.ws.Spec.Terraform.Terragrunt != nil {
		return false
	}
	return s.expectedIn(failure) != nil || s.desired.Inputs.Dependencies != s.current.Run.Inputs.Dependencies
}

// expectedIn is an output on its way that a text names in quotes, as the engines do with one that is missing.
func (s situation) expectedIn(text string) *inputs.ExpectedOutput {
	for _, output := range s.desired.States.Expected {
		if strings.Contains(text, strconv.Quote(output.Name)) {
			return &output
		}
	}
	return nil
}

func (d *decider) awaitState(failure string) {
	if output := d.expectedIn(failure); output != nil {
		d.end(api.ResultDiscarded, api.ReasonAwaitingDependency, fmt.Sprintf(
			"Waiting for output %q in the state of %s, whose run is open. The plan failed without it: %s",
			output.Name, output.Workspace, failure))
	} else {
		d.discard("an output that it reads changed while it was planning")
	}
}

// awaitedStateInVain reports a wait that awaitState began, for a run that has ended without giving the output.
func (s situation) awaitedStateInVain(last *api.RunProgress) bool {
	return last.Outcome.Reason == api.ReasonAwaitingDependency && s.ws.Spec.Terraform.Terragrunt == nil &&
		s.expectedIn(last.Outcome.Message) == nil
}

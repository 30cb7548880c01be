package pullrequest

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// runAfter picks, from a Workspace's Runs in order, the one that says what became of the merge.
func runAfter(
	merge *api.Merge, preview *api.Preview, runs []api.Run, hasAllOutputs bool,
) (picked *api.Run, final bool) {
	status := &preview.Status
	followed := cmp.Or(status.Merged, &api.MergedRun{}).RunID != ""
	isDirect := preview.Spec.Cause != api.CauseUpstream
	for i := range runs {
		run := &runs[i]
		trigger := run.Spec.Trigger
		same := status.Found != nil && status.Found.Identity.Changes != "" && status.Found.Identity == identityOf(run)
		later := picked != nil || (run.Spec.Number > status.AfterRun && !run.CreationTimestamp.Before(&merge.Time) &&
			(followed || (trigger != api.TriggerScheduled && trigger != api.TriggerRetry)))
		atMerge := isDirect && run.Status.Commit != "" && run.Status.Commit == merge.Commit
		if trigger == api.TriggerOperation || (!later && !atMerge && (!same || run.Spec.Number <= status.AfterRun)) {
			continue
		}
		picked = run
		// One that uses changed outputs may run for its own files first, and again for each of its producers.
		isLast := len(status.Upstream) == 0 || same || (hasAllOutputs && i == len(runs)-1)
		if result := run.Status.Result; result == api.ResultRejected ||
			(isLast && (result.Succeeded() || result == api.ResultDenied)) {
			return run, true
		}
	}
	return picked, false
}

// describeRun goes by the Workspace for its latest run, whose Run may not have its result yet.
func describeRun(merged *api.MergedRun, ws *api.Workspace, run *api.Run) {
	merged.RunID, merged.Stage, merged.Waiting, merged.NotReleased = run.Spec.ID, api.StageEnded, false, nil
	merged.Result, merged.Message, merged.Approver = run.Status.Result, bounded(run.Status.Message), run.Status.Reviewer
	merged.Frozen = ""
	if progress := ws.Status.Run; ws.Status.CurrentRunID == run.Spec.ID && progress.Open() {
		merged.Stage, merged.Waiting = progress.Stage, ws.Status.AwaitingApproval != nil
		merged.Message, merged.Approver = "", cmp.Or(progress.Approval, &api.Approval{}).Approver
		if ws.Status.Frozen != nil {
			merged.Frozen = ws.Status.Frozen.String()
		}
	}
}

// isAtWork reports a run that will move on without a person.
func isAtWork(merged *api.MergedRun) bool {
	return merged != nil && !merged.Final && merged.Stage != "" && merged.Stage != api.StageEnded && !merged.Waiting &&
		merged.Frozen == ""
}

// standInFor is what a Workspace's status tells of its latest Run. It has no name.
func standInFor(ws *api.Workspace) (run api.Run) {
	status := &ws.Status
	run.CreationTimestamp, run.Status.Commit = *cmp.Or(status.LastReconcileTime, &metav1.Time{}), status.Run.Commit
	run.Spec = api.RunSpec{ID: status.CurrentRunID, Number: status.Run.Number, Trigger: status.CurrentRunTrigger}
	return run
}

package advance

import (
	"cmp"
	"context"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// keptChecks is how many uneventful drift checks stay in the history, apart from the real runs.
	keptChecks = 2
	// keptEdits is how many edits of the state can be rolled back.
	keptEdits = 10
)

// record copies an ended run's outcome to its Run, after removing what only an open run needs.
// It comes before any decision, so no later run can start and leave this one unrecorded.
func (a *Advancer) record(ctx context.Context, f *facts) error {
	if progress := f.ws.Status.Run; progress.IsProbe() && !progress.Open() {
		return a.recordProbe(ctx, f)
	}
	if f.ws.Status.Run.Open() || (f.run != nil && f.run.Status.Result != "") {
		return nil
	}
	if err := a.markOperation(ctx, f.ws); err != nil {
		return err
	}
	if err := a.tellRoutine(ctx, f); err != nil || f.run == nil {
		return err
	}
	return execution.Close(ctx, a.env.Client, f.run, *f.ws.Status.Run.Outcome)
}

// tellRoutine spares an uneventful drift check the write that takes Notices out of the outbox. They are offered to the
// sink here, and the Run's result, which is written next, is the receipt. If the sink does not take them at once,
// they become ordinary Notices.
func (a *Advancer) tellRoutine(ctx context.Context, f *facts) error {
	box := &f.ws.Status.Outbox
	mayOffer := (f.run != nil || f.ws.Status.Run.IsProbe()) && !box.Pending()
	if !slices.ContainsFunc(box.Notices, isRoutine) || (mayOffer && a.outbox.Offer(ctx, f.ws, box.Notices)) {
		return nil
	}
	for i := range box.Notices {
		box.Notices[i].SinkOnly = box.Notices[i].SinkOnly || box.Notices[i].Routine
	}
	makePending(box)
	f.ws.Status.Due = due.EachTick
	defer a.wakeNotify(ctx, f.ws)
	return movedIfGone(a.env.Client.UpdateStatus(ctx, f.ws))
}

func (a *Advancer) remove(ctx context.Context, obj kube.Object) error {
	return kube.IgnoreNotFound(a.env.Client.Delete(ctx, obj))
}

func (a *Advancer) listHistory(
	ctx context.Context, ws *api.Workspace,
) (runs api.RunList, jobs batchv1.JobList, err error) {
	query := kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	// The kind Run may be the first to go when the product is removed.
	if err = kube.IgnoreNotFound(a.env.Client.List(ctx, query, &runs)); err == nil {
		err = a.env.Client.List(ctx, query, &jobs)
	}
	runs.Items = slices.DeleteFunc(runs.Items, func(run api.Run) bool { return run.Spec.OwnerUID != ws.UID })
	return runs, jobs, err
}

// pruneHistory removes earlier runs' finished Jobs, and the Runs past the limit.
func (a *Advancer) pruneHistory(ctx context.Context, f *facts) error {
	runs, jobs, err := a.listHistory(ctx, f.ws)
	if err != nil {
		return err
	}
	earlier := slices.DeleteFunc(runs.Items, func(run api.Run) bool {
		return run.Spec.Number >= f.ws.Status.Run.Number
	})
	surplus := surplusRuns(earlier, &f.ws.Status, f.settings.RunHistory)
	return execution.Prune(ctx, a.env.Client, jobs.Items, earlier, surplus)
}

// weight sorts Runs into those that are counted apart, so that none pushes out a weightier one.
type weight int

const (
	uneventful weight = iota
	ordinary
	// lasting Runs applied, or have a person's verdict.
	lasting
	// stateEdit Runs hold the state from before them.
	stateEdit
)

func weightOf(run *api.Run) weight {
	switch result, order := run.Status.Result, cmp.Or(run.Spec.Apply, &api.ApplyOrder{}); {
	case run.Spec.Apply != nil && run.Status.StateCopy != nil:
		return stateEdit
	case result == api.ResultApplied || result == api.ResultRejected || run.Status.Reviewed || order.Approval != nil:
		return lasting
	case run.Spec.Trigger == api.TriggerScheduled && result != api.ResultFailed:
		return uneventful
	default:
		return ordinary
	}
}

func surplusRuns(runs []api.Run, status *api.WorkspaceStatus, limit int) (surplus []api.Run) {
	slices.SortFunc(runs, func(a, b api.Run) int { return cmp.Compare(b.Spec.Number, a.Spec.Number) })
	room := map[weight]int{lasting: limit, ordinary: limit, uneventful: keptChecks, stateEdit: keptEdits}
	operation := cmp.Or(status.Run.GetOperation(), &api.TakenOperation{})
	for _, run := range runs {
		needed := run.Spec.ID == inputs.DestroyBasis(status) || run.Spec.ID == operation.Spec.RollsBackRun() ||
			(status.Recovery.Hold != nil && run.Spec.ID == status.Recovery.Hold.RunID)
		if room[weightOf(&run)]--; room[weightOf(&run)] < 0 && !needed {
			surplus = append(surplus, run)
		}
	}
	return surplus
}

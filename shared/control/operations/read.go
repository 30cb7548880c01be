package operations

import (
	"cmp"
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// read has a runner copy the state, beside the Workspace's own runs. Its Run, and with that the copy, belongs to the
// Operation.
func (s Syncer) read(
	ctx context.Context, operation *api.Operation, ws *api.Workspace, status *api.OperationStatus,
) error {
	status.RunID = names.PreviewRunID(operation.UID, 1)
	client, ref := s.Env.Client, execution.Ref{
		Namespace: ws.Namespace, Workspace: ws.Name, RunID: status.RunID,
		Kind: runprotocol.KindFor(api.OwnerOperation, api.RunOperation, runprotocol.Plan),
	}
	job, err := execution.Gather(ctx, client, ref, s.Env.Now())
	if err == nil && job.Run == nil {
		var run *api.Run
		if run, err = s.orderRead(ctx, operation, ws, ref); run == nil && err == nil {
			status.End(api.ResultDiscarded, api.ReasonNotRun, "No run of "+ws.Name+" has opened its state yet.")
			return nil
		} else if err == nil {
			err = job.Create(ctx, client, run)
		}
	}
	if errors.Is(err, execution.ErrMoved) {
		return s.read(ctx, operation, ws, status)
	}
	if err == nil && job.Run != nil && job.Run.Status.Result == "" && job.MayLaunch(s.Env.Now()) {
		err = job.Launch(ctx, client, runjob.Options{Settings: s.Env.Settings}, s.Env.Now())
	}
	if err != nil {
		return err
	}
	describeRead(status, job, job.Observe(s.Env.Now()))
	return s.closeRead(ctx, job.Run, status)
}

// closeRead closes the Run of a read that has ended. run may be nil.
func (s Syncer) closeRead(ctx context.Context, run *api.Run, status *api.OperationStatus) error {
	if status.Result == "" || run == nil || run.Status.Result != "" {
		return nil
	}
	return execution.Close(ctx, s.Env.Client, run, api.Outcome{
		Result: status.Result, Reason: status.Reason, Message: status.Message,
		EndTime: new(metav1.NewTime(s.Env.Now())),
	})
}

// abandonRead takes the account away from a read whose Workspace has gone.
func (s Syncer) abandonRead(ctx context.Context, operation *api.Operation, status *api.OperationStatus) error {
	name := names.Run(operation.Spec.Workspace, names.PreviewRunID(operation.UID, 1))
	run, err := kube.Find[api.Run](ctx, s.Env.Client, operation.Namespace, name)
	return cmp.Or(err, s.closeRead(ctx, run, status))
}

func describeRead(status *api.OperationStatus, job execution.Facts, seen execution.Observation) {
	switch {
	case job.Run != nil && job.Run.Status.Result != "": // The Run was closed, and the Operation's own write failed.
		status.End(job.Run.Status.Result, job.Run.Status.Reason, job.Run.Status.Message)
	case job.Verdict() == api.VerdictSucceeded && job.Run.Status.StateCopy != nil:
		status.End(api.ResultObserved, api.ReasonStateRead, "The state has been read.")
	case seen.State == execution.Reported:
		reason, message := job.Failure()
		status.End(api.ResultFailed, reason, message)
	case seen.State == execution.GivenUp:
		status.End(api.ResultFailed, seen.Reason, seen.Message)
	case seen.State == execution.Lost:
		status.End(api.ResultFailed, api.ReasonPlanFailed, "The runner gave no answer: "+seen.Message)
	default:
		status.MarkWaiting(api.PhaseReconciling, api.ReasonTakenUp, cmp.Or(seen.Message, "A runner reads the state."))
	}
}

// orderRead copies the order of the newest run that reached the state, so that no later commit or edit is in its way.
func (s Syncer) orderRead(
	ctx context.Context, operation *api.Operation, ws *api.Workspace, ref execution.Ref,
) (*api.Run, error) {
	var runs api.RunList
	query := kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	err := s.Env.Client.List(ctx, query, &runs)
	runs.Items = slices.DeleteFunc(runs.Items, func(run api.Run) bool {
		return run.Spec.OwnerUID != ws.UID || run.Status.State == nil
	})
	if err != nil || len(runs.Items) == 0 {
		return nil, err
	}
	basis := slices.MaxFunc(runs.Items, func(a, b api.Run) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	run := &api.Run{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ws.Namespace, Name: ref.RunName(), Labels: names.RunLabels(ws.Name, ref.RunID),
			OwnerReferences: kube.OwnedBy(operation),
		},
		Spec: api.RunSpec{
			Workspace: ws.Name, OwnerUID: operation.UID, ID: ref.RunID, Number: 1, Trigger: api.TriggerOperation,
			Kind: api.RunOperation, Inputs: basis.Spec.Inputs, Commit: basis.Status.Commit, Policy: api.PolicyObserve,
			RunConfig: basis.Spec.RunConfig, Footprint: ws.Status.Footprint,
			Operation: &api.TakenOperation{Name: operation.Name, UID: operation.UID, Spec: operation.Spec},
		},
	}
	run.Labels[ref.Kind.OwnerLabel] = operation.Name
	return run, nil
}

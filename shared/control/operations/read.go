package operations

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// readPatience ends a read whose pod does not start, or hangs.
const readPatience = 10 * time.Minute

// read has a runner copy the state, beside the Workspace's own runs and with the rights of a preview. Its Run, and
// with that the copy, belongs to the Operation.
func (s Syncer) read(
	ctx context.Context, operation *api.Operation, ws *api.Workspace, status *api.OperationStatus,
) error {
	status.RunID = names.PreviewRunID(operation.UID, 1)
	client, name := s.Env.Client, names.Run(ws.Name, status.RunID)
	fail := func(message string) { status.End(api.ResultFailed, api.ReasonPlanFailed, message) }
	// The Job and its pods come first: a runner reports before it ends.
	job, err := kube.Find[batchv1.Job](ctx, client, ws.Namespace, names.Job(name, names.JobPreview))
	if err != nil {
		return err
	}
	pods, err := runjob.ListPods(ctx, client, ws.Namespace, status.RunID, names.JobPreview)
	if err != nil {
		return err
	}
	hasEnded := runjob.End(job) != nil || runjob.IsKeptBySidecar(pods)
	run, err := kube.Find[api.Run](ctx, client, ws.Namespace, name)
	if run == nil && err == nil {
		run, err = s.createRead(ctx, operation, ws, status.RunID)
	}
	if err != nil {
		return err
	}
	if run == nil {
		status.End(api.ResultDiscarded, api.ReasonNotRun, "No run of "+ws.Name+" has opened its state yet.")
		return nil
	}
	switch report := cmp.Or(run.Status.Plan, &api.Report{}); {
	case report.Verdict == api.VerdictSucceeded && run.Status.StateCopy != nil:
		status.End(api.ResultObserved, api.ReasonStateRead, "The state has been read.")
	case report.Verdict != "":
		fail(report.Message)
	case hasEnded || s.Env.Now().Sub(operation.CreationTimestamp.Time) > readPatience:
		fail("Job " + names.Job(name, names.JobPreview) + " gave no answer. Check its pod and its Events.")
	default:
		status.MarkWaiting(api.PhaseReconciling, api.ReasonTakenUp, "A runner reads the state.")
		if job == nil {
			err = runjob.Launch(ctx, client, run, runprotocol.Plan, runjob.Options{Settings: s.Env.Settings})
		}
		if runjob.Refusal(err) == "" {
			return err
		}
		fail(runjob.Refusal(err))
	}
	if run.Status.Result != "" {
		return nil
	}
	run.Status.Outcome = api.Outcome{Result: status.Result, Reason: status.Reason, Message: status.Message}
	return errors.Join(runjob.RevokeAccess(ctx, client, ws.Namespace, name), client.UpdateStatus(ctx, run))
}

// createRead copies the order of the newest run that reached the state, so that no later commit or edit is in its way.
func (s Syncer) createRead(
	ctx context.Context, operation *api.Operation, ws *api.Workspace, id string,
) (*api.Run, error) {
	var runs api.RunList
	query := kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	err := s.Env.Client.List(ctx, query, &runs)
	runs.Items = slices.DeleteFunc(runs.Items, func(run api.Run) bool {
		return run.Spec.WorkspaceUID != ws.UID || run.Status.State == nil
	})
	if err != nil || len(runs.Items) == 0 {
		return nil, err
	}
	basis := slices.MaxFunc(runs.Items, func(a, b api.Run) int { return cmp.Compare(a.Spec.Number, b.Spec.Number) })
	run := &api.Run{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ws.Namespace, Name: names.Run(ws.Name, id), Labels: names.RunLabels(ws.Name, id),
			OwnerReferences: kube.OwnedBy(operation),
		},
		Spec: api.RunSpec{
			Workspace: ws.Name, WorkspaceUID: operation.UID, ID: id, Number: 1, Trigger: api.TriggerOperation,
			Kind: api.RunOperation, Inputs: basis.Spec.Inputs, Commit: basis.Status.Commit, Policy: api.PolicyObserve,
			RunConfig: basis.Spec.RunConfig, Preview: &api.PreviewOrder{},
			Operation: &api.TakenOperation{Name: operation.Name, UID: operation.UID, Spec: operation.Spec},
		},
	}
	run.Labels[api.LabelOperation] = operation.Name
	return run, s.Env.Client.Create(ctx, run)
}

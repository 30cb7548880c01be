package operate

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/wait"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Undecided is a request that was written, and of which it is not known yet whether it came in time.
type Undecided string

func (u Undecided) Error() string { return string(u) }

// Reject ends the run that the person was shown, and no other. Without an error, that run applies nothing.
//
// Until a plan is released, the conditional write decides: a function that is releasing it must read again. After
// that, a function and the runner race to reserve the apply, and the Run says which of them did.
func (o *Operator) Reject(ctx context.Context, plan explain.WaitingPlan) error {
	ws, err := o.annotate(ctx, plan.Namespace, plan.Name, func(ws *api.Workspace) (map[string]string, error) {
		var run *api.Run
		if ws.Status.CurrentRunID != plan.RunID || ws.Status.Run.Stage == api.StageApplying {
			var err error
			if run, err = o.findRun(ctx, plan); err != nil {
				return nil, err
			}
		}
		return rejection(ws, run, plan.RunID)
	})
	if err != nil || ws.Status.CurrentRunID != plan.RunID || ws.Status.Run.Stage != api.StageApplying {
		return err
	}
	var isSettled bool
	_ = wait.PollUntilContextTimeout(ctx, pollInterval/2, patience, true, func(ctx context.Context) (bool, error) {
		run, _ := o.findRun(ctx, plan) // One that cannot be read settles nothing.
		isSettled, err = raceForApply(run, plan)
		return isSettled, nil
	})
	if !isSettled {
		return Undecided(fmt.Sprintf("run %s of %s was already released, and no function has taken in the rejection "+
			"yet, so its apply may still begin: see what it does, and run magos check", plan.RunID, plan.Name))
	}
	return err
}

func (o *Operator) findRun(ctx context.Context, plan explain.WaitingPlan) (*api.Run, error) {
	return kube.Find[api.Run](ctx, o.Client, plan.Namespace, names.Run(plan.Name, plan.RunID))
}

// rejection is the annotation to write. A repeat needs none. The Run is for an earlier run, or a released one.
func rejection(ws *api.Workspace, run *api.Run, runID string) (map[string]string, error) {
	isLatest := ws.Status.CurrentRunID == runID
	var result api.Result
	if isLatest {
		result = ws.Status.Run.Result()
	} else if run != nil {
		result = run.Status.Result
	}
	switch {
	case result == api.ResultRejected:
		return nil, nil
	case result != "":
		return nil, refuse("run %s of %s has ended as %s, so it cannot be rejected", runID, ws.Name, result)
	case !isLatest:
		return nil, refuse("run %s is not the latest of %s: look at that one first", runID, ws.Name)
	case ws.Status.Run.IsProbe():
		return nil, refuse("run %s of %s is a drift check that has found nothing to apply so far", runID, ws.Name)
	case explain.HasBegunToApply(run):
		return nil, tooLate(ws.Name, runID)
	case ws.Annotations[api.AnnotationRejected] == runID:
		return nil, nil
	default:
		return map[string]string{api.AnnotationRejected: runID}, nil
	}
}

// raceForApply says whether the apply has been reserved, and fails if it was by a runner.
func raceForApply(run *api.Run, plan explain.WaitingPlan) (isSettled bool, _ error) {
	if explain.HasBegunToApply(run) {
		return true, tooLate(plan.Name, plan.RunID)
	}
	return run != nil && (run.Status.Apply != nil || run.Status.Result != ""), nil
}

func tooLate(workspace, runID string) error {
	return refuse("run %s of %s has begun to apply, so it is too late to reject it", runID, workspace)
}

// Withdraw deletes an Operation that waits for its turn, and rejects the run of one that has been taken up. Without an
// error, the Operation changes nothing. It is nil when it was gone already.
func (o *Operator) Withdraw(ctx context.Context, namespace, name string) (seen *api.Operation, _ error) {
	for range kube.RaceAttempts {
		operation, err := kube.Find[api.Operation](ctx, o.Client, namespace, name)
		if operation == nil {
			return seen, err
		}
		seen = operation
		switch status := operation.Status; {
		case status.Result == api.ResultRejected:
			return seen, nil
		case status.Result != "":
			return nil, refuse("the Operation %s has ended as %s, so it cannot be withdrawn", name, status.Result)
		case status.RunID != "" && operation.Spec.Type != api.OperationRead:
			return seen, o.Reject(ctx,
				explain.WaitingPlan{Namespace: namespace, Name: operation.Spec.Workspace, RunID: status.RunID})
		}
		// It gets its run's ID before it is planned, and no plan is released without a fresh look for it.
		if err := o.Client.DeleteUnchanged(ctx, operation); err != nil {
			return nil, err
		}
	}
	return nil, refuse("the Operation %s keeps changing: try again", name)
}

// Package operations sees each Operation to its end. It hands those that change something to the Workspace's own step,
// and runs the reads itself.
package operations

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	// keptEnded is how many of a Workspace's ended Operations stay, of those with generated names. Any other may be
	// in git, and would run again if it were deleted.
	keptEnded = 20
	// readLifetime is how long a copy of the state waits for a reader that did not delete it.
	readLifetime = 10 * time.Minute
)

// Syncer attends to Operations.
type Syncer struct {
	Env      host.Env
	Advancer *advance.Advancer
}

// Sync does all that can be done for an Operation now.
func (s Syncer) Sync(ctx context.Context, operation *api.Operation) error {
	if managed, err := s.Env.Manages(ctx, operation.Namespace); !managed || operation.Status.Result != "" {
		return err
	}
	// The Workspace is read after the Operation, so a run that is neither its latest nor marked as ended is lost.
	ws, err := kube.Find[api.Workspace](ctx, s.Env.Client, operation.Namespace, operation.Spec.Workspace)
	status := operation.Status.DeepCopy()
	switch {
	case err != nil:
		return err
	case status.RunID != "" && operation.Spec.Type != api.OperationRead &&
		(ws == nil || ws.Status.CurrentRunID != status.RunID):
		status.End(api.ResultFailed, api.ReasonInterrupted,
			"Its Workspace went while it ran, so its result is unknown.")
	case ws == nil:
		status.End(api.ResultDiscarded, api.ReasonNotRun, "There is no Workspace "+operation.Spec.Workspace+".")
		if operation.Spec.Type == api.OperationRead {
			err = s.abandonRead(ctx, operation, status)
		}
	case operation.Spec.Type == api.OperationRead:
		err = s.read(ctx, operation, ws, status)
	case status.RunID != "" || (ws.Status.Run.Work() == api.RunOperation && isTaken(operation, ws.Status.Run)):
		return s.Advancer.AdvanceForOperations(ctx, ws.Namespace, ws.Name)
	case ws.DeletionTimestamp != nil:
		status.End(api.ResultDiscarded, api.ReasonNotRun, "The Workspace is being deleted.")
	case ws.IsRemoved():
		status.End(api.ResultDiscarded, api.ReasonNotRun, "The Workspace's root has been removed from git.")
	default:
		// If that takes it up, the write below conflicts.
		err = s.Advancer.AdvanceForOperations(ctx, ws.Namespace, ws.Name)
		status.MarkWaiting(api.PhasePending, api.ReasonAwaitingTurn,
			"It waits for its turn among the Workspace's runs.")
	}
	if status.ObservedGeneration = operation.Generation; err != nil ||
		equality.Semantic.DeepEqual(*status, operation.Status) {
		return err
	}
	operation.Status = *status
	if err := s.Env.Client.UpdateStatus(ctx, operation); !apierrors.IsConflict(err) {
		return kube.IgnoreNotFound(err)
	}
	return nil
}

func isTaken(operation *api.Operation, run *api.RunProgress) bool {
	return run.Operation != nil && run.Operation.UID == operation.UID
}

// SyncUnfinished is Sync for every Operation without a result.
func (s Syncer) SyncUnfinished(ctx context.Context) error {
	var list api.OperationList
	if err := s.Env.Client.List(ctx, kube.Query{Fields: advance.Unfinished}, &list); err != nil {
		return err
	}
	return parallel.ForEach(ctx, list.Items, func(operation *api.Operation) error { return s.Sync(ctx, operation) })
}

// Expire deletes the ended Operations that are of no more use.
func (s Syncer) Expire(ctx context.Context) error {
	var list api.OperationList
	if err := s.Env.Client.List(ctx, kube.Query{}, &list); err != nil {
		return err
	}
	return parallel.ForEach(ctx, surplus(list.Items, s.Env.Now()), func(operation *api.Operation) error {
		if managed, err := s.Env.Manages(ctx, operation.Namespace); !managed {
			return err
		}
		return kube.IgnoreNotFound(s.Env.Client.Delete(ctx, operation))
	})
}

func surplus(all []api.Operation, now time.Time) (spent []api.Operation) {
	slices.SortStableFunc(all, func(a, b api.Operation) int {
		return b.CreationTimestamp.Compare(a.CreationTimestamp.Time)
	})
	kept := map[[2]string]int{}
	for _, operation := range all {
		key := [2]string{operation.Namespace, operation.Spec.Workspace}
		switch {
		case operation.Status.Result == "":
		case operation.Spec.Type == api.OperationRead:
			if now.Sub(operation.CreationTimestamp.Time) > readLifetime {
				spent = append(spent, operation)
			}
		case operation.GenerateName != "":
			if kept[key]++; kept[key] > keptEnded {
				spent = append(spent, operation)
			}
		}
	}
	return spent
}

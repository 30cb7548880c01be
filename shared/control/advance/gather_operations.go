package advance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Unfinished selects the Operations without a result.
const Unfinished = "status.result="

// askedOperations are the Operations of a Workspace that have no result.
type askedOperations struct {
	// waiting names the first that no run has taken up, and next is the first of those that may start.
	waiting string
	next    *api.TakenOperation
	// hasCurrent is true while the Operation of the latest run exists.
	hasCurrent bool
}

// gatherOperations comes after the Workspace was read. An Operation is marked before the run after its own can start,
// so one that is listed unmarked, and is not the latest run's, has not been run.
func gatherOperations(ctx context.Context, reader kube.Reader, f *facts) error {
	var list api.OperationList
	query := kube.Query{Namespace: f.ws.Namespace, Fields: Unfinished + ",spec.workspace=" + f.ws.Name}
	if err := kube.IgnoreNotFound(reader.List(ctx, query, &list)); err != nil {
		return err
	}
	slices.SortStableFunc(list.Items, func(a, b api.Operation) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			cmp.Compare(a.Annotations[api.AnnotationAskedAt], b.Annotations[api.AnnotationAskedAt]))
	})
	f.operations = &askedOperations{}
	found, hold := f.operations, f.ws.Status.Recovery.Hold
	current := cmp.Or(f.ws.Status.Run.GetOperation(), &api.TakenOperation{})
	for _, operation := range list.Items {
		switch spec := operation.Spec; {
		case operation.UID == current.UID:
			found.hasCurrent = true
		case operation.Status.RunID == "" && spec.Type != api.OperationRead && !f.deleting():
			found.waiting = cmp.Or(found.waiting, operation.Name)
			// Another state is the cure for one that has gone, and nothing else may run until then.
			mayRun := hold == nil || (hold.Rescued == nil && spec.Type.ReplacesState())
			if found.next == nil && mayRun {
				found.next = &api.TakenOperation{Name: operation.Name, UID: operation.UID, Spec: spec}
			}
		}
	}
	if found.next == nil || f.ws.Status.Run.Open() {
		return nil
	}
	return completeOperation(ctx, reader, f.ws, &found.next.Spec)
}

func completeOperation(ctx context.Context, reader kube.Reader, ws *api.Workspace, spec *api.OperationSpec) error {
	vouched, err := isBound(ctx, reader, authorsPolicy)
	if !vouched {
		spec.RequestedBy = ""
	}
	if err != nil || spec.RollsBackRun() == "" {
		return err
	}
	edit, err := kube.Find[api.Run](ctx, reader, ws.Namespace, names.Run(ws.Name, spec.RollsBackRun()))
	if edit != nil && edit.Spec.OwnerUID == ws.UID && edit.Spec.Apply != nil {
		spec.State = edit.Status.StateCopy
	}
	return err
}

// markOperation tells the latest run's Operation, if it has one, how far it has come.
func (a *Advancer) markOperation(ctx context.Context, ws *api.Workspace) error {
	progress := ws.Status.Run
	if progress.Work() != api.RunOperation || progress.Operation == nil {
		return nil
	}
	operation, err := kube.Find[api.Operation](ctx, a.env.Client, ws.Namespace, progress.Operation.Name)
	if operation == nil || operation.UID != progress.Operation.UID {
		return err
	}
	if isUpToDate := operation.Status.Result != "" || (operation.Status.RunID != "" && progress.Open()); isUpToDate {
		return nil
	}
	status := &operation.Status
	status.RunID, status.ObservedGeneration = ws.Status.CurrentRunID, operation.Generation
	status.Description = progress.Operation.Description
	status.MarkWaiting(api.PhaseReconciling, api.ReasonTakenUp,
		fmt.Sprintf("It is run %s of %s.", status.RunID, ws.Name))
	if outcome := progress.Outcome; outcome != nil {
		status.End(outcome.Result, outcome.Reason, outcome.Message)
		if err := artifact.Delete(ctx, a.env.Client, ws.Namespace, operation.Spec.State); err != nil {
			return err
		}
	}
	return kube.IgnoreNotFound(a.env.Client.UpdateStatus(ctx, operation))
}

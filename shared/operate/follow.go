package operate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	pollInterval = 500 * time.Millisecond
	// patience is how long a status that blocks the run is taken for one that a function has yet to bring up to date.
	patience = 15 * time.Second
)

// Following says which run to follow, and where its progress goes.
type Following struct {
	// Number is the run's number. It need not have started.
	Number int64
	// Successors goes on with the next run when this one is discarded.
	Successors bool
	// Phases are those whose logs are copied to Log.
	Phases []string
	Log    io.Writer
	// Note is told of each change of the Workspace's status, and of a log that cannot be read.
	Note func(string)
}

// NextRun is the number of the first run that sees a request which was written onto ws.
func NextRun(ws *api.Workspace) int64 {
	if ws.Status.Run == nil {
		return 1
	}
	return ws.Status.Run.Number + 1
}

// Ending is where a followed run has come to rest.
type Ending struct {
	// Workspace is nil when it was being deleted, and has gone.
	Workspace *api.Workspace
	// Outcome is nil when the run has not ended, and cannot go on without a person.
	Outcome *api.Outcome
}

// Follow reports on a run until it ends or needs a person.
func (o *Operator) Follow(ctx context.Context, ws *api.Workspace, following Following) (Ending, error) {
	f := follower{
		Operator: o, Following: following, copied: map[string]bool{}, shown: ws.Status.Reason + ws.Status.Message,
	}
	for uid := ws.UID; ; {
		current, err := o.Workspace(ctx, ws.Namespace, ws.Name)
		if _, gone := errors.AsType[Missing](err); gone && ws.DeletionTimestamp != nil {
			return Ending{}, nil
		} else if err != nil {
			return Ending{}, err
		}
		if current.UID != uid {
			return Ending{}, Missing(ws.Name + " was deleted and created again")
		}
		if ending, done, err := f.look(ctx, current); done || err != nil {
			return ending, err
		}
		select {
		case <-ctx.Done():
			return Ending{}, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

type follower struct {
	*Operator
	Following
	copied       map[string]bool
	shown        string
	blockedSince time.Time
}

func (f *follower) look(ctx context.Context, ws *api.Workspace) (_ Ending, done bool, _ error) {
	id := names.RunID(ws.UID, f.Number)
	run, err := kube.Find[api.Run](ctx, f.Client, ws.Namespace, names.Run(ws.Name, id))
	if err != nil {
		return Ending{}, false, err
	}
	var outcome *api.Outcome
	switch {
	case id == ws.Status.CurrentRunID:
		outcome = ws.Status.Run.Outcome
	case NextRun(ws) <= f.Number:
	case run == nil:
		return Ending{}, false, Missing(fmt.Sprintf("run %s of %s has ended, and is no longer kept", id, ws.Name))
	default:
		outcome = &run.Status.Outcome
	}
	approval := ws.Status.AwaitingApproval
	parked := approval != nil && approval.RunID == id && !explain.Decided(ws, id)
	if status := ws.Status.Reason + ws.Status.Message; outcome == nil && !parked && status != f.shown {
		f.shown = status
		f.Note(ws.Status.Reason + ": " + ws.Status.Message)
	}
	if run != nil {
		f.copyLogs(ctx, run)
	}
	if outcome != nil && outcome.Result == api.ResultDiscarded && f.Successors {
		f.Note(outcome.Message)
		f.Number++
		return Ending{}, false, nil
	}
	return Ending{Workspace: ws, Outcome: outcome}, outcome != nil || parked || f.blocked(ws), nil
}

// copyLogs copies each log once, and does not return while a pod is still writing one.
func (f *follower) copyLogs(ctx context.Context, run *api.Run) {
	for _, phase := range f.Phases {
		if key := run.Spec.ID + phase; !f.copied[key] && ReportOf(run, phase) != nil {
			f.copied[key] = true
			if err := f.Operator.Log(ctx, run, phase, LogOptions{Follow: true}, f.Following.Log); err != nil &&
				ctx.Err() == nil {
				f.Note(err.Error())
			}
		}
	}
}

// blockingReasons keep any run from starting until someone acts.
var blockingReasons = []string{
	api.ReasonUnresolvedVariables, api.ReasonInvalidSpec, api.ReasonDependencyCycle, api.ReasonPolicyError,
	api.ReasonNoModule, api.ReasonDestroyBlocked, api.ReasonFrozen, api.ReasonRemoved,
}

// held reports a hold that nobody has asked to lift. A request may wait long for a runner slot or a Rollout's step.
func held(ws *api.Workspace) bool {
	hold := ws.Status.Recovery.Hold
	if hold == nil || ws.Status.Run.Open() {
		return false
	}
	restoring := hold.Rescued != nil && ws.Annotations[api.AnnotationRestoreState] == hold.RunID
	return !restoring && ws.Annotations[api.AnnotationAcceptState] != hold.RunID
}

func (f *follower) blocked(ws *api.Workspace) bool {
	if !held(ws) && !slices.Contains(blockingReasons, ws.Status.Reason) && explain.StateOf(ws) != explain.Suspended {
		f.blockedSince = time.Time{}
		return false
	}
	if f.blockedSince.IsZero() {
		f.blockedSince = time.Now()
	}
	return time.Since(f.blockedSince) > patience
}

package advance

import (
	"context"
	"errors"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// errInHand ends a call early. It is an error so that no caller who waits for a turn takes it for a full pass.
var errInHand = errors.New("the Workspace's Job is in hand")

// Busy reports that a Workspace, as an event showed it, has a Job and nothing else to attend to. The Job's own
// events, or the ping, bring the next step, so the echo of the write that started it can go unread.
func (s *Stepper) Busy(snapshot *api.Workspace) bool {
	status := &snapshot.Status
	if !status.Run.HasJob() || snapshot.DeletionTimestamp != nil || status.ObservedGeneration != snapshot.Generation ||
		pendingRequests(snapshot, status) != (api.Requests{}) {
		return false
	}
	d := &decider{facts: s.newFacts(snapshot), decision: decision{status: *status}}
	return d.cadence().String() == status.Schedule && slices.Equal(d.warnings(), status.Warnings) && kube.MetadataPatch(snapshot, d.tidyMetadata) == nil
}

// atWork is Busy with no trouble shown. Changed inputs then have to wait for the Job's end.
func (s *Stepper) atWork(ws *api.Workspace) bool {
	return (ws.Status.Reason == api.ReasonPlanStarted || ws.Status.Reason == api.ReasonApplyStarted) && s.Busy(ws)
}

// inHand reports that this call can stop: another has committed the Job that it would start, or that Job is running.
func (s *Stepper) inHand(ctx context.Context, ws *api.Workspace, learnt *progress) bool {
	ownEvent, outrun := learnt.ownEvent, learnt.outrun
	learnt.ownEvent, learnt.outrun = false, false
	if (!ownEvent && !outrun) || !s.atWork(ws) {
		return false
	}
	if outrun {
		return true
	}
	job, _ := kube.Find[batchv1.Job](ctx, s.env.Client, ws.Namespace, names.Job(names.Run(ws.Name, ws.Status.CurrentRunID), jobType(ws.Status.Run)))
	return job != nil && jobEnd(job) == nil
}

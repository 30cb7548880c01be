// Package migrate brings what earlier releases stored up to date. No other code needs to know their layouts.
//
// Format 1 is what commit 73a7a14 wrote, and format 2 what commit 1f8736c wrote. A Workspace is migrated by the first
// pass that reads it, a Preview whenever it is read, and all else by the sweep. A migration starts no run and voids no
// plan.
package migrate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// Needed reports a Workspace that an earlier release has written to. A new one has nothing to bring up to date.
func Needed(ws *api.Workspace) bool {
	return ws.Status.Format < api.Format &&
		(ws.Status.Phase != "" || ws.Annotations[api.EarlierAnnotationRestored] != "")
}

// Workspace brings a Workspace's Runs up to date, and returns its status in today's format.
func Workspace(ctx context.Context, env host.Env, ws *api.Workspace) (_ *api.WorkspaceStatus, err error) {
	if ws.DeletionTimestamp != nil {
		if err := nameDestroys(ctx, env.Client, ws); err != nil {
			return nil, err
		}
	}
	var applied *api.Run
	if basis := inputs.DestroyBasis(&ws.Status); basis != "" && ws.Status.AppliedSource == "" {
		applied, err = kube.Find[api.Run](ctx, env.Client, ws.Namespace, names.Run(ws.Name, basis))
	}
	return current(ws, applied, env.Settings, env.Now()), err
}

// nameDestroys gives their kind to the Runs that have only format 1's flag. That stays, for a runner that has it.
func nameDestroys(ctx context.Context, client kube.Client, ws *api.Workspace) error {
	var runs api.RunList
	query := kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	err := client.List(ctx, query, &runs)
	for i, run := range runs.Items {
		if err == nil && run.Spec.Destroy && run.Spec.Kind == "" {
			err = client.Patch(ctx, &runs.Items[i], fmt.Appendf(nil, `{"spec":{"kind":%q}}`, api.RunDestroy))
		}
	}
	return kube.IgnoreNotFound(err)
}

// current is given the Run that last applied, if the status does not name its source.
func current(ws *api.Workspace, applied *api.Run, install settings.Settings, now time.Time) *api.WorkspaceStatus {
	status := ws.Status.DeepCopy()
	status.Format = api.Format
	holdsToDoubts(ws, status)
	if status.AppliedSource == "" && inputs.DestroyBasis(status) != "" {
		status.AppliedSource = appliedSource(ws, applied)
	}
	if status.ObservedGeneration == ws.Generation {
		status.Outbox.Suspended = ws.Spec.Suspend // Format 1 had no outbox, and an old suspension is no news.
	}
	run := status.Run
	if run == nil {
		return status
	}
	if run.Destroy {
		run.Kind = api.RunDestroy
	}
	run.Kind, run.EarlierKind = cmp.Or(run.Kind, api.RunReconcile), api.EarlierKind{}
	if run.Open() || run.Kind == api.RunOperation {
		return status
	}
	// Format 1 gave up on a run whose attempts were spent. The wait counts from now, so that the upgrade starts no run.
	if run.Result() == api.ResultFailed && run.RetryTime == nil && status.Recovery.Hold == nil {
		run.RetryTime = due.Retry(install, run.Attempt, status.CurrentRunID, now)
		if run.Outcome.Reason == api.ReasonPlanFailed {
			run.AttemptsWithoutApply = run.Attempt
		}
	}
	status.LastFullRun = api.NewFullRun(status.CurrentRunTrigger, run)
	return status
}

func appliedSource(ws *api.Workspace, applied *api.Run) string {
	success, latest := ws.Status.LastSuccess, ws.Status.Run
	switch {
	case applied != nil:
		return inputs.Location(applied.Spec.WorkspaceSpec.Source)
	case success != nil && latest != nil && success.Inputs.Configuration == latest.Inputs.Configuration &&
		ws.Status.ObservedGeneration == ws.Generation:
		return inputs.Location(ws.Spec.Source)
	default:
		return inputs.UnknownLocation
	}
}

// holdsToDoubts gathers the holds that each had a field or an annotation of its own.
func holdsToDoubts(ws *api.Workspace, status *api.WorkspaceStatus) {
	recovery := &status.Recovery
	if cutOff := recovery.Interrupted; cutOff != nil && cutOff.Applying {
		doubt := api.Doubt{Reason: api.ReasonInterrupted, RunID: cutOff.RunID}
		if cutOff.RunID == status.CurrentRunID {
			doubt.SettledBy = stateowner.CutOff(status).SettledBy
		}
		recovery.Raise(doubt)
		cutOff.EarlierInterruption = api.EarlierInterruption{}
	}
	if recovery.EditedBy != "" {
		recovery.Raise(api.Doubt{Reason: api.ReasonStateEdited, RunID: recovery.EditedBy})
		recovery.EarlierRecovery = api.EarlierRecovery{}
	}
	hasApplied := status.LastApplyRunID != "" && status.AppliedSource != ""
	if ws.Annotations[api.EarlierAnnotationRestored] != "" && !hasApplied {
		recovery.Raise(api.Doubt{Reason: api.ReasonRestored})
	}
	hasBuilt := status.AppliedSource != "" || (status.Recovery.PartialRunID != "" && status.LastFullRun == nil)
	if name, key, renamed := strings.Cut(ws.Annotations[api.AnnotationRenamedFrom], "/"); renamed && !hasBuilt {
		recovery.Raise(api.Doubt{Reason: api.ReasonPossibleRename, Workspace: name, StateKey: key})
	}
	mayBuildAll := status.Run != nil && status.Reason != api.ReasonNoChanges && !status.State.TracksResources()
	if ws.Spec.Policy.Observes() && mayBuildAll {
		recovery.Raise(api.Doubt{Reason: api.ReasonOnlyObserved})
	}
	for _, run := range []*api.RunProgress{status.Run, &cmp.Or(status.LastFullRun, &api.FullRun{}).Run} {
		if run == nil || run.Abandoned == nil {
			continue
		}
		if run.Result() != api.ResultApplied {
			recovery.Raise(abandonedDoubt(run.Abandoned))
		}
		run.Abandoned = nil
	}
}

func abandonedDoubt(state *api.EarlierAbandonedState) api.Doubt {
	switch {
	case state.Workspace != "":
		return api.Doubt{
			Reason: api.ReasonOwnerlessState, Workspace: state.Workspace, StateKey: state.StateKey, Kept: state.Kept,
		}
	case state.Kept:
		return api.Doubt{Reason: api.ReasonStateKept, Kept: true}
	default:
		return api.Doubt{Reason: api.ReasonStateLost}
	}
}

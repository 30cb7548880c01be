// Package workspace is the function that answers changes to Workspaces, to their Jobs and pods, and to the
// Projects, Rollouts, ProviderConfigs, repository Secrets, Operations and Freezes that concern them.
package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/cloudevents/sdk-go/v2/event"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/operations"
	"github.com/magos-serverless/magos/shared/control/rolloutsync"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

type handler struct {
	env      host.Env
	advancer *advance.Advancer
}

// New returns the function's handler.
func New(env host.Env) host.Handler {
	return handler{env, advance.New(env)}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	hint, ok := host.HintOf(e)
	if !ok {
		return nil
	}
	switch hint.Kind {
	case "Workspace":
		return h.workspace(ctx, hint)
	case "Job":
		return h.job(ctx, hint)
	case "Pod":
		return h.pod(ctx, hint)
	case "Project":
		// Its rules may also hold Workspaces that have left it.
		return errors.Join(h.advancer.AdvanceSelected(ctx, rolloutsync.Members(hint.Namespace, hint.Name)),
			h.withReason(ctx, hint.Namespace, api.ReasonAwaitingApprovers),
			h.withReason(ctx, hint.Namespace, api.ReasonFrozen))
	case "Rollout":
		waiting := rolloutsync.Members(hint.Namespace, hint.Name)
		waiting.Fields += ",status.reason=" + api.ReasonAwaitingRollout
		return h.advancer.AdvanceSelected(ctx, waiting)
	case "ProviderConfig":
		return h.advancer.AdvanceSelected(ctx,
			kube.Query{Namespace: hint.Namespace, Labels: names.Index(names.UsesProviderConfig, hint.Name)})
	case "Operation":
		return h.operation(ctx, hint.Namespace, hint.Name)
	case "Freeze":
		scope := hint.Namespace
		if scope == h.env.Settings.SystemNamespace {
			scope = ""
		}
		return errors.Join(h.withReason(ctx, scope, api.ReasonFrozen), h.awaitingApproval(ctx, scope),
			h.withReason(ctx, scope, api.ReasonSuspended), h.advancer.RecordFreezes(ctx, hint.Namespace))
	case api.KindSecret:
		// New credentials matter at once only to a run that failed.
		return errors.Join(h.withReason(ctx, hint.Namespace, api.ReasonPlanFailed),
			h.withReason(ctx, hint.Namespace, api.ReasonApplyFailed))
	default:
		return nil
	}
}

// operation cannot know the Workspace of an Operation that has gone, whose plan may be waiting.
func (h handler) operation(ctx context.Context, namespace, name string) error {
	operation, err := kube.Find[api.Operation](ctx, h.env.Client, namespace, name)
	if err != nil {
		return err
	}
	if operation == nil {
		return h.advancer.AdvanceEach(ctx, showsAnOperation, kube.Query{Namespace: namespace})
	}
	return operations.Syncer{Env: h.env, Advancer: h.advancer}.Sync(ctx, operation)
}

func showsAnOperation(ws *api.Workspace) bool {
	run := ws.Status.Run
	return ws.Status.NextOperation != "" || (run.GetOperation() != nil && run.Stage == api.StagePlanned)
}

func (h handler) awaitingApproval(ctx context.Context, namespace string) error {
	return h.advancer.AdvanceSelected(ctx, kube.Query{Namespace: namespace, Labels: api.LabelAwaitingApproval})
}

func (h handler) withReason(ctx context.Context, namespace, reason string) error {
	return h.advancer.AdvanceSelected(ctx, kube.Query{Namespace: namespace, Fields: "status.reason=" + reason})
}

func (h handler) workspace(ctx context.Context, hint host.Hint) error {
	snapshot := &api.Workspace{}
	known := hint.Snapshot(snapshot)
	snapshot.Namespace, snapshot.Name = hint.Namespace, hint.Name
	if known && !hint.Gone &&
		(h.advancer.AwaitsOnlyItsJob(snapshot) || isApproved(snapshot) || isBeingAdopted(hint, snapshot)) {
		return nil
	}
	err := h.advancer.Advance(ctx, hint.Namespace, hint.Name)
	if hint.Gone || snapshot.DeletionTimestamp != nil {
		err = errors.Join(err, h.withReason(ctx, hint.Namespace, api.ReasonAwaitingConsumers))
	}
	if hint.Gone {
		err = errors.Join(err, h.advancer.WakeConsumers(ctx, snapshot))
	}
	return err
}

// isBeingAdopted reports the echo of the write that gave a new Workspace its finalizer. Its status follows at once.
func isBeingAdopted(hint host.Hint, ws *api.Workspace) bool {
	return !hint.Added && ws.Generation == 1 && ws.Status.Phase == "" && ws.DeletionTimestamp == nil &&
		slices.Contains(ws.Finalizers, api.Finalizer)
}

// isApproved reports a plan that the approval function is about to release.
func isApproved(ws *api.Workspace) bool {
	waiting := ws.Status.AwaitingApproval
	return waiting != nil && ws.Annotations[api.AnnotationApproved] == waiting.RunID &&
		ws.Labels[api.LabelAwaitingApproval] != ""
}

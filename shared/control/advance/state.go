package advance

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// secureState comes before the commit that moves on from a Job. So no plan is released before its Workspace has the
// place, and no apply is shown as done before its state has a copy.
func (a *Advancer) secureState(ctx context.Context, f *facts, d decision) error {
	if d.owns != nil {
		if err := a.owners.Write(ctx, d.owns, a.env.Now()); apierrors.IsAlreadyExists(err) {
			return errMoved
		} else if err != nil {
			return movedIfGone(err)
		}
	}
	if !d.keepsState {
		return nil
	}
	return a.keepState(ctx, f.ws, names.StateKey(f.ws.Name, &f.run.Spec.WorkspaceSpec))
}

// keepState lets the Workspace go on after a fault that repeating would not mend. Each sweep tries again.
func (a *Advancer) keepState(ctx context.Context, ws *api.Workspace, key string) error {
	err := a.vault.Keep(ctx, statestore.For(a.env.Client, ws.Namespace, key))
	if apierrors.IsForbidden(err) || errors.Is(err, artifact.ErrDamaged) {
		Event(ctx, a.env, ws, corev1.EventTypeWarning, "StateNotKept", err.Error())
		return nil
	}
	return err
}

// leaveState is for a Workspace that goes before it has run since format 1, and so has neither a record nor a copy.
func (a *Advancer) leaveState(ctx context.Context, ws *api.Workspace) error {
	state, key := ws.Status.State, names.StateKey(ws.Name, &ws.Spec)
	if state == nil || state.Place != "" || state.Resources == 0 || ws.Spec.Policy == api.PolicyObserve {
		return nil
	}
	if err := kube.IgnoreExists(a.owners.Write(ctx, &stateowner.Record{
		Place: shorthash.Of(ws.Namespace, key), Namespace: ws.Namespace, Workspace: ws.Name, UID: ws.UID, StateKey: key,
		Lineage: state.Lineage, Origin: stateowner.Origin(ws.Namespace, ws.Spec.Source),
	}, a.env.Now())); err != nil {
		return err
	}
	return a.keepState(ctx, ws, key)
}

// wakeContestants advances the Workspaces that wait for a state's owner to go. There are seldom any.
func (a *Advancer) wakeContestants(ctx context.Context) error {
	err := a.AdvanceSelected(ctx, kube.Query{Fields: "status.reason=" + api.ReasonStateInUse})
	return kube.IgnoreNotFound(err) // The kind goes when the product is removed.
}

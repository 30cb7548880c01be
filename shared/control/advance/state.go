package advance

import (
	"context"
	"errors"
	"strings"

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
func (a *Advancer) secureState(ctx context.Context, f *facts, d *decision) error {
	if d.owns != nil {
		switch err := a.writeRecord(ctx, d.owns); {
		case apierrors.IsAlreadyExists(err):
			return errMoved
		case kube.IsRefusal(err):
			f.ownership.refusal = err.Error()
			*d = decide(f)
		case err != nil:
			return movedIfGone(err)
		}
	}
	if !d.keepsState {
		return nil
	}
	return a.keepState(ctx, f.ws, names.StateKey(f.ws.Name, &f.run.Spec.WorkspaceSpec))
}

// noteOwnedPlace is for the plan's pod, which rewrites an encrypted state before takeState has judged it. The status
// cannot tell, since an observer has the place there too. The answer lasts, as an owner keeps its place during a run.
func (a *Advancer) noteOwnedPlace(ctx context.Context, ws *api.Workspace, order *api.RunSpec) error {
	state := ws.Status.State
	mayRewrite := order.WorkspaceSpec.Terraform.Engine == api.EngineOpenTofu && !order.Policy.Observes() && !order.Void
	if !mayRewrite || state == nil || state.Place == "" {
		return nil
	}
	record, err := a.owners.Find(ctx, state.Place)
	if record != nil && record.UID == ws.UID {
		order.OwnedPlace = state.Place
	}
	return err
}

// writeRecord first removes the record that leaveState made for the same state, whose place it did not know.
func (a *Advancer) writeRecord(ctx context.Context, record *stateowner.Record) error {
	if record.Version == "" && record.Lineage != "" {
		left, err := a.owners.Find(ctx, unknownPlace(record.Namespace, record.StateKey))
		if left != nil && left.Lineage == record.Lineage {
			err = a.owners.Remove(ctx, left)
		}
		if err != nil {
			return err
		}
	}
	return a.owners.Write(ctx, record, a.env.Now())
}

func unknownPlace(namespace, stateKey string) string { return shorthash.Of(namespace, stateKey) }

// keepState lets the Workspace go on after a fault that repeating would not mend. Each sweep tries again.
func (a *Advancer) keepState(ctx context.Context, ws *api.Workspace, key string) error {
	err := a.vault.Keep(ctx, statestore.For(a.env.Client, ws.Namespace, key))
	if kube.IsRefusal(err) || errors.Is(err, artifact.ErrDamaged) {
		Event(ctx, a.env, ws, corev1.EventTypeWarning, "StateNotKept", err.Error())
		return nil
	}
	return err
}

// leaveState records the resources of a Workspace that goes, where no run has: it has not run since format 1, or
// its first apply was cut off.
func (a *Advancer) leaveState(ctx context.Context, ws *api.Workspace) (err error) {
	state, key, cutOff := ws.Status.State, names.StateKey(ws.Name, &ws.Spec), ws.Status.Recovery.Interrupted
	var record *stateowner.Record
	switch {
	case state == nil || ws.Spec.Policy.Observes():
	case state.Place == "" && state.Resources > 0:
		record = &stateowner.Record{
			Place: unknownPlace(ws.Namespace, key), Namespace: ws.Namespace, Workspace: ws.Name, UID: ws.UID,
			StateKey: key, Lineage: state.Lineage,
		}
	case state.Place != "" && cutOff != nil && cutOff.Applying:
		record, err = a.owners.Find(ctx, state.Place)
	}
	if record == nil || record.UID != ws.UID || record.Origin != "" {
		return err
	}
	record.Origin = stateowner.Origin(ws.Namespace, ws.Spec.Source)
	if err := kube.IgnoreExists(a.owners.Write(ctx, record, a.env.Now())); err != nil && !kube.IsRefusal(err) {
		return err
	}
	return a.keepState(ctx, ws, key)
}

// leaveProjects binds the next owner of the state, when no run has recorded the Projects that bind this one.
func (a *Advancer) leaveProjects(ctx context.Context, ws *api.Workspace) error {
	if ws.Status.State == nil || ws.Status.State.Place == "" {
		return nil
	}
	record, err := a.owners.Find(ctx, ws.Status.State.Place)
	projects := strings.Join(union(ws.Status.Projects, ws.Spec.ProjectRef.Name), ",")
	if record == nil || record.UID != ws.UID || record.Projects == projects {
		return err
	}
	record.Projects = projects
	if err := kube.IgnoreNotFound(a.owners.Write(ctx, record, a.env.Now())); !kube.IsRefusal(err) {
		return err
	}
	return nil
}

// wakeContestants advances the Workspaces that wait for a state's owner to go. There are seldom any.
func (a *Advancer) wakeContestants(ctx context.Context) error {
	err := a.AdvanceSelected(ctx, kube.Query{Fields: "status.reason=" + api.ReasonStateInUse})
	return kube.IgnoreNotFound(err) // The kind goes when the product is removed.
}

package advance

import (
	"cmp"
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// secureState comes before each commit. So no plan is released before its Workspace has the place, no apply starts and
// no hold is shown before the state's record knows of it, and no apply is shown as done before its state has a copy.
func (a *Advancer) secureState(ctx context.Context, f *facts, d *decision) error {
	if d.owns == nil {
		return a.rememberChanges(ctx, f, &d.status)
	}
	record, had := d.owns.Learn(f.ws, &d.status), f.ownership.record
	if !record.Same(had) || f.isNewOwner(had) {
		if err := a.writeRecord(ctx, f.ws, record); kube.IsRefusal(err) {
			f.ownership.refusal = err.Error()
			*d = decide(f)
		} else if err != nil {
			return err
		} else if note := f.ownership.note; note != nil && (note.Resources == 0 || note.Lineage == record.Lineage) {
			if err := a.owners.Remove(ctx, note); err != nil {
				return err
			}
		}
	}
	if !d.keepsState {
		return nil
	}
	return a.keepState(ctx, f.ws, f.plannedStateKey())
}

// rememberChanges is for a commit that no runner's report led to. A refusal stops only the start of an apply.
func (a *Advancer) rememberChanges(ctx context.Context, f *facts, status *api.WorkspaceStatus) error {
	var blank stateowner.Record
	known := blank.Learn(f.ws, status)
	if known.Same(blank.Learn(f.ws, &f.ws.Status)) {
		return nil
	}
	err := a.remember(ctx, f.ws, status, nil)
	if kube.IsRefusal(err) && known.Applying == nil {
		return nil
	}
	return err
}

// remember writes what a status knows to the record of the Workspace's place or, if it has none, to a note.
func (a *Advancer) remember(
	ctx context.Context, ws *api.Workspace, status *api.WorkspaceStatus, edit func(*stateowner.Record),
) (err error) {
	var had *stateowner.Record
	if place := cmp.Or(status.State.GetPlace(), ws.Status.State.GetPlace()); place != "" {
		if had, err = a.owners.Find(ctx, place); err != nil {
			return err
		}
	}
	base := had
	if had == nil || had.UID != ws.UID {
		base = stateowner.NoteFor(ws)
		if had, err = a.owners.Find(ctx, base.Place); err != nil {
			return err
		}
		if had != nil {
			base.Version, base.Hold, base.Doubts, base.Suspended = had.Version, had.Hold, had.Doubts, had.Suspended
		}
	}
	record := base.Learn(ws, status)
	if edit != nil {
		edit(record)
	}
	isOwn := had != nil && had.UID == ws.UID
	isWorthANote := status.Recovery.Hold != nil || len(status.Recovery.Doubts) > 0 || record.Origin != ""
	if record.Same(had) || (!isOwn && !isWorthANote) {
		return nil
	}
	return a.writeRecord(ctx, ws, record)
}

// writeRecord reads the Workspace again, after the record was read. A slow replica could otherwise write what it knew
// long ago over a record that it has only just read.
func (a *Advancer) writeRecord(ctx context.Context, ws *api.Workspace, record *stateowner.Record) error {
	if err := a.confirmUnchanged(ctx, ws); err != nil {
		return err
	}
	if err := a.owners.Write(ctx, record, a.env.Now()); !apierrors.IsAlreadyExists(err) {
		return movedIfGone(err)
	}
	return errMoved
}

func (a *Advancer) confirmUnchanged(ctx context.Context, ws *api.Workspace) error {
	current, err := kube.Find[api.Workspace](ctx, a.env.Client, ws.Namespace, ws.Name)
	if current == nil || current.ResourceVersion != ws.ResourceVersion {
		return cmp.Or(err, errMoved)
	}
	return nil
}

// migrate commits a status in today's format, and nothing else.
func (a *Advancer) migrate(ctx context.Context, ws *api.Workspace) error {
	status, err := migrate.Workspace(ctx, a.env, ws)
	if err != nil {
		return err
	}
	if err := a.remember(ctx, ws, status, nil); err != nil && !kube.IsRefusal(err) {
		return err
	}
	ws.Status = *status
	return movedIfGone(a.env.Client.UpdateStatus(ctx, ws))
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

// keepState lets the Workspace go on after a fault that repeating would not mend. Each sweep tries again.
func (a *Advancer) keepState(ctx context.Context, ws *api.Workspace, key string) error {
	err := a.vault.Keep(ctx, statestore.For(a.env.Client, ws.Namespace, key))
	if kube.IsRefusal(err) || errors.Is(err, artifact.ErrDamaged) {
		Event(ctx, a.env, ws, corev1.EventTypeWarning, "StateNotKept", err.Error())
		return nil
	}
	return err
}

// leaveState tells the next owner of the state what no run has recorded. A refusal does not hold the deletion, since
// the system namespace may be going too.
func (a *Advancer) leaveState(ctx context.Context, ws *api.Workspace) error {
	err := a.remember(ctx, ws, &ws.Status, func(record *stateowner.Record) {
		record.Projects = strings.Join(union(ws.Status.Projects, ws.Spec.ProjectRef.Name), ",")
		record.ForgetRefusedMove(ws)
	})
	if err == nil && ws.IsRendered() {
		err = a.leaveSuspension(ctx, ws)
	}
	if err != nil && !kube.IsRefusal(err) {
		return err
	}
	// Any other state was copied when its run ended.
	if state := ws.Status.State; state != nil && (state.Place == "" || ws.Status.Recovery.Interrupted != nil) {
		return a.keepState(ctx, ws, names.StateKey(ws.Name, &ws.Spec))
	}
	return nil
}

// leaveSuspension lets a set or a claim bring the Workspace back as it was. Neither sets that field itself.
func (a *Advancer) leaveSuspension(ctx context.Context, ws *api.Workspace) error {
	blank := stateowner.NoteFor(ws)
	found, err := a.owners.Find(ctx, blank.Place)
	note := cmp.Or(found, blank)
	if err != nil || note.Suspended == ws.Spec.Suspend {
		return err
	}
	note.Suspended, note.Member = ws.Spec.Suspend, stateowner.MemberOf(ws)
	return a.writeRecord(ctx, ws, note)
}

// wakeContestants advances the Workspaces that wait for a state's owner to go. There are seldom any.
func (a *Advancer) wakeContestants(ctx context.Context) error {
	err := a.AdvanceSelected(ctx, kube.Query{Fields: "status.reason=" + api.ReasonStateInUse})
	return kube.IgnoreNotFound(err) // The kind goes when the product is removed.
}

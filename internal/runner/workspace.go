package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

var missingWorkspace = regexp.MustCompile(`(?i)selected workspace "[^"]*" does not exist`)

// initialise runs init in the Workspace's named workspace, and creates nothing if there is no such workspace.
func (r *runner) initialise(ctx context.Context, work *workingCopy) (err error) {
	if err := cmp.Or(r.checkBackendIsKept(work), r.serveState(work)); err != nil {
		return err
	}
	name := r.workspace().Terraform.NamedWorkspace()
	initIn := func(workspace string) error {
		return r.unlocking(ctx, work.engine, func() error {
			return work.init(ctx, work.backend, workspace, r.phase == runprotocol.Plan)
		})
	}
	switch {
	case r.wouldCreateState(work):
		work.isNew = true
		return work.withLocalState(ctx, r.path("new.tfstate"), true, func() error { return nil })
	case name == "":
		err = initIn(api.DefaultWorkspace)
	case work.backend.Type == "http":
		// That backend has no workspaces. The name is in the root before init, which OpenTofu may evaluate it for.
		if err = work.WriteInWorkspace(name); err == nil {
			err = initIn(api.DefaultWorkspace)
		}
		if err == nil {
			err = work.WriteInWorkspace(name)
		}
	default:
		// In place of a missing workspace, an engine may select the only one that there is.
		err = initIn(name)
		if (err == nil && work.Selected() != name) || (err != nil && missingWorkspace.MatchString(err.Error())) {
			work.isNew, err = true, initIn(api.DefaultWorkspace)
		}
	}
	if err == nil && work.isNew && (r.phase == runprotocol.Apply || r.run.Spec.Restore != nil) {
		err = r.createWorkspace(ctx, work, name)
	}
	if err != nil {
		return err
	}
	work.place.Backend, work.place.Place, err = work.Place(work.backend, r.run.Namespace,
		names.StateKey(r.run.Spec.Workspace, r.workspace()), name)
	return err
}

func (r *runner) createWorkspace(ctx context.Context, work *workingCopy, name string) error {
	// A rescued state is restored in a freeze too, since it only records what has been done.
	if r.phase == runprotocol.Apply {
		if err := r.confirmMayWrite(ctx); err != nil {
			return err
		}
	}
	r.log.Printf("Creating the workspace %s", name)
	work.isNew = false
	return work.engine.locking(func() error {
		return work.engine.withVariablesForState(func() error { return work.engine.tf.WorkspaceNew(ctx, name) })
	})
}

func (w *workingCopy) init(ctx context.Context, backend rootmodule.Backend, workspace string, download bool) error {
	if err := errors.Join(w.ForgetBackend(), w.Select(workspace)); err != nil {
		return err
	}
	failure := w.engine.init(ctx, backend, download)
	return cmp.Or(failure, w.SettleModules()) // An init that failed may be followed by another.
}

// asNewIfMissing has plan see an empty local state when the named workspace does not exist, since the backends create
// one as soon as it is opened.
func (r *runner) asNewIfMissing(ctx context.Context, work *workingCopy, plan func() error) error {
	if !work.isNew {
		return plan()
	}
	name := r.workspace().Terraform.Workspace
	if r.wouldCreateState(work) {
		r.warn("Opening the %s backend could create a state, so all is planned as new.", work.backend.Type)
	} else {
		r.warn("The workspace %s does not exist in the %s backend, so all is planned as new. "+
			"Only an apply creates it.", name, work.backend.Type)
	}
	if err := work.WriteInWorkspace(cmp.Or(name, api.DefaultWorkspace)); err != nil {
		return err
	}
	return work.withLocalState(ctx, r.path("new.tfstate"), false, plan)
}

// withLocalState leaves the module in need of another init.
func (w *workingCopy) withLocalState(ctx context.Context, file string, download bool, use func() error) error {
	return w.WithLocalBackend(file, func() error {
		return w.engine.flags.WithoutBackend(func() error {
			if err := w.init(ctx, rootmodule.Backend{}, api.DefaultWorkspace, download); err != nil {
				return err
			}
			return use()
		})
	})
}

// planAgainInWorkspace replaces a plan that was made without a workspace, and so names no backend that could take
// its state, by one that does exactly the same.
func (r *runner) planAgainInWorkspace(ctx context.Context, work *workingCopy, saved *savedplan.Saved) error {
	_, err := work.engine.plan(ctx, r.path(planFile), r.planOptions(), &heldOutput{from: diffStart})
	if err != nil {
		return r.noteLock(ctx, err)
	}
	planJSON, err := work.engine.show(ctx, r.path(planFile))
	if err != nil {
		return err
	}
	var changes planChanges
	if json.Unmarshal(planJSON, &changes) != nil || changes.digest() != saved.NewWorkspace {
		return errors.New("the workspace now exists, but its plan is not the one that was released, " +
			"so nothing was applied")
	}
	return nil
}

// checkSelection refuses a workspace that was chosen behind the Workspace's back. The engine would not see the
// choice, and so would plan against another state.
func (r *runner) checkSelection(chosen, how string) error {
	if chosen == "" || chosen == cmp.Or(r.workspace().Terraform.Workspace, api.DefaultWorkspace) {
		return nil
	}
	return fmt.Errorf("%s selects the workspace %q: set terraform.workspace to that name", how, chosen)
}

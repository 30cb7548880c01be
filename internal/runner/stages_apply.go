package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/source"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// lastLookTimeout bounds reading the state back from a backend that may be the very thing that failed.
const lastLookTimeout = 5 * time.Minute

func openSavedPlan(ctx context.Context, w *work) (err error) {
	if w.saved, err = readSavedPlan(ctx, w.Job); err != nil {
		return fmt.Errorf("the saved plan cannot be used, and nothing was applied: %w", err)
	}
	for _, secret := range w.saved.Secrets {
		w.secrets.Add(string(secret))
	}
	w.Log.MaskCopies(w.saved.Sensitive...)
	w.secrets.AddCopies(w.saved.SensitiveInStates...)
	return os.WriteFile(w.planFile(), w.saved.Plan, 0o600)
}

// restoreSource runs the steps again for their variables, which may have expired. The plan's files replace theirs.
func restoreSource(ctx context.Context, w *work) error {
	if !preparesSource(w) {
		return source.Restore(ctx, w.Job, w.saved, nil)
	}
	return source.Restore(ctx, w.Job, w.saved,
		func() error { return runPreparingSteps(ctx, w, w.TreePath(), w.Workspace().Source.Path) })
}

// reopenModule makes the restored module ready for init.
func reopenModule(ctx context.Context, w *work) error {
	if err := w.driver.startApply(ctx); err != nil {
		return err
	}
	if err := openModuleIn(w, w.saved.Dir); err != nil {
		return err
	}
	w.backend.Config = w.saved.Backend
	if err := w.module.RestorePrivateFiles(w.saved.PrivateFiles); err != nil {
		return err
	}
	if _, err := clusterSettings(w.Job, w.module); err != nil {
		return err
	}
	return restoreInputs(w, true)
}

// resumeOrInitialise runs init only if a provider must be fetched, or the plan was made without the backend.
func resumeOrInitialise(ctx context.Context, w *work) error {
	if !w.saved.Initialised {
		return w.backend.Init(ctx)
	}
	switch hasAll, err := w.engine.UseLockedPackages(); {
	case err != nil:
		return err
	case hasAll:
		return w.backend.Resume()
	default:
		return w.backend.Init(ctx)
	}
}

// restoreInputs is repeated after init, since Terragrunt's call brings variables of its own.
func restoreInputs(w *work, passPlanned bool) error {
	return w.variables.Restore(w.module, w.saved, passPlanned)
}

func restoreVariables(_ context.Context, w *work) error {
	// OpenTofu needs variables before it opens the plan, for backends, module addresses and encryption.
	return restoreInputs(w, w.Workspace().Terraform.Engine == api.EngineOpenTofu)
}

// planAgainInWorkspace replaces a plan that was made without a workspace, and so names no backend that could take
// its state, by one that does exactly the same.
func planAgainInWorkspace(ctx context.Context, w *work) error {
	if err := restoreInputs(w, true); err != nil {
		return err
	}
	if _, err := planAndShow(ctx, w, toolchain.HoldDiff()); err != nil {
		return err
	}
	var changes planChanges
	if json.Unmarshal(w.planJSON, &changes) != nil || changes.digest() != w.saved.NewWorkspace {
		return errors.New("the workspace now exists, but its plan is not the one that was released, " +
			"so nothing was applied")
	}
	return nil
}

func noteOvertakenSecrets(ctx context.Context, w *work) error {
	return cmp.Or(ctx.Err(), w.rotations.NoteOvertaken(ctx, w.saved.Ephemeral))
}

// applySavedPlan describes the state however the apply ended.
func applySavedPlan(ctx context.Context, w *work) error {
	uninterrupted := context.WithoutCancel(ctx)
	defer discardPlan(uninterrupted, w.Job)
	// A plan that was not measured holds its state.
	ran, failure := applyWithRescue(ctx, w, cmp.Or(w.saved.StateSize, len(w.saved.Plan)))
	if w.hasBegunToWrite = ran; !ran {
		return failure
	}
	if w.hasWritten = failure == nil; !w.hasWritten {
		noteEngineFailure(w)
	}
	look, cancel := context.WithTimeout(uninterrupted, lastLookTimeout)
	defer cancel()
	var err error
	w.state, err = w.backend.ReadState(look)
	return cmp.Or(failure, notPublished(err))
}

// applyWithRescue makes room for a state of about this size, applies the plan file, and keeps a state that the backend
// refuses. Unless the engine ran, nothing has changed.
func applyWithRescue(ctx context.Context, w *work, stateSize int) (ran bool, _ error) {
	uninterrupted := context.WithoutCancel(ctx)
	room := &artifact.RescueRoom{Client: w.Client, Run: w.Run}
	defer room.Release(uninterrupted)
	// A file of that name from the source must not pass for a state to rescue.
	if err := w.module.Remove(backend.UnsavedStateFile); err != nil {
		return false, err
	}
	if err := w.backend.MakeRoom(ctx, room, stateSize); err != nil {
		return false, err
	}
	if err := w.ConfirmMayWrite(ctx); err != nil {
		return false, err
	}
	failure := runUnlockingApply(ctx, w)
	if err := w.backend.RoomRefusal(); err != nil {
		return false, err
	}
	if failure != nil {
		failure = w.backend.Rescue(uninterrupted, room, w.backend.NoteLock(ctx, failure))
	}
	return true, failure
}

// runUnlockingApply releases the lock that a plan without one could not. An apply that a lock stops has done nothing.
func runUnlockingApply(ctx context.Context, w *work) error {
	if !w.PlanMayOnlyRead() {
		return runApply(ctx, w)
	}
	return w.backend.Unlocking(ctx, func() error { return runApply(ctx, w) })
}

// runApply applies the plan file with its variables, in whichever way the engine takes them.
func runApply(ctx context.Context, w *work) error {
	w.heldOutputs = toolchain.HoldOutputs()
	if w.engine.AppliesWithVariables {
		if err := w.engine.Apply(ctx, w.planFile(), true, w.heldOutputs); !toolchain.RefusedVarFiles(err) {
			return err
		}
		w.Log.Printf("Applying without var files, since the plan holds their values")
	}
	if err := passKeys(w); err != nil {
		return err
	}
	return w.engine.Apply(ctx, w.planFile(), false, w.heldOutputs)
}

// settle records what a successful apply has done, and publishes its outputs.
func settle(ctx context.Context, w *work) (err error) {
	ctx = context.WithoutCancel(ctx)
	w.Run.Status.State.EncryptedFor, err = encryptionInputs(w)
	w.backend.MarkEmpty(ctx)
	w.rotations.NoteApplied(ctx)
	if err := errors.Join(err, publishOutputs(ctx, w)); err != nil {
		return notPublished(err)
	}
	w.heldOutputs.Release(w.Log)
	return nil
}

func notPublished(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the plan was applied, but its outputs were not published: %w", cause)
}

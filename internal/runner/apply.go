package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// lastLookTimeout bounds reading the state back from a backend that may be the very thing that failed.
const lastLookTimeout = 5 * time.Minute

func (r *runner) apply(ctx context.Context) error {
	saved, err := r.openSavedPlan(ctx)
	if err != nil {
		return fmt.Errorf("the saved plan cannot be used, and nothing was applied: %w", err)
	}
	tools, err := r.openToolchain(ctx)
	if err != nil {
		return err
	}
	defer tools.close()
	if err := r.restoreFiles(ctx, saved); err != nil {
		return err
	}
	if saved.Unit != "" {
		return r.applyUnit(ctx, tools, saved)
	}
	work, err := r.reopen(ctx, tools, saved)
	if err != nil {
		return err
	}
	return r.applyModule(ctx, work, saved)
}

// reopen makes the restored module ready for its plan.
func (r *runner) reopen(ctx context.Context, tools *toolchain, saved *savedplan.Saved) (*workingCopy, error) {
	work, err := r.openWorkingCopy(ctx, tools, saved.Dir)
	if err != nil {
		return nil, err
	}
	work.backend = saved.Backend
	if err := work.RestorePrivateFiles(saved.PrivateFiles); err != nil {
		return nil, err
	}
	if _, err := r.clusterSettings(work.Module); err != nil {
		return nil, err
	}
	if err := r.restoreInputs(work.Module, saved, true); err != nil {
		return nil, err
	}
	return work, r.initialise(ctx, work)
}

func (r *runner) applyModule(ctx context.Context, work *workingCopy, saved *savedplan.Saved) error {
	if r.worksOnState() {
		return r.applyEdit(ctx, work, saved)
	}
	if saved.NewWorkspace != "" {
		if err := r.restoreInputs(work.Module, saved, true); err != nil {
			return err
		}
		if err := r.planAgainInWorkspace(ctx, work, saved); err != nil {
			return err
		}
	}
	// OpenTofu needs variables before it opens the plan, for backends, module addresses and encryption.
	if err := r.restoreInputs(work.Module, saved, r.workspace().Terraform.Engine == api.EngineOpenTofu); err != nil {
		return err
	}
	if err := r.recheckPolicies(ctx,
		func() ([]byte, error) { return work.engine.show(ctx, r.path(planFile)) }); err != nil {
		return err
	}
	if err := cmp.Or(ctx.Err(), r.noteOvertakenSecrets(ctx, saved.Ephemeral)); err != nil {
		return err
	}
	room := &artifact.RescueRoom{Client: r.client, Run: r.run}
	defer room.Release(context.WithoutCancel(ctx))
	if err := r.makeRoom(ctx, room, saved); err != nil {
		return err
	}
	if err := r.confirmMayWrite(ctx); err != nil {
		return err
	}
	outputs := &heldOutput{from: outputsStart}
	failure := r.applyPlan(ctx, work, outputs)
	defer r.discardPlan(context.WithoutCancel(ctx))
	if err := r.roomRefusal(); err != nil {
		return err
	}
	if failure != nil {
		failure = r.rescueState(context.WithoutCancel(ctx), work, room, r.noteLock(ctx, failure))
	}
	if err := r.settle(context.WithoutCancel(ctx), work, failure); err != nil {
		return err
	}
	outputs.release(r.log)
	return nil
}

// confirmMayWrite comes just before each write, since downloads, init and hooks may have taken long.
func (r *runner) confirmMayWrite(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return runprotocol.ConfirmNoFreeze(ctx, r.client, r.run, time.Now())
}

func (r *runner) openSavedPlan(ctx context.Context) (*savedplan.Saved, error) {
	ref, summary := r.run.Status.SavedPlan, r.run.Status.Summary
	switch {
	case ref == nil || summary == nil:
		return nil, errors.New("the Run records none")
	case ref.Digest != r.run.Spec.Apply.PlanDigest:
		return nil, errors.New("its digest is not that of the plan which was released")
	case summary.Needs().Level() > r.run.Spec.Policy.Level():
		return nil, fmt.Errorf("it has %s, which the policy %s does not allow", summary, r.run.Spec.Policy)
	}
	packed, err := r.loadPlan(ctx, ref)
	if err != nil {
		return nil, err
	}
	saved, err := savedplan.Open(packed)
	if err != nil {
		return nil, err
	}
	for _, secret := range saved.Secrets {
		r.treatAsSecret(string(secret))
	}
	r.secrets.Add(saved.Sensitive...)
	return saved, os.WriteFile(r.path(planFile), saved.Plan, 0o600)
}

func (r *runner) restoreFiles(ctx context.Context, saved *savedplan.Saved) error {
	if saved.Commit != "" {
		paths := saved.Paths
		if paths == nil {
			paths = everything
		}
		checkout, err := r.checkOut(ctx, saved.Commit, paths)
		if err != nil {
			return err
		}
		for submodule, err := range checkout.Submodules {
			if err != nil && !slices.Contains(saved.UnusedSubmodules, submodule) {
				return err
			}
		}
	}
	if err := os.MkdirAll(r.treePath(), 0o755); err != nil {
		return err
	}
	return saved.Restore(r.treePath())
}

// restoreInputs lets only ephemeral variables differ from what was planned.
func (r *runner) restoreInputs(module *rootmodule.Module, saved *savedplan.Saved, passPlanned bool) error {
	var problems []error
	for name := range environment(runprotocol.VariablePrefix) {
		if !slices.Contains(saved.Ephemeral, name) {
			problems = append(problems, os.Unsetenv(runprotocol.VariablePrefix+name))
		}
	}
	if passPlanned {
		for name, planned := range saved.Variables {
			problems = append(problems, os.Setenv(runprotocol.VariablePrefix+name, string(planned)))
		}
	}
	return errors.Join(append(problems, r.writeValues(module, true), module.Remove(unsavedStateFile))...)
}

// settle follows every apply, however it ended: it describes the state and publishes the outputs.
func (r *runner) settle(ctx context.Context, work *workingCopy, failure error) error {
	look, cancel := context.WithTimeout(ctx, lastLookTimeout)
	defer cancel()
	current, err := r.readState(look, work)
	switch {
	case failure != nil:
		return failure
	case err == nil:
		r.run.Status.State.EncryptedFor, err = r.encryptionInputs(work.Module)
		r.markEmpty(ctx)
		r.noteAppliedSecrets(ctx)
		err = errors.Join(err, r.publishOutputs(ctx, work, current))
	}
	if err != nil {
		return fmt.Errorf("the plan was applied, but its outputs were not published: %w", err)
	}
	return nil
}

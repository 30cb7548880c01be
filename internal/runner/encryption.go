package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// encryptionInputs is a hash of all that may choose the key of an encrypted state, or empty without encryption.
func (r *runner) encryptionInputs(module *rootmodule.Module) (string, error) {
	declared, err := module.Declarations()
	configured := declared.Encryption != "" || os.Getenv("TF_ENCRYPTION") != ""
	if err != nil || !configured || r.workspace().Terraform.Engine != api.EngineOpenTofu {
		return "", err
	}
	inputs, files := r.run.Spec.Inputs, r.run.Status.Tree
	if watch := r.run.Status.Watch; watch != nil {
		files = watch.Digest
	}
	if r.workspace().Source.Module != "" {
		files = declared.Encryption // An address may give other files at any time.
	}
	return shorthash.Of(files, inputs.Configuration, inputs.Variables, inputs.Dependencies,
		fmt.Sprint(inputs.Sources)), nil
}

// rewriteEncryptedState applies an empty plan, as a person would. A new key reaches the state only when it is written,
// and until then the old key must not be retired.
func (r *runner) rewriteEncryptedState(ctx context.Context, work *workingCopy) error {
	status := &r.run.Status
	inputs, err := r.encryptionInputs(work.Module)
	if err != nil || work.isNew || inputs == "" || inputs == status.State.EncryptedFor {
		return err
	}
	denied := api.BlockingViolation(status.Violations) != nil
	// A state in a place that this Workspace is not known to own, or that it sees for the first time, may be
	// another's, which could then not read it.
	owned := status.State.Place == r.run.Spec.OwnedPlace
	expected := cmp.Or(r.run.Spec.ExpectedState, &api.StateInfo{})
	unfamiliar := status.State.Lineage != expected.Lineage && status.State.Resources > 0 && !status.Restored
	if status.Summary.HasChanges || r.run.Spec.Policy.Observes() || denied || !owned || unfamiliar {
		status.StateUnwritten = status.State.Lineage != "" // Without a state, nothing is under an earlier key.
		return nil
	}
	if err := r.confirmMayWrite(ctx); errors.Is(err, runprotocol.ErrFrozen) {
		status.StateUnwritten = status.State.Lineage != ""
		r.warn("The state stays under its earlier key until a run after the freeze.")
		return nil
	} else if err != nil {
		return err
	}
	r.log.Printf("Applying the empty plan, so that the state is encrypted as it is now configured")
	if err := r.noteLock(ctx, r.applyPlan(ctx, work, &heldOutput{from: outputsStart})); err != nil {
		return err
	}
	status.State.EncryptedFor = inputs
	return nil
}

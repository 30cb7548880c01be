package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/zclconf/go-cty/cty"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// encryptionInputs is a hash of all that may choose the key of an encrypted state, or empty without encryption.
func encryptionInputs(w *work) (string, error) {
	declared, err := w.module.Declarations()
	configured := declared.Encryption != "" || w.Env["TF_ENCRYPTION"] != ""
	if err != nil || !configured || w.Workspace().Terraform.Engine != api.EngineOpenTofu {
		return "", err
	}
	given, files := w.Run.Spec.Inputs, w.Run.Status.Tree
	if watch := w.Run.Status.Watch; watch != nil {
		files = watch.Digest
	}
	if w.Workspace().Source.Module != "" {
		files = declared.Encryption // An address may give other files at any time.
	}
	return shorthash.Of(files, given.Configuration, given.Variables, given.Dependencies, fmt.Sprint(given.Sources)), nil
}

// rewriteEncryptedState applies an empty plan, as a person would. A new key reaches the state only when it is written,
// and until then the old key must not be retired.
func rewriteEncryptedState(ctx context.Context, w *work) error {
	status := &w.Run.Status
	wanted, err := encryptionInputs(w)
	if err != nil || w.backend.IsNew || wanted == "" || wanted == status.State.EncryptedFor {
		return err
	}
	if w.IsProbe() {
		return runprotocol.ErrMustWrite
	}
	denied := api.FirstBlocking(status.Violations) != nil
	// A state in a place that this Workspace is not known to own, or that it sees for the first time, may be
	// another's, which could then not read it.
	owned := status.State.Place == w.Run.Spec.OwnedPlace
	expected := cmp.Or(w.Run.Spec.ExpectedState, &api.StateInfo{})
	unfamiliar := status.State.Lineage != expected.Lineage && status.State.Resources > 0 && !status.Restored
	mayApply := !status.Summary.HasChanges && !w.Run.Spec.Policy.Observes() && !denied && w.PlanMayWriteState()
	if !mayApply || !owned || unfamiliar {
		status.StateUnwritten = status.State.Lineage != "" // Without a state, nothing is under an earlier key.
		return nil
	}
	w.Log.Printf("The empty plan is to be applied, so that the state is encrypted as it is now configured")
	if _, err := applyWithRescue(ctx, w, w.state.Size(true)); errors.Is(err, runprotocol.ErrFrozen) {
		status.StateUnwritten = status.State.Lineage != ""
		w.Warn("The state stays under its earlier key until a run after the freeze.")
		return nil
	} else if err != nil {
		return err
	}
	status.State.EncryptedFor = wanted
	return nil
}

// passKeys gives an apply without var files what it may need to decrypt its plan and its state.
func passKeys(w *work) error {
	if encryption, err := encryptionInputs(w); encryption == "" {
		return err
	}
	values, err := w.module.Strings()
	declared, declarationsErr := w.module.Declarations()
	maps.DeleteFunc(values, func(name, _ string) bool {
		wanted := declared.Variables[name].Type
		return wanted != cty.NilType && !wanted.IsPrimitiveType() // TF_VAR_ would be parsed.
	})
	w.PassVariables(values)
	return cmp.Or(err, declarationsErr)
}

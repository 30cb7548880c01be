package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/outputs"
	"github.com/magos-serverless/magos/internal/runner/remotestate"
	"github.com/magos-serverless/magos/internal/runner/rotations"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/changelist"
)

// addImport keeps the ID and the address's keys, which may be secret, out of the module's folder if the engine can.
func addImport(_ context.Context, w *work) error {
	target, id := string(w.Operation().Addresses[0]), w.Operation().ImportID
	if !w.engine.ImportsByVariables && w.secrets.FoundIn(target+" "+id) {
		return errors.New("the import's ID or address holds a secret, which this engine could take only from a file " +
			"in the module's folder: use version 1.7 or later")
	}
	variables, err := w.module.AddImport(target, id, w.engine.ImportsByVariables)
	w.PassVariables(variables)
	return err
}

func noteOtherWorkspaces(ctx context.Context, w *work) error {
	w.backend.NoteOtherWorkspaces(ctx)
	return nil
}

// makePlan lets the engine's account of the changes into the log only once their secrets are known.
func makePlan(ctx context.Context, w *work) error {
	var engineSawChanges bool
	diff := toolchain.HoldDiff()
	defer diff.Release(w.Log)
	err := w.backend.AsNewIfMissing(ctx, func() (err error) {
		engineSawChanges, err = planAndShow(ctx, w, diff)
		return err
	})
	if err = cmp.Or(err, noteStateReads(ctx, w)); err == nil {
		err = readPlan(w, diff.Text())
	}
	if err != nil {
		return err
	}
	w.hasUnlistedChanges = engineSawChanges && !w.readable.OnlyReads()
	w.changes = planChanges{} // An earlier plan may have filled it.
	return json.Unmarshal(w.planJSON, &w.changes)
}

// planAndShow writes the plan file, and keeps its JSON.
func planAndShow(ctx context.Context, w *work, diff *toolchain.Held) (engineSawChanges bool, err error) {
	err = w.backend.Unlocking(ctx, func() (err error) {
		flags := append(planFlags(w.Job), w.engine.OnlyHere(w.backend.Config.Type)...)
		engineSawChanges, err = w.engine.Plan(ctx, w.planFile(), flags, diff)
		return err
	})
	isEmpty := !engineSawChanges && diff.IsEmpty()
	if w.planJSON = []byte(emptyPlan); err == nil && (!isEmpty || needsEmptyPlan(w)) {
		w.planJSON, err = w.engine.Show(ctx, w.planFile())
	}
	return engineSawChanges, err
}

// emptyPlan stands for the JSON of a plan without changes, which costs a start of each provider to show.
const emptyPlan = `{"format_version":"1.0"}`

// needsEmptyPlan reports that something reads what a plan leaves alone: a policy, a check, the evidence of a
// rotation, the digest for a review, or an Operation's check.
func needsEmptyPlan(w *work) bool {
	return len(w.Run.Spec.Policies) > 0 || w.rotations.ReadsPlan() || w.Run.Spec.Reviewable ||
		w.Run.Spec.Operation != nil || checksEmptyPlan(w)
}

// readPlan parses the plan's JSON and the engine's text of it, and masks the secrets that only they reveal.
func readPlan(w *work, text string) (err error) {
	if w.readable, err = readablePlan(w.Operation(), w.planJSON, text); err == nil {
		err = w.secrets.LearnFromPlan(w.readable, w.planJSON)
	}
	return err
}

func summarisePlan(_ context.Context, w *work) error {
	status := &w.Run.Status
	w.readable.Redact(w.Log.Secrets.String)
	w.readable.RedactWarnings(w.Log.Doubtful.String)
	if w.Run.Spec.Operation != nil {
		status.Operation = w.Operation().Masked(w.Log.Secrets.String)
	}
	status.Summary = new(w.readable.Summary())
	status.Summary.HasChanges = status.Summary.HasChanges || w.hasUnlistedChanges
	changes := changelist.Pack(w.readable.Changes())
	status.Changes, status.MoreChanges, status.PackedChanges = changes.First, changes.More, changes.Packed
	status.Drift, status.DefersStateReads = w.readable.Drifted(), remotestate.AreDeferred(w.changes.Resources)
	status.UnusedVariables = w.variables.Unused(w.module, w.unitText)
	return nil
}

func hasSomethingToShow(w *work) bool { return hasChanges(w) || len(w.readable.Warnings) > 0 }

func storeReadablePlan(ctx context.Context, w *work) error {
	text, err := json.Marshal(w.readable)
	if err == nil {
		w.Run.Status.ReadablePlan, err = artifact.Put(ctx, w.Client, w.Run, artifact.ReadablePlan, text)
	}
	if err != nil {
		return fmt.Errorf("store the readable plan: %w", err)
	}
	return nil
}

func checkStateSize(ctx context.Context, w *work) error {
	encryption, err := encryptionInputs(w)
	if err != nil {
		return err
	}
	if w.manifest.StateSize, err = backend.PlannedStateSize(w.planJSON, encryption != ""); err != nil {
		return err
	}
	w.planLimit, err = w.backend.CheckStateSize(ctx, w.planJSON, w.manifest.StateSize)
	return err
}

// allowForPresentState is for an apply that fails early, or is partial, and so leaves what the state holds now.
func allowForPresentState(_ context.Context, w *work) error {
	encryption, err := encryptionInputs(w)
	w.manifest.StateSize = max(w.manifest.StateSize, w.state.Size(encryption != ""))
	return err
}

func warnOfKeptLock(_ context.Context, w *work) error {
	if w.IsToUnlock() && !w.PlanMayWriteState() {
		w.Warn("No lock was looked for or released, since plan.serviceAccountName may only read and there is nothing " +
			"to apply. The next apply names a lock that is left.")
	}
	return nil
}

func rememberSecrets(ctx context.Context, w *work) error {
	return w.secrets.Remember(ctx, w.state.Text, w.changes, w.rotations.Stored())
}

func judgeRotations(ctx context.Context, w *work) error {
	encryption, err := encryptionInputs(w)
	if err != nil {
		return err
	}
	return w.rotations.Judge(ctx, rotations.Plan{
		JSON: w.planJSON, State: w.state.State, ModulePath: w.module.Path(), UnitText: w.unitText,
		Encryption: encryption, Earlier: w.secrets.Earlier(), IsToBeApplied: hasSomethingToApply(w),
	})
}

func publisher(w *work) *outputs.Publisher {
	return &outputs.Publisher{
		Job: w.Job, Module: w.module, HoldsSecret: w.secrets.FoundIn, Changes: w.changes.Outputs, PlanJSON: w.planJSON,
	}
}

func publishOutputs(ctx context.Context, w *work) error {
	return publisher(w).Publish(ctx, w.state.State)
}
func offerOutputs(ctx context.Context, w *work) error { return publisher(w).OfferPlanned(ctx) }

func savePlan(ctx context.Context, w *work) error {
	manifest := w.manifest
	manifest.Dir, manifest.Backend = w.module.NamedDir(), w.backend.Config
	manifest.Sensitive, manifest.SensitiveInStates = w.secrets.Copied, w.sensitiveInStates
	manifest.Paths, manifest.UnusedSubmodules = w.source.Paths, w.source.UnusedSubmodules
	manifest.Ephemeral, manifest.Variables = w.Run.Status.EphemeralVariables, w.variables.Planned()
	if w.backend.IsNew && w.edit == nil {
		manifest.NewWorkspace = w.changes.digest()
	}
	manifest.Prepared = preparesSource(w)
	manifest.Initialised = !w.backend.IsNew && w.edit == nil
	secrets, err := w.secrets.Lasting()
	for _, secret := range secrets {
		manifest.Secrets = append(manifest.Secrets, []byte(secret))
	}
	planned, readErr := os.ReadFile(w.planFile())
	if err := errors.Join(err, readErr, w.source.DescribeClone(&manifest)); err != nil {
		return err
	}
	if manifest.PrivateFiles, err = w.module.PrivateFiles(); err != nil {
		return err
	}
	packed, err := savedplan.Pack(manifest, planned, w.TreePath(), w.source.Baseline)
	if err == nil {
		w.Run.Status.SavedPlan, err = storePlan(ctx, w.Job, packed, w.planLimit)
	}
	if err != nil {
		return fmt.Errorf("save the plan: %w", err)
	}
	w.Log.Printf("Saved the plan: %s", w.Run.Status.Summary)
	return nil
}

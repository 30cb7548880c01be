package runner

import (
	"context"
	"encoding/json"

	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/stateedit"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// offerState stores the state for the person who asked to read it.
func offerState(ctx context.Context, w *work) (err error) {
	schema := w.engine.Schema(ctx)
	pulled, _ := json.Marshal(statefile.Pulled{State: []byte(w.state.Text), Schema: schema}) // It encodes.
	w.Run.Status.StateCopy, err = artifact.PutWithin(ctx, w.Client, w.Run, artifact.StateCopy, pulled,
		backend.MaxStateArtifact)
	return err
}

// listResources gives addresses and no values, since a pull request's readers see them.
func listResources(_ context.Context, w *work) error {
	status := &w.Run.Status
	for _, resource := range w.state.Resources {
		for _, instance := range resource.Instances {
			if resource.Mode == "managed" && len(status.Resources) < api.MaxListedResources {
				status.Resources = append(status.Resources, w.Log.Presentable(resource.Address(instance)))
			}
		}
	}
	return nil
}

func editor(w *work) *stateedit.Editor {
	return &stateedit.Editor{Job: w.Job, Backend: w.backend, Engine: w.engine}
}

// makeEdit stands where makePlan does.
func makeEdit(ctx context.Context, w *work) (err error) {
	w.state.Schema = w.engine.Schema(ctx)
	if w.edit, err = editor(w).Make(ctx, w.state); err != nil {
		return err
	}
	w.planJSON, w.hasUnlistedChanges, w.planLimit = w.edit.PlanJSON, w.edit.HasChanges, backend.MaxStateArtifact
	w.secrets.AddCopies(w.edit.Result.CopiedSecrets()...)
	return readPlan(w, "")
}

func keepStateBeforeEdit(ctx context.Context, w *work) error {
	return editor(w).KeepBefore(ctx, w.state)
}
func writeEdit(_ context.Context, w *work) error { return editor(w).Save(w.state, w.planFile()) }

func reopenEdit(ctx context.Context, w *work) (err error) {
	if w.edit, err = editor(w).Reopen(ctx, w.saved.Plan); err != nil {
		return w.backend.NoteLock(ctx, err)
	}
	w.planJSON = w.edit.PlanJSON
	return nil
}

func pushEdit(ctx context.Context, w *work) error {
	// A push is short, and one that is interrupted may leave its lock.
	ctx = context.WithoutCancel(ctx)
	defer discardPlan(ctx, w.Job)
	w.hasBegunToWrite = true
	if err := w.backend.NoteLock(ctx, w.backend.Push(ctx, w.edit.Document)); err != nil {
		return err
	}
	w.hasWritten = true
	w.Log.Printf("Wrote the edited state")
	_, err := w.backend.ReadState(ctx)
	return err
}

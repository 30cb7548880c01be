package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/internal/runner/remotestate"
	"github.com/magos-serverless/magos/internal/runner/shape"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// errLacksPlannedValue leaves a root out of a preview.
var errLacksPlannedValue = errors.New("so it is planned only after the merge")

// planAfterUpstream is makePlan that also reports the states that the plan read. A preview then plans again, if the
// applies upstream would change what it took from them. A plan that fails still says what it read.
func planAfterUpstream(ctx context.Context, w *work) error {
	failure := planWithEnoughSource(ctx, w)
	if ctx.Err() != nil || w.Run.Spec.Kind != api.RunReconcile {
		return failure
	}
	reads, err := findStateReads(ctx, w)
	if err != nil {
		return cmp.Or(failure, fmt.Errorf("find the states that the plan read: %w", err))
	}
	if w.Run.Status.StateReads = remotestate.ByPlace(reads); len(w.Run.Status.StateReads) > api.MaxStateReads {
		w.Warn("The module reads more than %d states. A change in the others starts no run.", api.MaxStateReads)
		w.Run.Status.StateReads = w.Run.Status.StateReads[:api.MaxStateReads]
	}
	changes, err := plannedChanges(w)
	if err != nil || len(changes) == 0 {
		return cmp.Or(err, failure)
	}
	if err := overlayStates(w, reads, changes); err != nil {
		return fmt.Errorf("give the preview the planned outputs: %w", err)
	}
	return planWithEnoughSource(ctx, w)
}

func findStateReads(ctx context.Context, w *work) ([]remotestate.Read, error) {
	reads, err := remotestate.InPlanFile(w.planFile())
	isEncrypted := errors.Is(err, remotestate.ErrEncrypted)
	switch {
	case errors.Is(err, fs.ErrNotExist): // The engine failed before it had a plan.
		return nil, nil
	case !isEncrypted && len(reads) == 0:
		return nil, err
	}
	dirs, err := w.module.ModuleDirs()
	texts, mayRead := map[string][]byte{}, false
	for _, dir := range slices.Compact(slices.Sorted(maps.Values(dirs))) {
		if err == nil {
			texts[dir], err = w.module.TextOf(dir)
			mayRead = mayRead || bytes.Contains(texts[dir], []byte(remotestate.DataSource))
		}
	}
	if err == nil && isEncrypted && mayRead {
		reads, err = showStateReads(ctx, w)
	}
	for i := range reads {
		read := &reads[i]
		read.Place, read.Outputs = placeOfRead(w, *read), remotestate.UsedOutputs(texts[dirs[read.Module]], read.Name)
	}
	return reads, err
}

func showStateReads(ctx context.Context, w *work) (_ []remotestate.Read, err error) {
	planJSON := w.planJSON
	if string(planJSON) == emptyPlan {
		if planJSON, err = w.engine.Show(ctx, w.planFile()); err != nil {
			return nil, err
		}
	}
	return remotestate.InPlanJSON(planJSON)
}

func placeOfRead(w *work, read remotestate.Read) string {
	kind, _ := read.Backend.(string)
	config, _ := read.Config.(map[string]any)
	workspace, _ := read.Workspace.(string)
	if workspace == api.DefaultWorkspace {
		workspace = ""
	}
	// Its only refusal is of a module's own backend.
	_, place, _ := w.module.PlaceWith(kind, maps.Clone(config), w.Run.Namespace,
		names.StateKey(w.Run.Spec.Workspace, w.Workspace()), workspace)
	return place
}

// plannedChanges are those that concern what the module reads, by place.
func plannedChanges(w *work) (map[string]remotestate.Change, error) {
	changes := map[string]remotestate.Change{}
	for _, state := range cmp.Or(w.Run.Spec.Preview, &api.PreviewOrder{}).States {
		at := slices.IndexFunc(w.Run.Status.StateReads, func(r api.StateRead) bool { return r.Place == state.Place })
		if at < 0 {
			continue
		}
		uses := w.Run.Status.StateReads[at].Uses
		if err := checkValuesAreGiven(state, uses); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(slices.Concat(state.Given, state.Removed), uses) {
			continue
		}
		w.Log.Printf("Planning again with the outputs that %s would leave in its state", state.Workspace)
		file := w.Scratch("planned-" + state.Place + ".tfstate")
		if err := writePlannedState(w, state, file); err != nil {
			return nil, err
		}
		changes[state.Place] = remotestate.Change{File: file, Removed: state.Removed}
	}
	return changes, nil
}

func checkValuesAreGiven(state api.PlannedState, uses func(string) bool) error {
	const reads = "it reads %s.%s with terraform_remote_state, whose new value is %s, %w"
	if at := slices.IndexFunc(state.Unknown, uses); at >= 0 {
		return fmt.Errorf(reads, state.Workspace, state.Unknown[at], "known only after the apply", errLacksPlannedValue)
	}
	if at := slices.IndexFunc(state.Sensitive, uses); at >= 0 {
		return fmt.Errorf(reads, state.Workspace, state.Sensitive[at], "sensitive", errLacksPlannedValue)
	}
	return nil
}

func writePlannedState(w *work, state api.PlannedState, file string) error {
	values := map[string]cty.Value{}
	for _, name := range state.Given {
		reference := valueref.Reference{Kind: valueref.KindState, Name: state.Place, Key: name}
		value, err := w.variables.LookUp(reference)
		if err != nil {
			return err
		}
		if values[name], err = shape.Read(w.variables.ShapeOf(reference), value); err != nil {
			return err
		}
	}
	text, err := remotestate.StateWith(values)
	return cmp.Or(err, os.WriteFile(file, text, 0o600))
}

func overlayStates(w *work, reads []remotestate.Read, changes map[string]remotestate.Change) error {
	dirs, err := w.module.ModuleDirs()
	byDir := map[string][]remotestate.Read{}
	for _, read := range reads {
		byDir[dirs[read.Module]] = append(byDir[dirs[read.Module]], read)
	}
	for dir, inDir := range byDir {
		if text, rewriting := remotestate.Overlay(inDir, changes); err == nil && len(text) > 0 {
			file := filepath.Join(dir, remotestate.OverlayFile)
			err = cmp.Or(os.RemoveAll(file), w.module.Rewrite(dir, rewriting), os.WriteFile(file, text, 0o644))
		}
	}
	return err
}

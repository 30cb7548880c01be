package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/internal/runner/remotestate"
	"github.com/magos-serverless/magos/internal/runner/shape"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// errLacksPlannedValue leaves a root out of a preview.
var errLacksPlannedValue = errors.New("so it is planned only after the merge")

// planAfterUpstream has a preview plan again, if the applies upstream would change what it took from their states.
func planAfterUpstream(ctx context.Context, w *work) error {
	failure := planWithEnoughSource(ctx, w)
	if ctx.Err() != nil {
		return failure
	}
	changes, err := plannedChanges(w)
	if err != nil || len(changes) == 0 {
		return cmp.Or(err, failure)
	}
	if err := overlayStates(w, w.stateReads, changes); err != nil {
		return fmt.Errorf("give the preview the planned outputs: %w", err)
	}
	w.isOverlaid = true
	err = planWithEnoughSource(ctx, w)
	if err != nil && strings.Contains(err.Error(), remotestate.OverlayFile) {
		return fmt.Errorf("with the planned outputs it reads other states than before, %w", errLacksPlannedValue)
	}
	return err
}

// noteStateReads reports the states that a plan read, even if it failed. It masks the values in them that their own
// modules mark as sensitive, since Terraform drops that mark on the way.
func noteStateReads(ctx context.Context, w *work) (err error) {
	if w.isOverlaid || ctx.Err() != nil {
		return nil
	}
	var kept []api.StateRead
	if w.stateReads, kept, err = findStateReads(ctx, w); err != nil {
		return fmt.Errorf("find the states that the plan read: %w", err)
	}
	if w.Run.Spec.Kind == api.RunReconcile {
		w.Run.Status.StateReads = api.MergeStateReads(kept...)
	}
	if len(w.Run.Status.StateReads) == api.MaxStateReads {
		w.Warn("The module reads %d states or more. A change in any beyond those starts no run.", api.MaxStateReads)
	}
	for _, read := range w.stateReads {
		for _, name := range w.Run.Spec.SensitiveInStates {
			if text, isText := read.Values[name].(string); isText {
				w.sensitiveInStates = append(w.sensitiveInStates, text)
			} else if value := read.Values[name]; value != nil {
				structured, _ := json.Marshal(value) // It came from JSON.
				w.sensitiveInStates = append(w.sensitiveInStates, string(structured))
			}
		}
	}
	w.secrets.AddCopies(w.sensitiveInStates...)
	return nil
}

func findStateReads(ctx context.Context, w *work) (_ []remotestate.Read, kept []api.StateRead, _ error) {
	reads, err := remotestate.InPlanFile(w.planFile())
	isEncrypted := errors.Is(err, remotestate.ErrEncrypted)
	switch {
	case errors.Is(err, fs.ErrNotExist): // The engine failed before it had a plan.
		return nil, nil, nil
	case !isEncrypted && len(reads) == 0:
		return nil, nil, err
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
		read.Place = placeOfRead(w, *read)
		kept = append(kept,
			api.StateRead{Place: read.Place, Outputs: remotestate.UsedOutputs(texts[dirs[read.Module]], read.Name)})
	}
	return reads, kept, err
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

package runner

import (
	"cmp"
	"context"
	"fmt"

	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// state is a state with its text.
type state struct {
	*statefile.State
	text string
}

func (s *state) info() *api.StateInfo {
	info := &api.StateInfo{Serial: s.Serial, Resources: s.Managed()}
	if s.Lineage != "" {
		info.Lineage = shorthash.Of(s.Lineage)
	}
	return info
}

// pullState starts no engine for a state that the runner serves and can read itself. An edit rests on the engine's
// own spelling of the state.
func (r *runner) pullState(ctx context.Context, work *workingCopy) (*state, error) {
	if work.isNew {
		return &state{State: &statefile.State{}}, nil
	}
	if r.served != nil && !r.worksOnState() {
		stored, err := r.served.State(ctx)
		if err != nil {
			return nil, fmt.Errorf("the default backend failed: %w", err)
		}
		if parsed, err := statefile.Version4(stored); err == nil || stored == nil {
			return &state{parsed, string(stored)}, nil
		}
	}
	document, err := work.engine.pullState(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := statefile.Parse(document)
	return &state{parsed, string(document)}, err
}

// readState pulls the state and describes it in the status.
func (r *runner) readState(ctx context.Context, work *workingCopy) (*state, error) {
	current, err := r.pullState(ctx, work)
	if err != nil {
		return nil, err
	}
	r.treatAsSecret(current.CopiedSecrets()...)
	known := cmp.Or(r.run.Status.State, r.run.Spec.ExpectedState, &api.StateInfo{})
	r.run.Status.State = current.info()
	r.run.Status.State.EncryptedFor = known.EncryptedFor
	r.run.Status.State.Backend, r.run.Status.State.Place = work.place.Backend, work.place.Place
	return current, nil
}

// checkState restores a rescued state if asked to, and otherwise stops when the state is not the expected one.
func (r *runner) checkState(ctx context.Context, work *workingCopy) (*state, error) {
	if r.run.Spec.Restore != nil {
		if err := r.restoreState(ctx, work); err != nil {
			return nil, fmt.Errorf("restore the rescued state: %w", err)
		}
		return r.readState(ctx, work)
	}
	current, err := r.readState(ctx, work)
	if err != nil {
		return nil, r.noteLock(ctx, err)
	}
	return current, compareStates(r.run.Spec.ExpectedState, r.run.Status.State)
}

func compareStates(expected, found *api.StateInfo) error {
	if difference := expected.Unlike(found); difference != "" {
		return fmt.Errorf("%w: %s", errStateChanged, difference)
	}
	return nil
}

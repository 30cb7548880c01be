package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// ErrStateChanged stops a run before it plans against the wrong state.
var ErrStateChanged = errors.New("the state is not the one that the last run left")

// State is a state with its text.
type State struct {
	*statefile.State
	Text string
}

func (s *State) info() *api.StateInfo {
	info := &api.StateInfo{Serial: s.Serial, Resources: s.Managed()}
	if s.Lineage != "" {
		info.Lineage = shorthash.Of(s.Lineage)
	}
	return info
}

// pullState starts no engine for a state that the runner serves and can read itself. An edit rests on the engine's
// own spelling of the state.
func (s *Session) pullState(ctx context.Context) (*State, error) {
	if s.IsNew {
		return &State{State: &statefile.State{}}, nil
	}
	if s.served != nil && !s.WorksOnState() {
		stored, err := s.served.State(ctx)
		if err != nil {
			return nil, fmt.Errorf("the default backend failed: %w", err)
		}
		if parsed, err := statefile.Version4(stored); err == nil || stored == nil {
			return &State{parsed, string(stored)}, nil
		}
	}
	document, err := s.Engine.PullState(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := statefile.Parse(document)
	return &State{parsed, string(document)}, err
}

// ReadState pulls the state and describes it in the status.
func (s *Session) ReadState(ctx context.Context) (*State, error) {
	current, err := s.pullState(ctx)
	if err != nil {
		return nil, err
	}
	s.Secrets.AddCopies(current.CopiedSecrets()...)
	known := cmp.Or(s.Run.Status.State, s.Run.Spec.ExpectedState, &api.StateInfo{})
	s.Run.Status.State = current.info()
	s.Run.Status.State.EncryptedFor = known.EncryptedFor
	s.Run.Status.State.Backend, s.Run.Status.State.Place = s.place.Backend, s.place.Place
	return current, nil
}

// CheckState restores a rescued state if asked to, and otherwise stops when the state is not the expected one.
func (s *Session) CheckState(ctx context.Context) (*State, error) {
	if s.Run.Spec.Restore != nil {
		if err := s.restoreState(ctx); err != nil {
			return nil, fmt.Errorf("restore the rescued state: %w", err)
		}
		return s.ReadState(ctx)
	}
	current, err := s.ReadState(ctx)
	if err != nil {
		return nil, s.NoteLock(ctx, err)
	}
	return current, compareStates(s.Run.Spec.ExpectedState, s.Run.Status.State)
}

func compareStates(expected, found *api.StateInfo) error {
	if difference := expected.Unlike(found); difference != "" {
		return fmt.Errorf("%w: %s", ErrStateChanged, difference)
	}
	return nil
}

// InLocalState pushes a state to a local backend, runs any command on it, and returns what is there then.
func (s *Session) InLocalState(
	ctx context.Context, file string, document []byte, command func() error,
) (result []byte, _ error) {
	err := s.withLocalState(ctx, file, false, func() (err error) {
		if err = s.Push(ctx, document); err == nil && command != nil {
			err = command()
		}
		if err == nil {
			result, err = s.Engine.PullState(ctx)
		}
		return err
	})
	return result, err
}

// Push writes a state, given in clear text, to the backend that is open.
func (s *Session) Push(ctx context.Context, document []byte) error {
	file := s.Scratch("pushed.tfstate")
	if err := os.WriteFile(file, document, 0o600); err != nil {
		return err
	}
	return s.Engine.PushState(ctx, file)
}

// ReadVersion returns an earlier version of the state, which only the default backend keeps.
func (s *Session) ReadVersion(ctx context.Context, version string) ([]byte, error) {
	number, err := strconv.Atoi(version)
	if err != nil || s.served == nil {
		return nil, fmt.Errorf("%s is no version that is kept: magos state versions lists those that are", version)
	}
	head, err := s.stateStore().Open(ctx)
	if err != nil {
		return nil, err
	}
	return head.ReadVersion(ctx, number)
}

package backend

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/statefile"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

const (
	// UnsavedStateFile is where an engine leaves a state that the backend would not take.
	UnsavedStateFile = "errored.tfstate"
	// MaxStateArtifact is well above what the default backend takes, since size may be why it refused.
	MaxStateArtifact = 4 * statestore.MaxSize
)

// Rescue stores a state that would die with the pod, and adds to the failure what became of it.
func (s *Session) Rescue(ctx context.Context, room *artifact.RescueRoom, failure error) error {
	unsaved, err := os.ReadFile(s.Module.Path(UnsavedStateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return failure
	}
	if err == nil {
		s.Run.Status.RescuedState, err = room.Put(ctx, unsaved, MaxStateArtifact)
	}
	if err != nil {
		return fmt.Errorf("the backend did not take the state, and rescuing it failed too (%w), so %w: %w", err,
			job.ErrUntracked, failure)
	}
	return fmt.Errorf("the backend did not take the state, which was rescued as %s: %w",
		s.Run.Status.RescuedState.Name, failure)
}

func (s *Session) restoreState(ctx context.Context) error {
	rescued, err := artifact.ReadMounted(s.Env[runprotocol.EnvRestoreDir], s.Run.Spec.Restore)
	if err != nil {
		return err
	}
	if rescued, err = s.InClearText(ctx, rescued); err != nil {
		return err
	}
	if err := s.Unlocking(ctx, func() error { return s.Push(ctx, rescued) }); err != nil {
		return err
	}
	s.Run.Status.Restored = true
	s.Log.Printf("Restored the rescued state")
	return nil
}

// InClearText has the engine read an encrypted state as its backend, because state push takes only clear text.
func (s *Session) InClearText(ctx context.Context, raw []byte) (document []byte, _ error) {
	if !statefile.IsEncrypted(raw) {
		return raw, nil
	}
	file, selected := s.Scratch("encrypted.tfstate"), s.Module.Selected()
	if err := os.WriteFile(file, raw, 0o600); err != nil {
		return nil, err
	}
	err := s.withLocalState(ctx, file, false, func() (err error) {
		document, err = s.Engine.PullState(ctx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("decrypt the state with the module's keys: %w", err)
	}
	return document, s.initIn(ctx, s.Config, selected, false)
}

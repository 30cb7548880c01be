package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/magos-serverless/magos/internal/statefile"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

const (
	// unsavedStateFile is where an engine leaves a state that the backend would not take.
	unsavedStateFile = "errored.tfstate"
	// maxStateArtifact is well above what the default backend takes, since size may be why it refused.
	maxStateArtifact = 4 * statestore.MaxSize
)

// rescueState stores a state that would die with the pod, and adds to the failure what became of it.
func (r *runner) rescueState(ctx context.Context, work *workingCopy, room *artifact.RescueRoom, failure error) error {
	unsaved, err := os.ReadFile(work.Path(unsavedStateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return failure
	}
	if err == nil {
		r.run.Status.RescuedState, err = room.Put(ctx, unsaved, maxStateArtifact)
	}
	if err != nil {
		return fmt.Errorf("the backend did not take the state, and rescuing it failed too (%w), so %w: %w", err,
			errUntracked, failure)
	}
	return fmt.Errorf("the backend did not take the state, which was rescued as %s: %w",
		r.run.Status.RescuedState.Name, failure)
}

func (r *runner) restoreState(ctx context.Context, work *workingCopy) error {
	rescued, err := artifact.ReadMounted(os.Getenv(runprotocol.EnvRestoreDir), r.run.Spec.Restore)
	if err != nil {
		return err
	}
	if rescued, err = r.inClearText(ctx, work, rescued); err != nil {
		return err
	}
	if err := r.unlocking(ctx, work.engine, func() error { return r.pushDocument(ctx, work, rescued) }); err != nil {
		return err
	}
	r.run.Status.Restored = true
	r.log.Printf("Restored the rescued state")
	return nil
}

// inClearText has the engine read an encrypted state as its backend, because state push takes only clear text.
func (r *runner) inClearText(ctx context.Context, work *workingCopy, raw []byte) (document []byte, _ error) {
	if !statefile.IsEncrypted(raw) {
		return raw, nil
	}
	file, selected := r.path("encrypted.tfstate"), work.Selected()
	if err := os.WriteFile(file, raw, 0o600); err != nil {
		return nil, err
	}
	err := work.withLocalState(ctx, file, false, func() (err error) {
		document, err = work.engine.pullState(ctx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("decrypt the state with the module's keys: %w", err)
	}
	return document, work.init(ctx, work.backend, selected, false)
}

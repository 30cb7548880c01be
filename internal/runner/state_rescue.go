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
	// maxRescued is well above what the default backend takes, since size may be why it refused.
	maxRescued = 4 * statestore.MaxSize
)

// rescueState stores a state that would die with the pod, and adds to the failure what became of it.
func (r *runner) rescueState(ctx context.Context, work *workingCopy, failure error) error {
	unsaved, err := os.ReadFile(work.Path(unsavedStateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return failure
	}
	if err == nil {
		r.run.Status.RescuedState, err = artifact.PutWithin(ctx, r.client, r.run, artifact.RescuedState, unsaved,
			maxRescued)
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
	file := r.path("rescued.tfstate")
	if err := os.WriteFile(file, rescued, 0o600); err != nil {
		return err
	}
	if statefile.IsEncrypted(rescued) {
		if err := decrypt(ctx, work, file); err != nil {
			return fmt.Errorf("decrypt it with the module's keys: %w", err)
		}
	}
	if err := r.unlocking(ctx, work.engine, func() error { return work.engine.pushState(ctx, file) }); err != nil {
		return err
	}
	r.run.Status.Restored = true
	r.log.Printf("Restored the rescued state")
	return nil
}

// decrypt has the engine read a state file as its backend, because state push takes only clear text.
func decrypt(ctx context.Context, work *workingCopy, file string) error {
	var document []byte
	selected := work.Selected()
	err := work.withLocalState(ctx, file, false, func() (err error) {
		document, err = work.engine.pullState(ctx)
		return err
	})
	if err == nil {
		err = work.init(ctx, work.backend, selected, false)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, document, 0o600)
}

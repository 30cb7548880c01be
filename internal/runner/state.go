package runner

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// unsavedStateFile is where an engine leaves a state that the backend would not take.
	unsavedStateFile = "errored.tfstate"
	// largeState is three quarters of what a Secret holds.
	largeState = 768 << 10
)

// state is the part of a state file that the runner reads.
type state struct {
	// text is the whole of it.
	text string

	Lineage   string
	Outputs   map[string]stateOutput
	Resources []struct {
		Mode      string
		Instances []instance
	}
}

type stateOutput struct {
	Value     json.RawMessage
	Sensitive bool
}

func (s *state) info() *api.StateInfo {
	info := &api.StateInfo{}
	if s.Lineage != "" {
		info.Lineage = shorthash.Of(s.Lineage)
	}
	for _, resource := range s.Resources {
		if resource.Mode == "managed" {
			info.Resources += int32(len(resource.Instances))
		}
	}
	return info
}

// readState pulls the state and describes it in the status.
func (r *runner) readState(ctx context.Context, work *workingCopy) (*state, error) {
	text, err := work.engine.pullState(ctx)
	if err != nil {
		return nil, err
	}
	// Engines print their warnings first, and nothing at all when there is no state.
	current := &state{text: text}
	if _, document, found := strings.Cut("\n"+text, "\n{"); found {
		if err := json.NewDecoder(strings.NewReader("{" + document)).Decode(current); err != nil {
			return nil, errors.New("the engine printed a state that cannot be read")
		}
	}
	r.treatAsSecret(current.copiedSecrets()...)
	known := cmp.Or(r.run.Status.State, r.run.Spec.ExpectedState, &api.StateInfo{})
	r.run.Status.State = current.info()
	r.run.Status.State.EncryptedFor = known.EncryptedFor
	if work.backend.Type == rootmodule.BackendKubernetes && len(text) > largeState &&
		compressedSize(text) > largeState {
		r.warn("the state is over %d KiB compressed, and OpenTofu cannot keep more than 1024 KiB in a Secret: "+
			"move it to another backend", largeState>>10)
	}
	return current, nil
}

func compressedSize(text string) int {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text) // A buffer takes every write.
	_ = writer.Close()
	return packed.Len()
}

// checkState restores a rescued state if asked to, and otherwise stops when the state is not the expected one.
func (r *runner) checkState(ctx context.Context, work *workingCopy) (*state, error) {
	if r.run.Spec.Restore != nil {
		if err := r.restoreState(ctx, work.engine); err != nil {
			return nil, fmt.Errorf("restore the rescued state: %w", err)
		}
		return r.readState(ctx, work)
	}
	current, err := r.readState(ctx, work)
	if err != nil {
		return nil, r.noteLock(err)
	}
	return current, compareStates(r.run.Spec.ExpectedState, r.run.Status.State)
}

func compareStates(expected, found *api.StateInfo) error {
	switch {
	case expected == nil || expected.Resources == 0:
		return nil
	case found.Resources == 0:
		return fmt.Errorf("%w: it held %d resources and is now empty", errStateChanged, expected.Resources)
	case found.Lineage != expected.Lineage:
		return fmt.Errorf("%w: it has another lineage, with %d resources where there were %d", errStateChanged,
			found.Resources, expected.Resources)
	default:
		return nil
	}
}

func (r *runner) restoreState(ctx context.Context, engine *driver) error {
	rescued, err := artifact.ReadMounted(os.Getenv(runprotocol.EnvRestoreDir), r.run.Spec.Restore)
	if err != nil {
		return err
	}
	file := r.path("rescued.tfstate")
	if err := os.WriteFile(file, rescued, 0o600); err != nil {
		return err
	}
	if err := r.unlocking(ctx, engine, func() error { return engine.pushState(ctx, file) }); err != nil {
		return err
	}
	r.run.Status.Restored = true
	r.log.Printf("Restored the rescued state")
	return nil
}

// rescueState stores a state that would die with the pod, and adds to the failure what became of it.
func (r *runner) rescueState(ctx context.Context, work *workingCopy, failure error) error {
	unsaved, err := os.ReadFile(work.Path(unsavedStateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return failure
	}
	if err == nil {
		r.run.Status.RescuedState, err = artifact.Put(ctx, r.client, r.run, artifact.RescuedState, unsaved)
	}
	if err != nil {
		return fmt.Errorf("the backend did not take the state, and rescuing it failed too (%w), so %w: %w", err,
			errUntracked, failure)
	}
	return fmt.Errorf("the backend did not take the state, which was rescued as %s: %w",
		r.run.Status.RescuedState.Name, failure)
}

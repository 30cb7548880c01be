package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

const (
	// The limits keep the Secret within its size, and masking quick.
	maxKnownSecrets     = 1000
	maxKnownSecretBytes = 512 << 10
)

// knownSecrets are the values that this run or an earlier one was given as secrets. A state goes on holding them
// after a rotation, in attributes and outputs that carry no mark.
type knownSecrets struct {
	// stored are those of earlier runs, the oldest first.
	stored [][]byte
	// inState is their Secret's StateSecretsKey.
	inState []byte
	// finder has them all, and the state's copies of sensitive attributes. Unlike the log's redactor, it has no value
	// that only an output shows, which a module may do on purpose with nonsensitive().
	finder redact.Redactor
}

func (k *knownSecrets) foundIn(text string) bool { return k.finder.String(text) != text }

func (r *runner) treatAsSecret(values ...string) {
	r.secrets.Add(values...)
	r.known.finder.Add(values...)
}

func (r *runner) readKnownSecrets() (values []string, _ error) {
	files, err := readMount(os.Getenv(runprotocol.EnvKnownSecretsDir))
	if err == nil && len(files) == 0 && r.run.Spec.IsForPullRequest() && r.run.Spec.Preview.Masks {
		err = fmt.Errorf("the Secret %s does not say which values the state holds: run the Workspace once",
			runprotocol.KnownSecrets(r.run))
	}
	if err != nil || len(files) == 0 {
		return nil, err
	}
	r.known.inState = files[runprotocol.StateSecretsKey]
	if json.Unmarshal(files[runprotocol.KnownSecretsKey], &r.known.stored) != nil {
		return nil, fmt.Errorf("the Secret %s is damaged: restore it, or delete it and have earlier values shown",
			runprotocol.KnownSecrets(r.run))
	}
	for _, value := range r.known.stored {
		values = append(values, string(value))
	}
	return values, nil
}

// rememberSecrets stores this run's secrets for later runs. It comes before an apply can write one to the state.
func (r *runner) rememberSecrets(ctx context.Context, current *state, changes planChanges) error {
	given, err := r.lastingSecrets()
	if err != nil {
		return err
	}
	all := slices.Clone(r.known.stored)
	for _, value := range slices.Concat(given, r.superseded) {
		if value != "" && !slices.ContainsFunc(all, func(known []byte) bool { return string(known) == value }) {
			all = append(all, []byte(value))
		}
	}
	if len(all) == 0 {
		return nil
	}
	isNews := len(all) > len(r.known.stored)
	if all, err = withinLimits(all, current.text); err != nil {
		return err
	}
	text, _ := json.Marshal(all) // Bytes always encode.
	inState := heldBy(all, r.known.inState, current.text, changes)
	if len(text)+len(inState)+len(r.rotations.stored) > corev1.MaxSecretSize {
		inState = nil // Previews then stop.
	}
	if !isNews && bytes.Equal(inState, r.known.inState) {
		return nil
	}
	data := map[string][]byte{runprotocol.KnownSecretsKey: text}
	if inState != nil {
		data[runprotocol.StateSecretsKey] = inState
	}
	if r.rotations.stored != nil {
		data[runprotocol.RotationsKey] = r.rotations.stored
	}
	if err := r.putKnownSecrets(ctx, data); err != nil {
		return fmt.Errorf("write the Secret %s, without which later runs would show these secrets: %w",
			runprotocol.KnownSecrets(r.run), err)
	}
	return nil
}

// heldBy encodes the values that a state holds, held earlier, or would hold after these changes.
func heldBy(values [][]byte, earlier []byte, state string, changes planChanges) []byte {
	var before [][]byte
	_ = json.Unmarshal(earlier, &before) // Without it, the state still tells.
	planned, _ := json.Marshal(changes)  // It came from JSON.
	text := state + string(planned)
	held, _ := json.Marshal(slices.DeleteFunc(slices.Clone(values), func(value []byte) bool {
		return !slices.ContainsFunc(before, func(old []byte) bool { return bytes.Equal(old, value) }) &&
			!redact.Holds(text, string(value))
	}))
	return held
}

// withinLimits forgets the oldest values that the state does not hold, until the rest fit.
func withinLimits(values [][]byte, state string) ([][]byte, error) {
	count, size := len(values), len(bytes.Join(values, nil))
	tooMany := func() bool { return count > maxKnownSecrets || size > maxKnownSecretBytes }
	values = slices.DeleteFunc(values, func(value []byte) bool {
		if !tooMany() || redact.Holds(state, string(value)) {
			return false
		}
		count, size = count-1, size-len(value)
		return true
	})
	if tooMany() {
		return nil, fmt.Errorf("the state holds more than %d secret inputs, or more than %d KiB of them, "+
			"which is more than can be kept masked: split the Workspace", maxKnownSecrets, maxKnownSecretBytes>>10)
	}
	return values, nil
}

// lastingSecrets are the inputs less those of ephemeral variables, which must not be stored anywhere.
func (r *runner) lastingSecrets() ([]string, error) {
	values, err := r.values()
	if err != nil {
		return nil, err
	}
	ephemeral := map[string]bool{}
	for _, name := range r.run.Status.EphemeralVariables {
		ephemeral[runprotocol.VariablePrefix+name] = true
	}
	for name, value := range values {
		refs, _ := valueref.Find(value) // The functions have refused one that cannot be read.
		for _, ref := range refs {
			onlyEphemeral, seen := ephemeral[ref.String()]
			ephemeral[ref.String()] = ephemeral[runprotocol.VariablePrefix+name] && (onlyEphemeral || !seen)
		}
	}
	return r.inputSecrets(ephemeral)
}

package masking

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// The limits keep the Secret within its size, and masking quick.
	maxKnownSecrets     = 1000
	maxKnownSecretBytes = 512 << 10
)

func (s *Secrets) readKnownSecrets() (values []string, _ error) {
	files, err := s.Env.Mount(runprotocol.EnvKnownSecretsDir)
	areRequired := s.Run.Spec.IsForPullRequest() && s.Run.Spec.Preview.Masks
	if err == nil && len(files) == 0 && areRequired {
		err = fmt.Errorf("the Secret %s does not say which values the state holds: run the Workspace once",
			runprotocol.KnownSecrets(s.Run))
	}
	if err != nil || len(files) == 0 {
		return nil, err
	}
	s.inState = files[runprotocol.StateSecretsKey]
	if json.Unmarshal(files[runprotocol.KnownSecretsKey], &s.stored) != nil {
		return nil, fmt.Errorf("the Secret %s is damaged: restore it, or delete it and have earlier values shown",
			runprotocol.KnownSecrets(s.Run))
	}
	for _, value := range s.stored {
		values = append(values, string(value))
	}
	return values, nil
}

// Remember stores this run's secrets for later runs. It comes before an apply can write one to the state.
// The ledger of rotations shares their Secret, and is written back as it is.
func (s *Secrets) Remember(ctx context.Context, state string, changes any, ledger []byte) error {
	given, err := s.Lasting()
	if err != nil {
		return err
	}
	given = append(given, s.preparedIn(state, changes)...)
	all := slices.Clone(s.stored)
	for _, value := range given {
		if value != "" && !slices.ContainsFunc(all, func(known []byte) bool { return string(known) == value }) {
			all = append(all, []byte(value))
		}
	}
	if len(all) == 0 {
		return nil
	}
	isNews := len(all) > len(s.stored)
	if all, err = withinLimits(all, state); err != nil {
		return err
	}
	text, _ := json.Marshal(all) // Bytes always encode.
	inState := heldBy(all, s.inState, state, changes)
	if len(text)+len(inState)+len(ledger) > corev1.MaxSecretSize {
		inState = nil // Previews then stop.
	}
	if !isNews && bytes.Equal(inState, s.inState) {
		return nil
	}
	data := map[string][]byte{runprotocol.KnownSecretsKey: text}
	if inState != nil {
		data[runprotocol.StateSecretsKey] = inState
	}
	if ledger != nil {
		data[runprotocol.RotationsKey] = ledger
	}
	if err := PutKnown(ctx, s.Job, data); err != nil {
		return fmt.Errorf("write the Secret %s, without which later runs would show these secrets: %w",
			runprotocol.KnownSecrets(s.Run), err)
	}
	return nil
}

// preparedIn are the steps' values that a state holds, or would hold after these changes. The others are mostly tokens,
// which are new in every run.
func (s *Secrets) preparedIn(state string, changes any) (held []string) {
	if len(s.Prepared) == 0 {
		return nil
	}
	planned, _ := json.Marshal(changes) // It came from JSON.
	text := state + string(planned)
	for _, name := range slices.Sorted(maps.Keys(s.Prepared)) {
		if redact.Holds(text, s.Prepared[name]) {
			held = append(held, s.Prepared[name])
		}
	}
	return held
}

// heldBy encodes the values that a state holds, held earlier, or would hold after these changes.
func heldBy(values [][]byte, earlier []byte, state string, changes any) []byte {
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

// Lasting are the inputs and the values that they supersede. Those of ephemeral variables are left out, since they
// must not be stored anywhere.
func (s *Secrets) Lasting() ([]string, error) {
	values, err := s.Values()
	if err != nil {
		return nil, err
	}
	ephemeral := map[string]bool{}
	for _, name := range s.Run.Status.EphemeralVariables {
		ephemeral[runprotocol.VariablePrefix+name] = true
	}
	for name, value := range values {
		refs, _ := valueref.Find(value) // The functions have refused one that cannot be read.
		for _, ref := range refs {
			onlyEphemeral, seen := ephemeral[ref.String()]
			ephemeral[ref.String()] = ephemeral[runprotocol.VariablePrefix+name] && (onlyEphemeral || !seen)
		}
	}
	lasting, err := s.inputSecrets(ephemeral)
	return append(lasting, s.superseded...), err
}

// PutKnown replaces the Secret that holds the known values and the ledger of rotations.
func PutKnown(ctx context.Context, j *job.Job, data map[string][]byte) error {
	secret := &corev1.Secret{Type: runprotocol.KnownSecretsType, Data: data}
	secret.Namespace, secret.Name = j.Run.Namespace, runprotocol.KnownSecrets(j.Run)
	secret.Labels = names.RunLabels(j.Run.Spec.Workspace, j.Run.Spec.ID) // With a run ID, it wakes no function.
	return kube.Put(ctx, j.Client, secret)
}

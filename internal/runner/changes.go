package runner

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// planChanges is the part of a plan's JSON that says what it would do.
type planChanges struct {
	Resources []json.RawMessage          `json:"resource_changes"`
	Outputs   map[string]json.RawMessage `json:"output_changes"`
	Actions   []json.RawMessage          `json:"action_invocations"`
}

func (c planChanges) digest() string {
	text, _ := json.Marshal(c) // It came from JSON.
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// digestChanges records nothing where no review releases a plan. It covers the outputs that the run took from others,
// since no fingerprint of those holds from a preview to the run after the merge.
func digestChanges(_ context.Context, w *work) error {
	key := w.Handed[runprotocol.EnvReviewKeyDir][runprotocol.ReviewKeyKey]
	if len(key) == 0 {
		return nil
	}
	changes := w.changes
	changes.Resources = slices.DeleteFunc(slices.Clone(changes.Resources), leavesResourceAlone)
	taken := map[string][]byte{}
	references, err := w.Env.Mount(runprotocol.EnvReferencesDir)
	for index, reference := range w.Run.Spec.References {
		// A real run reads a state itself, and so has no reference to it.
		isInState := strings.HasPrefix(reference.Reference, valueref.KindState+":")
		if _, isOutput := names.OfOutputs(reference.Secret.Name); isOutput && !isInState {
			taken[reference.Reference] = references[strconv.Itoa(index)]
		}
	}
	for _, variable := range w.Run.Spec.Variables {
		if inputs.IsFromOutputs(variable) {
			text, _ := w.VariableText(variable)
			taken[variable.Name] = []byte(text)
		}
	}
	digest := hmac.New(sha256.New, key)
	err = errors.Join(err, json.NewEncoder(digest).Encode([]any{w.Run.Spec.Workspace, changes, taken}))
	if err != nil {
		return err
	}
	w.Run.Status.ChangesDigest = hex.EncodeToString(digest.Sum(nil))
	return nil
}

func leavesResourceAlone(text json.RawMessage) bool {
	var resource struct {
		PreviousAddress string `json:"previous_address"`
		Change          struct {
			Actions   []string
			Importing *struct{}
		}
	}
	return json.Unmarshal(text, &resource) == nil && slices.Equal(resource.Change.Actions, []string{"no-op"}) &&
		resource.PreviousAddress == "" && resource.Change.Importing == nil
}

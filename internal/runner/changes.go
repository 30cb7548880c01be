package runner

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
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

func (w *workingCopy) noteChanges(planJSON []byte) error {
	var changes planChanges
	if err := json.Unmarshal(planJSON, &changes); err != nil {
		return err
	}
	if w.changes, w.planJSON = changes, planJSON; w.isNew {
		w.manifest.NewWorkspace = changes.digest()
	}
	for name, text := range changes.Outputs {
		var change struct{ Actions []string }
		if json.Unmarshal(text, &change) != nil || !slices.Equal(change.Actions, []string{"no-op"}) {
			w.changingOutputs = append(w.changingOutputs, name)
		}
	}
	return nil
}

// changesDigest is empty where no review releases a plan. It covers the outputs that the run took from others, since
// no fingerprint of those holds from a preview to the run after the merge.
func (r *runner) changesDigest(changes planChanges) (string, error) {
	key := r.handed[runprotocol.EnvReviewKeyDir][runprotocol.ReviewKeyKey]
	if len(key) == 0 {
		return "", nil
	}
	changes.Resources = slices.DeleteFunc(slices.Clone(changes.Resources), leavesResourceAlone)
	taken := map[string][]byte{}
	references, err := readMount(os.Getenv(runprotocol.EnvReferencesDir))
	for index, reference := range r.run.Spec.References {
		if _, isOutput := names.OfOutputs(reference.Secret.Name); isOutput {
			taken[reference.Reference] = references[strconv.Itoa(index)]
		}
	}
	for _, variable := range r.run.Spec.Variables {
		if isFromOutputs(variable) {
			text, _ := r.variableText(variable)
			taken[variable.Name] = []byte(text)
		}
	}
	digest := hmac.New(sha256.New, key)
	err = errors.Join(err, json.NewEncoder(digest).Encode([]any{r.run.Spec.Workspace, changes, taken}))
	return hex.EncodeToString(digest.Sum(nil)), err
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

// Package rotations numbers the secret values that a run is given, and keeps the evidence of where each has arrived.
package rotations

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/evidence"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/masking"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Tracker is what a run knows of the rotations of its secrets. A preview has none of it.
type Tracker struct {
	*job.Job
	given  givenSecrets
	ledger *evidence.Ledger
	stored []byte
	// isAnothers is true when the run only observes a state whose ledger another Workspace keeps.
	isAnothers bool
}

// Open reads the ledger. For a plan, it gives each secret value its number.
func (t *Tracker) Open(ctx context.Context) (err error) {
	if !t.hasLedger() {
		return nil
	}
	ledger := &evidence.Ledger{Salt: []byte(rand.Text()), Workspace: t.Run.Spec.Workspace}
	t.ledger = ledger
	if t.given, err = t.readGivenSecrets(); err != nil {
		return fmt.Errorf("read the secrets that the run is given: %w", err)
	}
	if err := t.readLedger(ctx); err != nil || t.Phase == runprotocol.Apply {
		return err
	}
	t.isAnothers = ledger.Workspace != t.Run.Spec.Workspace && t.Run.Spec.OnlyObserves()
	if !t.isAnothers {
		ledger.Workspace = t.Run.Spec.Workspace
		for _, known := range t.Run.Spec.Rotations {
			ledger.Count = max(ledger.Count, known.Rotation) // Even after the ledger's loss, no number comes twice.
		}
	}
	ledger.Observe(t.given.inputs(), t.Run.Spec.Rotations)
	return nil
}

func (t *Tracker) hasLedger() bool { return t.Run.Spec.Owner() == api.OwnerWorkspace }

// ReadsPlan reports that Judge looks for secrets in the resources, whether or not they change.
func (t *Tracker) ReadsPlan() bool { return t.ledger != nil && len(t.ledger.Entries) > 0 }

// Stored is the ledger as its Secret has it, or nil.
func (t *Tracker) Stored() []byte { return t.stored }

// readLedger asks the API server, since the kubelet's copy may be from before the last run.
func (t *Tracker) readLedger(ctx context.Context) error {
	mounted, err := t.Env.Mount(runprotocol.EnvKnownSecretsDir)
	if err != nil || len(mounted)+len(t.given)+len(t.Run.Spec.Rotations) == 0 {
		return err
	}
	name := runprotocol.KnownSecrets(t.Run)
	secret, err := kube.Find[corev1.Secret](ctx, t.Client, t.Run.Namespace, name)
	if secret == nil || len(secret.Data[runprotocol.RotationsKey]) == 0 {
		return err
	}
	t.stored = secret.Data[runprotocol.RotationsKey]
	text, err := artifact.Decompress(name, t.stored, artifact.MaxContent)
	if err != nil || json.Unmarshal(text, t.ledger) != nil {
		return fmt.Errorf("the key %s of Secret %s is damaged: restore it, or remove it and have every rotation "+
			"judged afresh", runprotocol.RotationsKey, name)
	}
	return nil
}

func (t *Tracker) storeLedger(ctx context.Context) error {
	ledger := t.ledger
	if t.isAnothers || (len(ledger.Entries) == 0 && t.stored == nil) {
		return nil
	}
	text, _ := json.Marshal(ledger) // It holds only plain values.
	packed, err := artifact.Compress(text, corev1.MaxSecretSize)
	if err == nil && !bytes.Equal(packed, t.stored) {
		err = t.putLedger(ctx, packed)
	}
	if err != nil {
		return fmt.Errorf("record the rotations in the Secret %s: %w", runprotocol.KnownSecrets(t.Run), err)
	}
	t.stored = packed
	return nil
}

func (t *Tracker) putLedger(ctx context.Context, packed []byte) error {
	secret := &corev1.Secret{}
	if err := kube.IgnoreNotFound(
		t.Client.Get(ctx, t.Run.Namespace, runprotocol.KnownSecrets(t.Run), secret)); err != nil {
		return err
	}
	if len(secret.Data) == 0 {
		secret.Data = map[string][]byte{
			runprotocol.KnownSecretsKey: []byte("[]"), runprotocol.StateSecretsKey: []byte("[]"),
		}
	}
	secret.Data[runprotocol.RotationsKey] = packed
	return masking.PutKnown(ctx, t.Job, secret.Data)
}

// Number is what ${{ rotation:NAME.KEY }} stands for.
func (t *Tracker) Number(ref valueref.Reference) (json.RawMessage, error) {
	number := api.LastRotation(t.Run.Spec.Rotations, ref.Name, ref.Key) // So a preview plans no rewrite.
	if t.hasLedger() {
		number = t.ledger.Number(ref.Name, ref.Key)
	}
	if number == 0 {
		return nil, fmt.Errorf("%s counts a key that the run is not given: pass key %s of Secret %s to the module "+
			"too, or correct the name", ref, ref.Key, ref.Name)
	}
	return json.RawMessage(strconv.FormatInt(number, 10)), nil
}

// AddVariables adds the numbers that Variable Sets ask for. A variable that is given outright wins.
func (t *Tracker) AddVariables(values map[string]json.RawMessage) {
	for _, variable := range t.Run.Spec.Variables {
		name := variable.RotationVariable
		if name == "" || values[name] != nil ||
			slices.ContainsFunc(t.Run.Spec.Variables, func(other api.Variable) bool { return other.Name == name }) {
			continue
		}
		number := t.Run.Spec.RotationVariables[name]
		if _, key := variable.ValueFrom.Target(); t.hasLedger() {
			number = t.ledger.Number(key.Name, key.Key)
		}
		values[name] = json.RawMessage(strconv.FormatInt(number, 10))
	}
}

// NoteOvertaken comes before an apply, which reads all but the planned variables again.
func (t *Tracker) NoteOvertaken(ctx context.Context, ephemeral []string) error {
	for _, given := range t.given {
		isReadAgain := len(given.env)+len(given.files) > 0 || slices.ContainsFunc(given.variables,
			func(place string) bool { return slices.Contains(ephemeral, strings.Split(place, ".")[0]) })
		if isReadAgain {
			t.ledger.Overtake(given.Input)
		}
	}
	return t.storeLedger(ctx)
}

// NoteApplied makes the plan's outcome the evidence. A plan of an earlier release has none.
func (t *Tracker) NoteApplied(ctx context.Context) {
	ledger := t.ledger
	planned := ledger.Planned
	if planned == nil || planned.RunID != t.Run.Spec.ID {
		return
	}
	ledger.Entries, ledger.Lineage, ledger.Planned = planned.Entries, t.Run.Status.State.Lineage, nil
	t.reportEvidence(planned.Evidence)
	if err := t.storeLedger(ctx); err != nil {
		t.Warn("the next run may call a rotation unconfirmed: %v", err)
	}
}

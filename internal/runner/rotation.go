package runner

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/evidence"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// rotations is what a run knows of the rotations of its secrets. A preview has none of it.
type rotations struct {
	given  givenSecrets
	ledger *evidence.Ledger
	// stored is the ledger as its Secret has it.
	stored []byte
	// isAnothers is true when the run only observes a state whose ledger another Workspace keeps.
	isAnothers bool
}

// openRotations reads the ledger. For a plan, it gives each secret value its number.
func (r *runner) openRotations(ctx context.Context) (err error) {
	if r.isPreview() {
		return nil
	}
	ledger := &evidence.Ledger{Salt: []byte(rand.Text()), Workspace: r.run.Spec.Workspace}
	r.rotations.ledger = ledger
	if r.rotations.given, err = r.readGivenSecrets(); err != nil {
		return fmt.Errorf("read the secrets that the run is given: %w", err)
	}
	if err := r.readLedger(ctx); err != nil || r.phase == runprotocol.Apply {
		return err
	}
	r.rotations.isAnothers = ledger.Workspace != r.run.Spec.Workspace && r.run.Spec.OnlyObserves()
	if !r.rotations.isAnothers {
		ledger.Workspace = r.run.Spec.Workspace
		for _, known := range r.run.Spec.Rotations {
			ledger.Count = max(ledger.Count, known.Rotation) // Even after the ledger's loss, no number comes twice.
		}
	}
	ledger.Observe(r.rotations.given.inputs(), r.run.Spec.Rotations)
	return nil
}

// readLedger asks the API server, since the kubelet's copy may be from before the last run.
func (r *runner) readLedger(ctx context.Context) error {
	mounted, err := readMount(os.Getenv(runprotocol.EnvKnownSecretsDir))
	if err != nil || len(mounted)+len(r.rotations.given)+len(r.run.Spec.Rotations) == 0 {
		return err
	}
	name := runprotocol.KnownSecrets(r.run)
	secret, err := kube.Find[corev1.Secret](ctx, r.client, r.run.Namespace, name)
	if secret == nil || len(secret.Data[runprotocol.RotationsKey]) == 0 {
		return err
	}
	r.rotations.stored = secret.Data[runprotocol.RotationsKey]
	text, err := artifact.Decompress(name, r.rotations.stored, artifact.MaxContent)
	if err != nil || json.Unmarshal(text, r.rotations.ledger) != nil {
		return fmt.Errorf("the key %s of Secret %s is damaged: restore it, or remove it and have every rotation "+
			"judged afresh", runprotocol.RotationsKey, name)
	}
	return nil
}

func (r *runner) storeLedger(ctx context.Context) error {
	ledger := r.rotations.ledger
	if r.rotations.isAnothers || (len(ledger.Entries) == 0 && r.rotations.stored == nil) {
		return nil
	}
	text, _ := json.Marshal(ledger) // It holds only plain values.
	packed, err := artifact.Compress(text, corev1.MaxSecretSize)
	if err == nil && !bytes.Equal(packed, r.rotations.stored) {
		err = r.putLedger(ctx, packed)
	}
	if err != nil {
		return fmt.Errorf("record the rotations in the Secret %s: %w", runprotocol.KnownSecrets(r.run), err)
	}
	r.rotations.stored = packed
	return nil
}

func (r *runner) putLedger(ctx context.Context, packed []byte) error {
	secret := &corev1.Secret{}
	if err := kube.IgnoreNotFound(
		r.client.Get(ctx, r.run.Namespace, runprotocol.KnownSecrets(r.run), secret)); err != nil {
		return err
	}
	if len(secret.Data) == 0 {
		secret.Data = map[string][]byte{
			runprotocol.KnownSecretsKey: []byte("[]"), runprotocol.StateSecretsKey: []byte("[]"),
		}
	}
	secret.Data[runprotocol.RotationsKey] = packed
	return r.putKnownSecrets(ctx, secret.Data)
}

func (r *runner) putKnownSecrets(ctx context.Context, data map[string][]byte) error {
	secret := &corev1.Secret{Type: runprotocol.KnownSecretsType, Data: data}
	secret.Namespace, secret.Name = r.run.Namespace, runprotocol.KnownSecrets(r.run)
	secret.Labels = names.RunLabels(r.run.Spec.Workspace, r.run.Spec.ID) // With a run ID, it wakes no function.
	return kube.Put(ctx, r.client, secret)
}

// rotationNumber is what ${{ rotation:NAME.KEY }} stands for.
func (r *runner) rotationNumber(ref valueref.Reference) (json.RawMessage, error) {
	number := api.LastRotation(r.run.Spec.Rotations, ref.Name, ref.Key) // So a preview plans no rewrite.
	if !r.isPreview() {
		number = r.rotations.ledger.Number(ref.Name, ref.Key)
	}
	if number == 0 {
		return nil, fmt.Errorf("%s counts a key that the run is not given: pass key %s of Secret %s to the module "+
			"too, or correct the name", ref, ref.Key, ref.Name)
	}
	return json.RawMessage(strconv.FormatInt(number, 10)), nil
}

// addRotationVariables adds the numbers that Variable Sets ask for. A variable that is given outright wins.
func (r *runner) addRotationVariables(values map[string]json.RawMessage) {
	for _, variable := range r.run.Spec.Variables {
		name := variable.RotationVariable
		if name == "" || values[name] != nil ||
			slices.ContainsFunc(r.run.Spec.Variables, func(other api.Variable) bool { return other.Name == name }) {
			continue
		}
		number := r.run.Spec.RotationVariables[name]
		if _, key := variable.ValueFrom.Target(); !r.isPreview() {
			number = r.rotations.ledger.Number(key.Name, key.Key)
		}
		values[name] = json.RawMessage(strconv.FormatInt(number, 10))
	}
}

// noteOvertakenSecrets comes before an apply, which reads all but the planned variables again.
func (r *runner) noteOvertakenSecrets(ctx context.Context, ephemeral []string) error {
	for _, given := range r.rotations.given {
		isReadAgain := len(given.env)+len(given.files) > 0 || slices.ContainsFunc(given.variables,
			func(place string) bool { return slices.Contains(ephemeral, strings.Split(place, ".")[0]) })
		if isReadAgain {
			r.rotations.ledger.Overtake(given.Input)
		}
	}
	return r.storeLedger(ctx)
}

// noteAppliedSecrets makes the plan's outcome the evidence. A plan of an earlier release has none.
func (r *runner) noteAppliedSecrets(ctx context.Context) {
	ledger := r.rotations.ledger
	planned := ledger.Planned
	if planned == nil || planned.RunID != r.run.Spec.ID {
		return
	}
	ledger.Entries, ledger.Lineage, ledger.Planned = planned.Entries, r.run.Status.State.Lineage, nil
	r.reportEvidence(planned.Evidence)
	if err := r.storeLedger(ctx); err != nil {
		r.warn("the next run may call a rotation unconfirmed: %v", err)
	}
}

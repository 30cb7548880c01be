// Package outputs hands a root module's outputs to the Workspaces and previews that use them.
package outputs

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/shape"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Publisher writes a root module's outputs to their Secret.
type Publisher struct {
	*job.Job
	Module *rootmodule.Module
	// HoldsSecret reports a value that is sensitive, whatever the module says.
	HoldsSecret func(string) bool
	// Changes are a plan's output_changes. An apply has none.
	Changes map[string]json.RawMessage
	// PlanJSON is the whole of that plan.
	PlanJSON []byte
}

// changing lists the outputs that the plan gives another value.
func (p *Publisher) changing() (changing []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Changes)) {
		var change struct{ Actions []string }
		if json.Unmarshal(p.Changes[name], &change) != nil || !slices.Equal(change.Actions, []string{"no-op"}) {
			changing = append(changing, name)
		}
	}
	return changing
}

// Publish writes the outputs that the state holds.
func (p *Publisher) Publish(ctx context.Context, current *statefile.State) error {
	if p.Run.Spec.Kind == api.RunDestroy {
		return nil // The last values stay until the Workspace goes, since a consumer's destroy may still need them.
	}
	data, size := map[string][]byte{}, 0
	var outputs []api.Output
	var sensitive []string
	for _, name := range slices.Sorted(maps.Keys(current.Outputs)) {
		if len(validation.IsConfigMapKey(name)) > 0 {
			p.Warn("the output %q is not published, because a Secret's key may hold only ASCII letters, "+
				"digits, - and _", name)
			continue
		}
		output, value, err := describeOutput(name, current.Outputs[name], current.Lineage)
		if err != nil {
			return err
		}
		// A secret that passes through an unmarked output must not show in the log of a Workspace that refers to it.
		output.Sensitive = output.Sensitive || p.HoldsSecret(string(value))
		outputs, data[name], size = append(outputs, output), value, size+len(value)
		if output.Sensitive {
			sensitive = append(sensitive, name)
		}
	}
	// A state has no output that is null.
	declared, err := p.Module.Declarations()
	if err != nil {
		return err
	}
	changing := p.changing()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(declared.Outputs))) {
		if _, stored := current.Outputs[name]; !stored && !slices.Contains(changing, name) {
			outputs = append(outputs, api.Output{Name: name, JSON: true, Null: true, Digest: "null"})
		}
	}
	if size > corev1.MaxSecretSize {
		return fmt.Errorf("the outputs take %d KiB, and a Secret holds %d KiB: make them smaller", size>>10,
			corev1.MaxSecretSize>>10)
	}
	annotations := map[string]string{api.AnnotationSensitiveOutputs: strings.Join(sensitive, ",")}
	if err := p.addShapes(ctx, annotations, outputs, data); err != nil {
		return err
	}
	if err := p.writeOutputs(ctx, data, annotations); err != nil {
		return err
	}
	p.Run.Status.Outputs = outputs
	return nil
}

// describeOutput returns a string as it is and any other value as JSON.
func describeOutput(name string, stored statefile.Output, lineage string) (api.Output, []byte, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, stored.Value); err != nil {
		return api.Output{}, nil, fmt.Errorf("the state holds no value for the output %s", name)
	}
	value := compact.Bytes()
	digest := hmac.New(sha256.New, []byte(lineage))
	digest.Write(append([]byte(name+"="), value...))
	output := api.Output{
		Name: name, JSON: value[0] != '"', Sensitive: stored.Sensitive, Shape: shape.Of(stored.Type),
		Digest: hex.EncodeToString(digest.Sum(nil)[:16]),
	}
	if output.JSON {
		return output, value, nil
	}
	var text string
	err := json.Unmarshal(value, &text)
	return output, []byte(text), err
}

// addShapes leaves alone a Secret that has these values and no shapes, since its change would start the runs of all
// who read it. They then find the shapes in the producer's status, as they do those that no annotation could hold.
func (p *Publisher) addShapes(
	ctx context.Context, annotations map[string]string, outputs []api.Output, data map[string][]byte,
) error {
	const maxAnnotation = 128 << 10
	shapes := map[string]string{}
	for _, output := range outputs {
		kube.SetOrDelete(shapes, output.Name, output.Shape)
	}
	text, _ := json.Marshal(shapes) // Strings always encode.
	if len(shapes) == 0 || len(text) > maxAnnotation {
		return nil
	}
	stored, err := kube.Find[corev1.Secret](ctx, p.Client, p.Run.Namespace, names.Outputs(p.Run.Spec.Workspace))
	if err != nil {
		return fmt.Errorf("read the outputs' Secret: %w", err)
	}
	if stored == nil || stored.Annotations[api.AnnotationOutputShapes] != "" ||
		!maps.EqualFunc(stored.Data, data, bytes.Equal) {
		annotations[api.AnnotationOutputShapes] = string(text)
	}
	return nil
}

// writeOutputs puts no run ID on the Secret, so that equal outputs change nothing.
func (p *Publisher) writeOutputs(ctx context.Context, data map[string][]byte, annotations map[string]string) error {
	workspace := p.Run.Spec.Workspace
	secret := &corev1.Secret{Type: runprotocol.OutputsType, Data: data, ObjectMeta: metav1.ObjectMeta{
		Namespace: p.Run.Namespace, Name: names.Outputs(workspace),
		Labels:      map[string]string{api.LabelManagedBy: api.ManagedBy, api.LabelWorkspace: names.Label(workspace)},
		Annotations: annotations,
	}}
	for _, owner := range p.Run.OwnerReferences {
		// Blocking an owner's deletion would take a right to its finalizers.
		owner.BlockOwnerDeletion = nil
		secret.OwnerReferences = append(secret.OwnerReferences, owner)
	}
	switch err := kube.Put(ctx, p.Client, secret); {
	case apierrors.IsInvalid(err) && len(data) == 0:
		return nil
	case apierrors.IsInvalid(err):
		return fmt.Errorf("the Secret %s exists and is not of type %s, so it was left alone: delete or rename it",
			secret.Name, runprotocol.OutputsType)
	case err != nil:
		return fmt.Errorf("write the Secret %s: %w", secret.Name, err)
	default:
		return nil
	}
}

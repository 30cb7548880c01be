package runner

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

	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (r *runner) publishOutputs(ctx context.Context, work *workingCopy, current *state) error {
	if r.run.Spec.Kind == api.RunDestroy {
		return nil // The last values stay until the Workspace goes, since a consumer's destroy may still need them.
	}
	data, size := map[string][]byte{}, 0
	var outputs []api.Output
	var sensitive []string
	for _, name := range slices.Sorted(maps.Keys(current.Outputs)) {
		if len(validation.IsConfigMapKey(name)) > 0 {
			r.warn("the output %q is not published, because a Secret's key may hold only ASCII letters, "+
				"digits, - and _", name)
			continue
		}
		output, value, err := describeOutput(name, current.Outputs[name], current.Lineage)
		if err != nil {
			return err
		}
		// A secret that passes through an unmarked output must not show in the log of a Workspace that refers to it.
		output.Sensitive = output.Sensitive || r.known.foundIn(string(value))
		outputs, data[name], size = append(outputs, output), value, size+len(value)
		if output.Sensitive {
			sensitive = append(sensitive, name)
		}
	}
	// A state has no output that is null.
	declared, err := work.Declarations()
	if err != nil {
		return err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(declared.Outputs))) {
		if _, stored := current.Outputs[name]; !stored && !slices.Contains(work.changingOutputs, name) {
			outputs = append(outputs, api.Output{Name: name, JSON: true, Null: true, Digest: "null"})
		}
	}
	if size > corev1.MaxSecretSize {
		return fmt.Errorf("the outputs take %d KiB, and a Secret holds %d KiB: make them smaller", size>>10,
			corev1.MaxSecretSize>>10)
	}
	if err := r.writeOutputs(ctx, data, sensitive); err != nil {
		return err
	}
	r.run.Status.Outputs = outputs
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
		Name: name, JSON: value[0] != '"', Sensitive: stored.Sensitive,
		Digest: hex.EncodeToString(digest.Sum(nil)[:16]),
	}
	if output.JSON {
		return output, value, nil
	}
	var text string
	err := json.Unmarshal(value, &text)
	return output, []byte(text), err
}

// writeOutputs puts no run ID on the Secret, so that equal outputs change nothing.
func (r *runner) writeOutputs(ctx context.Context, data map[string][]byte, sensitive []string) error {
	workspace := r.run.Spec.Workspace
	secret := &corev1.Secret{Type: runprotocol.OutputsType, Data: data, ObjectMeta: metav1.ObjectMeta{
		Namespace: r.run.Namespace, Name: names.Outputs(workspace),
		Labels:      map[string]string{api.LabelManagedBy: api.ManagedBy, api.LabelWorkspace: names.Label(workspace)},
		Annotations: map[string]string{api.AnnotationSensitiveOutputs: strings.Join(sensitive, ",")},
	}}
	for _, owner := range r.run.OwnerReferences {
		// Blocking an owner's deletion would take a right to its finalizers.
		owner.BlockOwnerDeletion = nil
		secret.OwnerReferences = append(secret.OwnerReferences, owner)
	}
	switch err := kube.Put(ctx, r.client, secret); {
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

package outputs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// OfferPlanned keeps the outputs that the plan changes for the previews downstream.
func (p *Publisher) OfferPlanned(ctx context.Context) error {
	declared, err := p.Module.Declarations()
	if err != nil {
		return err
	}
	var plan struct {
		Planned struct{ Outputs map[string]statefile.Output } `json:"planned_values"`
	}
	if err := json.Unmarshal(p.PlanJSON, &plan); err != nil {
		return fmt.Errorf("read the plan's outputs: %w", err)
	}
	data := map[string][]byte{}
	for _, name := range p.changing() {
		var change struct {
			After     json.RawMessage
			Unknown   json.RawMessage `json:"after_unknown"`
			Sensitive json.RawMessage `json:"after_sensitive"`
		}
		if err := json.Unmarshal(p.Changes[name], &change); err != nil {
			return fmt.Errorf("read the plan's output %s: %w", name, err)
		}
		planned := api.PlannedOutput{Output: api.Output{Name: name, JSON: true}}
		switch {
		case len(validation.IsConfigMapKey(name)) > 0:
			continue // It is never published.
		case !slices.Contains(declared.Outputs, name) || p.Run.Spec.Kind == api.RunDestroy:
			planned.Removed = true
		case marksAnything(change.Unknown):
			planned.Unknown = true
		case change.After == nil || string(change.After) == "null":
			planned.Null = true
		default:
			planned.Output, data[name], err = describeOutput(name,
				statefile.Output{Value: change.After, Type: plan.Planned.Outputs[name].Type}, "")
			if err != nil {
				return err
			}
			planned.Sensitive = marksAnything(change.Sensitive) || p.HoldsSecret(string(data[name]))
		}
		planned.Digest = p.Run.Spec.ID // A hash of the value could be guessed from.
		p.Run.Status.PlannedOutputs = append(p.Run.Status.PlannedOutputs, planned)
	}
	if len(data) == 0 {
		return nil
	}
	err = kube.IgnoreExists(p.Client.Create(ctx, &corev1.Secret{
		Type: runprotocol.PlannedOutputsType, Data: data, ObjectMeta: metav1.ObjectMeta{
			Namespace: p.Run.Namespace, Name: names.PlannedOutputs(p.Run.Name), OwnerReferences: kube.OwnedBy(p.Run),
			Labels: names.RunLabels(p.Run.Spec.Workspace, p.Run.Spec.ID),
		},
	}))
	if err != nil {
		return fmt.Errorf("keep the planned outputs, which together may have 1 MiB: %w", err)
	}
	return nil
}

// marksAnything reads a plan's marks, which have the shape of their value.
func marksAnything(marks json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(marks))
	for {
		if token, err := decoder.Token(); err != nil || token == true {
			return err == nil
		}
	}
}

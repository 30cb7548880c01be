package planview

import (
	"encoding/json"
	"strings"

	"github.com/magos-serverless/magos/shared/platform/shorten"
)

// Limits of a plan's JSON form.
const (
	MaxResources  = 5000
	MaxAttributes = 200
	MaxOutputs    = 500
	MaxTextBytes  = 4096
	// MaxDetailBytes bounds the attributes of all resources together, and again the outputs.
	MaxDetailBytes = 2 << 20

	entryOverhead = 96
)

// MarshalJSON cuts the plan to the limits and says what was left out. Cutting waits until now because
// Redact cannot recognise half a secret.
func (p Plan) MarshalJSON() ([]byte, error) {
	type stored Plan
	bounded := stored{Totals: p.Totals}

	room := MaxDetailBytes
	for _, resource := range p.Resources[:min(len(p.Resources), MaxResources)] {
		all := resource.Attributes
		resource.Attributes = nil
		for i, attribute := range all {
			if i >= MaxAttributes || room <= 0 {
				resource.OmittedAttributes += len(all) - i
				break
			}
			room -= bound(&attribute.Path, &attribute.Before, &attribute.After)
			resource.Attributes = append(resource.Attributes, attribute)
		}
		resource.Address, resource.MovedFrom = cut(resource.Address), cut(resource.MovedFrom)
		resource.ImportID, resource.Reason = cut(resource.ImportID), cut(resource.Reason)
		bounded.Resources = append(bounded.Resources, resource)
	}
	bounded.OmittedResources = p.OmittedResources + len(p.Resources) - len(bounded.Resources)

	room = MaxDetailBytes
	for i, output := range p.Outputs {
		if i >= MaxOutputs || room <= 0 {
			break
		}
		room -= bound(&output.Name, &output.Before, &output.After)
		bounded.Outputs = append(bounded.Outputs, output)
	}
	bounded.OmittedOutputs = p.OmittedOutputs + len(p.Outputs) - len(bounded.Outputs)
	return json.Marshal(bounded)
}

// bound cuts one change, and returns the room that it takes.
func bound(name *string, before, after *Value) int {
	if before.Kind == KindString && after.Kind == KindString && max(len(before.Text), len(after.Text)) > MaxTextBytes {
		after.Diff = strings.Join(Lines(*before, *after), "\n")
	}
	for _, value := range []*Value{before, after} {
		if len(value.Text) > MaxTextBytes {
			value.Text, value.Truncated = shorten.ToBytes(value.Text, MaxTextBytes, ""), true
		}
	}
	*name = cut(*name)
	return entryOverhead + len(*name) + len(before.Text) + len(after.Text) + len(after.Diff)
}

func cut(name string) string { return shorten.ToBytes(name, MaxTextBytes, cutSign) }

package planview

import (
	"encoding/json"
	"strings"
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
			attribute.Path, attribute.Before, attribute.After = cut(attribute.Path), attribute.Before.bounded(),
				attribute.After.bounded()
			room -= entryOverhead + len(attribute.Path) + len(attribute.Before.Text) + len(attribute.After.Text)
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
		output.Name, output.Before, output.After = cut(output.Name), output.Before.bounded(), output.After.bounded()
		room -= entryOverhead + len(output.Name) + len(output.Before.Text) + len(output.After.Text)
		bounded.Outputs = append(bounded.Outputs, output)
	}
	bounded.OmittedOutputs = p.OmittedOutputs + len(p.Outputs) - len(bounded.Outputs)
	return json.Marshal(bounded)
}

func (v Value) bounded() Value {
	v.Truncated = v.Truncated || len(v.Text) > MaxTextBytes
	v.Text = cut(v.Text)
	return v
}

func cut(text string) string {
	if len(text) <= MaxTextBytes {
		return text
	}
	return strings.ToValidUTF8(text[:MaxTextBytes], "")
}

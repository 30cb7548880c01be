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
	MaxWarnings   = 50
	MaxPlaces     = 10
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
	bounded.Resources = boundResources(p.Resources, &room)
	bounded.Drift = boundResources(p.Drift[:min(len(p.Drift), MaxResources-len(bounded.Resources))], &room)
	bounded.OmittedDrift = p.OmittedDrift + len(p.Drift) - len(bounded.Drift)
	bounded.OmittedResources = p.OmittedResources + len(p.Resources) - len(bounded.Resources)

	room = MaxDetailBytes
	for i, output := range p.Outputs {
		if i >= MaxOutputs || room <= 0 {
			break
		}
		output.Member = cut(output.Member)
		room -= bound(&output.Name, &output.Before, &output.After) + len(output.Member)
		bounded.Outputs = append(bounded.Outputs, output)
	}
	bounded.OmittedOutputs = p.OmittedOutputs + len(p.Outputs) - len(bounded.Outputs)

	for _, warning := range p.Warnings[:min(len(p.Warnings), MaxWarnings)] {
		all := warning.Places
		warning.Summary, warning.Detail, warning.Places = cut(warning.Summary), cut(warning.Detail), nil
		for _, place := range all[:min(len(all), MaxPlaces)] {
			warning.Places = append(warning.Places, cut(place))
		}
		warning.More += len(all) - len(warning.Places)
		bounded.Warnings = append(bounded.Warnings, warning)
	}
	bounded.OmittedWarnings = p.OmittedWarnings + len(p.Warnings) - len(bounded.Warnings)
	return json.Marshal(bounded)
}

func boundResources(resources []Resource, room *int) (bounded []Resource) {
	for _, resource := range resources[:min(len(resources), MaxResources)] {
		all := resource.Attributes
		resource.Attributes = nil
		for i, attribute := range all {
			if i >= MaxAttributes || *room <= 0 {
				resource.OmittedAttributes += len(all) - i
				break
			}
			attribute.Member = cut(attribute.Member)
			*room -= bound(&attribute.Path, &attribute.Before, &attribute.After) + len(attribute.Member)
			resource.Attributes = append(resource.Attributes, attribute)
		}
		resource.Address, resource.MovedFrom = cut(resource.Address), cut(resource.MovedFrom)
		resource.ImportID, resource.Reason = cut(resource.ImportID), cut(resource.Reason)
		bounded = append(bounded, resource)
	}
	return bounded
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

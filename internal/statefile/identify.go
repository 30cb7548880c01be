package statefile

import (
	"encoding/json"
	"slices"
)

// Identity is what names one managed instance. Nothing in it is masked yet.
type Identity struct {
	Address, Type string
	ID, ARN, Name Identifier
}

// Identifier is the text of an attribute, or empty when the instance has none.
type Identifier struct {
	Text string
	// IsSensitive is true when it, or an equal value anywhere in the state, is marked so.
	IsSensitive bool
}

// namePaths are where providers keep an object's name, the most telling first.
var namePaths = [][]any{
	{"name"}, {"metadata", 0, "name"}, {"function_name"}, {"identifier"}, {"bucket"}, {"display_name"},
	{"tags", "Name"},
}

// Identities goes by the state's own marks and, where it is set, the Schema.
func (s *State) Identities() (all []Identity) {
	h := hider{marked: map[any]bool{}}
	for _, value := range s.markedValues() {
		h.collect(value.Value, value.Marks)
	}
	for _, output := range s.Outputs {
		// The mark of a structured output covers its ordinary members too, and so says nothing of them.
		var text string
		if output.Sensitive && json.Unmarshal(output.Value, &text) == nil {
			h.marked[text] = true
		}
	}
	for _, resource := range s.Resources {
		if resource.Mode != "managed" {
			continue
		}
		_, isKnown := s.Schema["managed "+resource.Type]
		for _, instance := range resource.Instances {
			first := func(paths ...[]any) (found Identifier) {
				for _, path := range slices.Backward(paths) {
					if text := textAt(instance.Attributes, path); text != "" {
						found = Identifier{text, h.marked[text] || (s.Schema != nil && !isKnown)}
					}
				}
				return found
			}
			all = append(all, Identity{
				resource.Address(instance), resource.Type, first([]any{"id"}), first([]any{"arn"}), first(namePaths...),
			})
		}
	}
	return all
}

func textAt(value any, path []any) string {
	for _, step := range path {
		if _, isText := value.(string); isText {
			return ""
		}
		value = child(value, step)
	}
	text, _ := value.(string)
	return text
}

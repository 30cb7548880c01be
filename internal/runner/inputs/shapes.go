package inputs

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/shape"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// ShapeOf is that of the value which a reference stands for.
func (v *Variables) ShapeOf(wanted valueref.Reference) string {
	for _, known := range v.Run.Spec.References {
		if known.Reference == wanted.String() {
			value, _ := v.LookUp(wanted) // Whoever takes the value reports its absence.
			return v.shapeFor(value, known.Shape)
		}
	}
	return shape.Implied
}

// shapeFor allows for the stand-in that a Project may give a preview in place of an output.
func (v *Variables) shapeFor(value json.RawMessage, given string) string {
	if _, err := shape.Read(given, value); given == "" || (err != nil && v.Run.Spec.IsForPullRequest()) {
		return shape.Implied
	}
	return given
}

// shapeWithin is the shape that one of spec.values has once its references are filled in.
func (v *Variables) shapeWithin(value json.RawMessage) string {
	var (
		items   []json.RawMessage
		members map[string]json.RawMessage
		parts   []string
	)
	switch {
	case string(value) == "null":
		return shape.Implied
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			parts = append(parts, v.shapeWithin(item))
		}
		return "[" + strings.Join(parts, "") + "]"
	case json.Unmarshal(value, &members) == nil:
		for _, name := range slices.Sorted(maps.Keys(members)) {
			parts = append(parts, v.shapeWithin(members[name]))
		}
		return "{" + strings.Join(parts, "") + "}"
	}
	// Only a string that is one reference, and nothing else, becomes what that stands for.
	const marker = "{}"
	var found valueref.Reference
	filled, _ := valueref.Substitute(value, func(ref valueref.Reference) (json.RawMessage, error) {
		found = ref
		return json.RawMessage(marker), nil
	})
	if string(filled) != marker {
		return shape.Implied
	}
	return v.ShapeOf(found)
}

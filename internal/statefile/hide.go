package statefile

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/go-version"
)

const hidden = "(sensitive value)"

// marksSchemas is the first version of both engines that is known to store what a provider's schema calls sensitive.
var marksSchemas = version.Must(version.NewVersion("1.11.0"))

// MarksSchemas reports an engine that marks all that is sensitive in the instances which it writes.
func MarksSchemas(engineVersion string) bool {
	written, err := version.NewVersion(engineVersion)
	return err == nil && !written.LessThan(marksSchemas)
}

// Shown is an instance without its sensitive values.
type Shown struct {
	Address    string `json:"address"`
	Attributes any    `json:"attributes"`
}

// Show hides what is marked as sensitive, its copies, and what mask finds. An older engine's state does not mark
// everything, so no value of it is shown.
func (s *State) Show(mask func(string) string) []Shown {
	h := hider{mask: mask, marked: map[any]bool{}}
	for _, value := range s.markedValues() {
		h.collect(value.Value, value.Marks)
	}
	shown := []Shown{}
	for _, resource := range s.Resources {
		for _, instance := range resource.Instances {
			marks := s.safeMarks(resource, instance)
			shown = append(shown, Shown{mask(resource.Address(instance)), h.hide(instance.Attributes, marks)})
		}
	}
	return shown
}

// safeMarks are an instance's marks and its schema's or, where those may be incomplete, marks on everything.
func (s *State) safeMarks(resource Resource, instance Instance) any {
	sensitive, complete := s.Schema[resource.Mode+" "+resource.Type]
	if s.Schema == nil {
		complete = MarksSchemas(s.EngineVersion)
	}
	attributes, _ := instance.Attributes.(map[string]any)
	if !complete {
		sensitive = slices.Collect(maps.Keys(attributes))
	}
	marks := instance.marks()
	for _, name := range sensitive {
		if attributes[name] != nil || !complete {
			marks = withMark(marks, instance.Attributes, []any{name})
		}
	}
	return marks
}

type hider struct {
	mask func(string) string
	// marked are the strings and numbers that are sensitive anywhere in the state.
	marked map[any]bool
}

// child is the marks of a member or an element. All below a marked value is marked.
func child(marks, step any) any {
	switch tree := marks.(type) {
	case map[string]any:
		name, _ := step.(string)
		return tree[name]
	case []any:
		if index, ok := step.(int); ok && index < len(tree) {
			return tree[index]
		}
		return nil
	default:
		return marks
	}
}

func (h hider) collect(value, marks any) {
	if marks == true {
		value = untyped(value) // Its type is no secret.
	}
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			h.collect(member, child(marks, name))
		}
	case []any:
		for index, element := range value {
			h.collect(element, child(marks, index))
		}
	case string, json.Number:
		h.marked[value] = h.marked[value] || (marks == true && value != "")
	}
}

func (h hider) hide(value, marks any) any {
	if marks == true {
		return hidden
	}
	switch value := value.(type) {
	case map[string]any:
		members := map[string]any{}
		for name, member := range value {
			members[h.text(name)] = h.hide(member, child(marks, name))
		}
		return members
	case []any:
		elements := make([]any, len(value))
		for index, element := range value {
			elements[index] = h.hide(element, child(marks, index))
		}
		return elements
	case string:
		return h.text(value)
	case json.Number:
		if h.marked[value] || h.mask(value.String()) != value.String() {
			return hidden
		}
	}
	return value
}

func (h hider) text(text string) string {
	if h.marked[text] {
		return hidden
	}
	return h.mask(text)
}

package statefile

import (
	"encoding/json"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// Instance is one object of a state, with the paths of its sensitive attributes.
type Instance struct {
	Key        any `json:"index_key"`
	Deposed    string
	Status     string
	Attributes any
	Sensitive  [][]struct{ Value any } `json:"sensitive_attributes"`
}

// marks has the shape of the attributes, with true where they are sensitive.
func (i Instance) marks() (marks any) {
	for _, path := range i.Sensitive {
		var steps []any
		for _, step := range path {
			steps = append(steps, untyped(step.Value))
		}
		marks = withMark(marks, i.Attributes, steps)
	}
	return marks
}

func (s *State) markedValues() (values []planview.MarkedValue) {
	for _, resource := range s.Resources {
		for _, instance := range resource.Instances {
			marks := instance.marks()
			if _, known := s.Schema[resource.Mode+" "+resource.Type]; known {
				marks = s.safeMarks(resource, instance)
			}
			values = append(values, planview.MarkedValue{Value: instance.Attributes, Marks: marks})
		}
	}
	return values
}

// CopiedSecrets are the state's sensitive values that it also holds without their mark.
func (s *State) CopiedSecrets() []string { return planview.CopiedSecretsIn(s.markedValues()) }

// untyped unwraps a value that the state keeps with its type, as it does where the schema fixes none.
func untyped(value any) any {
	if wrapper, _ := value.(map[string]any); len(wrapper) == 2 && wrapper["type"] != nil && wrapper["value"] != nil {
		return wrapper["value"]
	}
	return value
}

// withMark adds one path to a value's marks. Where the path cannot be followed, all below that point is marked.
func withMark(marks, value any, path []any) any {
	if len(path) == 0 || marks == true {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		key, _ := path[0].(string)
		if _, direct := value[key]; !direct && value["type"] != nil {
			key, path = "value", append([]any{"value"}, path...)
		}
		tree, _ := marks.(map[string]any)
		if tree == nil {
			tree = map[string]any{}
		}
		tree[key] = withMark(tree[key], value[key], path[1:])
		return tree
	case []any:
		number, _ := path[0].(json.Number)
		if index, err := number.Int64(); err == nil && index >= 0 && int(index) < len(value) {
			tree, _ := marks.([]any)
			tree = append(tree, make([]any, len(value)-len(tree))...)
			tree[int(index)] = withMark(tree[int(index)], value[int(index)], path[1:])
			return tree
		}
	}
	return true
}

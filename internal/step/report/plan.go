package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

const (
	hidden = "(sensitive value)"
	// A shorter sensitive text is as likely to be a name or a region where it stands unmarked.
	shortestCopy = 8
)

// marksOf names, for each key of a plan's JSON that holds values, the key beside it that marks the sensitive ones.
var marksOf = map[string]string{
	"before": "before_sensitive", "after": "after_sensitive", "values": "sensitive_values",
	"config_values": "config_sensitive", "value": "sensitive", "default": "sensitive", "constant_value": "sensitive",
}

// structural keys say what a plan does. No secret that happens to equal their text may hide it from a rule.
var structural = []string{"type", "mode", "actions", "provider_name", "format_version", "terraform_version"}

// Plan is a plan's JSON, as checks get it.
type Plan struct {
	tree any
	// marked are the texts that are sensitive, and whether they are so wherever they stand. An output's mark covers
	// the whole of it, ordinary values included.
	marked map[string]bool
}

// OpenPlan reads the output of show -json.
func OpenPlan(planJSON []byte) (*Plan, error) {
	p := &Plan{marked: map[string]bool{}}
	decoder := json.NewDecoder(bytes.NewReader(planJSON))
	decoder.UseNumber()
	if err := decoder.Decode(&p.tree); err != nil {
		return nil, fmt.Errorf("read the plan's JSON: %w", err)
	}
	// A variable's mark is kept apart from its value.
	for name, variable := range member(p.tree, "variables") {
		declared := member(p.tree, "configuration", "root_module", "variables", name)
		if given, isObject := variable.(map[string]any); isObject {
			given["sensitive"] = declared["sensitive"] == true
		}
	}
	p.collect(p.tree, false)
	return p, nil
}

func member(tree any, keys ...string) map[string]any {
	object, _ := tree.(map[string]any)
	for _, key := range keys {
		object, _ = object[key].(map[string]any)
	}
	return object
}

// Sensitive are the texts to mask in what a check says after it has seen them.
func (p *Plan) Sensitive() []string { return slices.Sorted(maps.Keys(p.marked)) }

// ForCheck is the plan with a line for each value, and each object's keys in order. Without a mask it hides nothing.
// With one it hides what the engine marks as sensitive, the copies of that, and what the mask finds.
func (p *Plan) ForCheck(mask func(string) string) []byte {
	tree := p.tree
	if mask != nil {
		tree = masker{p, mask}.structure(tree)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(tree) // It came from JSON.
	return text.Bytes()
}

func (p *Plan) collect(node any, isOutput bool) {
	switch node := node.(type) {
	case []any:
		for _, element := range node {
			p.collect(element, isOutput)
		}
	case map[string]any:
		for key, inner := range node {
			if holdsValues(node, key) {
				p.collectValue(inner, node[marksOf[key]], isOutput)
			} else {
				p.collect(inner, isOutput || key == "outputs" || key == "output_changes")
			}
		}
	}
}

// holdsValues tells a key of the format from an output or a variable of that name, and from the state's own "values".
func holdsValues(object map[string]any, key string) bool {
	marks, isKnown := marksOf[key]
	_, hasMarks := object[marks]
	switch {
	case !isKnown:
		return false
	case key == "constant_value":
		return true
	case marks == "sensitive":
		_, isFlag := object[marks].(bool)
		return isFlag
	default:
		return hasMarks
	}
}

// eachMember pairs the members or elements of a value with their marks. All below a marked value is marked.
func eachMember(value, marks any, visit func(key string, member, marks any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if byKey, isTree := marks.(map[string]any); isTree {
				visit(key, inner, byKey[key])
			} else {
				visit(key, inner, marks == true)
			}
		}
	case []any:
		byIndex, _ := marks.([]any)
		for index, element := range value {
			if index < len(byIndex) {
				visit("", element, byIndex[index])
			} else {
				visit("", element, marks == true)
			}
		}
	}
}

func (p *Plan) collectValue(value, marks any, isOutput bool) {
	if text, isText := value.(string); isText && marks == true {
		p.marked[text] = p.marked[text] || (!isOutput && len(text) >= shortestCopy)
	}
	eachMember(value, marks, func(_ string, inner, marks any) { p.collectValue(inner, marks, isOutput) })
}

type masker struct {
	*Plan
	mask func(string) string
}

func (m masker) structure(node any) any {
	switch node := node.(type) {
	case []any:
		elements := make([]any, len(node))
		for index, element := range node {
			elements[index] = m.structure(element)
		}
		return elements
	case map[string]any:
		members := map[string]any{}
		for key, inner := range node {
			switch _, isObject := inner.(map[string]any); {
			case holdsValues(node, key):
				members[key] = m.value(inner, node[marksOf[key]])
			case !isObject && slices.Contains(structural, key):
				members[key] = inner
			default:
				members[m.mask(key)] = m.structure(inner)
			}
		}
		return members
	default:
		return m.value(node, false)
	}
}

// value leaves null as it is, since a provider marks a password that is not set too.
func (m masker) value(value, marks any) any {
	if marks == true && value != nil {
		return hidden
	}
	switch typed := value.(type) {
	case map[string]any:
		members := map[string]any{}
		eachMember(value, marks, func(key string, inner, marks any) { members[m.text(key)] = m.value(inner, marks) })
		return members
	case []any:
		elements := []any{}
		eachMember(value, marks, func(_ string, inner, marks any) {
			elements = append(elements, m.value(inner, marks))
		})
		return elements
	case string:
		return m.text(typed)
	case json.Number:
		if m.mask(typed.String()) != typed.String() {
			return hidden
		}
	}
	return value
}

func (m masker) text(text string) string {
	if m.marked[text] {
		return hidden
	}
	return m.mask(text)
}

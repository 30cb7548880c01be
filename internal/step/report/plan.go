package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

const (
	hidden = "(sensitive value)"
	// A shorter sensitive text is as likely to be a name or a region where it stands unmarked.
	shortestCopy = 8
)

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
	rewrite(p.tree, inFormat, func(found field) any {
		p.collect(found.value, found.marks, found.place == inOutput)
		return nil
	})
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
// With one it hides, in users' data, what the engine marks as sensitive, the copies of that, and what the mask finds.
func (p *Plan) ForCheck(mask func(string) string) []byte {
	tree := p.tree
	if mask != nil {
		tree = rewrite(tree, inFormat, masker{p, mask}.field)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(tree) // It came from JSON.
	return text.Bytes()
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

func (p *Plan) collect(value, marks any, isOutput bool) {
	if text, isText := value.(string); isText && marks == true {
		p.marked[text] = p.marked[text] || (!isOutput && len(text) >= shortestCopy)
	}
	eachMember(value, marks, func(_ string, inner, marks any) { p.collect(inner, marks, isOutput) })
}

type masker struct {
	*Plan
	mask func(string) string
}

// instanceKey is the one part of an address that can come from a value.
var instanceKey = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func (m masker) field(found field) any {
	switch found.kind {
	case addresses:
		if address, isText := found.value.(string); isText {
			return instanceKey.ReplaceAllStringFunc(address, m.mask)
		}
		return eachElement(found.value, func(one any) any { return m.field(field{kind: addresses, value: one}) })
	case attributes:
		if _, isObject := found.value.(map[string]any); isObject && found.marks != true {
			members := map[string]any{}
			eachMember(found.value, found.marks,
				func(name string, inner, marks any) { members[name] = m.value(inner, marks) })
			return members
		}
	case attributePaths:
		if steps, _ := found.value.([]any); len(steps) > 0 {
			if name, isName := steps[0].(string); isName {
				return append([]any{name}, m.value(steps[1:], false).([]any)...)
			}
		}
		return eachElement(found.value, func(one any) any { return m.field(field{kind: attributePaths, value: one}) })
	case valueType:
		if _, isObject := found.value.(map[string]any); !isObject {
			return eachElement(found.value, func(one any) any { return m.field(field{kind: valueType, value: one}) })
		}
		members := map[string]any{}
		eachMember(found.value, false,
			func(name string, inner, _ any) { members[m.text(name)] = m.field(field{kind: valueType, value: inner}) })
		return members
	}
	return m.value(found.value, found.marks)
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

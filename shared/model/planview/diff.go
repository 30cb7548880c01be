package planview

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// side is a value with the engine's marks for it: trees of the same shape, in which true covers all that lies below.
type side struct{ value, sensitive, unknown any }

func (s side) child(step any) side {
	return side{at(s.value, step), at(s.sensitive, step), at(s.unknown, step)}
}

func at(tree, step any) any {
	switch tree := tree.(type) {
	case map[string]any:
		if key, ok := step.(string); ok {
			return tree[key]
		}
	case []any:
		if index, ok := step.(int); ok && index < len(tree) {
			return tree[index]
		}
	}
	return nil
}

// steps lists the keys and indexes that any of the trees has, in order.
func steps(trees ...any) []any {
	keys, length := map[string]any{}, 0
	for _, tree := range trees {
		switch tree := tree.(type) {
		case map[string]any:
			maps.Copy(keys, tree)
		case []any:
			length = max(length, len(tree))
		}
	}
	var all []any
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		all = append(all, key)
	}
	for index := range length {
		all = append(all, index)
	}
	return all
}

func marked(marks any) bool {
	return marks == true || slices.ContainsFunc(steps(marks), func(step any) bool { return marked(at(marks, step)) })
}

func join(path string, step any) string {
	key, isKey := step.(string)
	switch {
	case !isKey:
		return fmt.Sprintf("%s[%v]", path, step)
	case !plainKey.MatchString(key):
		return path + `["` + key + `"]`
	case path == "":
		return key
	default:
		return path + "." + key
	}
}

type differ struct {
	replacePaths []string
	// secrets are the sensitive strings of the resource. Providers copy them to attributes that carry no mark.
	secrets map[string]bool
	changes []Attribute
}

// diff lists the leaves that change, those that force a replacement first.
func diff(root string, change engineChange) []Attribute {
	before := side{value: change.Before, sensitive: change.BeforeSensitive}
	after := side{change.After, change.AfterSensitive, change.AfterUnknown}
	d := differ{secrets: map[string]bool{}}
	for _, steps := range change.ReplacePaths {
		path := root
		for _, step := range steps {
			path = join(path, step)
		}
		d.replacePaths = append(d.replacePaths, path)
	}
	before.eachString(false, d.noteSecret)
	after.eachString(false, d.noteSecret)
	d.walk(root, before, after)

	var forcing, rest []Attribute
	for _, attribute := range d.changes {
		if attribute.ForcesReplacement {
			forcing = append(forcing, attribute)
		} else {
			rest = append(rest, attribute)
		}
	}
	return append(forcing, rest...)
}

func (s side) eachString(sensitive bool, visit func(text string, sensitive bool)) {
	sensitive = sensitive || s.sensitive == true
	if text, ok := s.value.(string); ok && text != "" {
		visit(text, sensitive)
	}
	for _, step := range steps(s.value) {
		s.child(step).eachString(sensitive, visit)
	}
}

func (d *differ) noteSecret(text string, sensitive bool) {
	if sensitive {
		d.secrets[text] = true
	}
}

func (d *differ) walk(path string, before, after side) {
	switch {
	case before.sensitive == true || after.sensitive == true:
		// A mark on either side hides both: the value that becomes sensitive is often the same one.
		remarked := before.value != nil && (before.sensitive == true) != (after.sensitive == true)
		if remarked || marked(after.unknown) || !reflect.DeepEqual(before.value, after.value) {
			d.add(path, hidden(before), hidden(after))
		}
	case after.unknown == true:
		d.add(path, d.whole(before), Value{Kind: KindUnknown})
	default:
		children := steps(before.value, after.value, after.unknown)
		was, is := d.leaf(before.value), d.leaf(after.value)
		if len(children) > 0 {
			was, is = d.scalar(before.value), d.scalar(after.value)
		}
		if (was != Value{} || is != Value{}) && !reflect.DeepEqual(before.value, after.value) {
			d.add(path, was, is)
		}
		for _, step := range children {
			d.walk(join(path, step), before.child(step), after.child(step))
		}
	}
}

func (d *differ) add(path string, before, after Value) {
	forces := slices.ContainsFunc(d.replacePaths, func(forcing string) bool {
		return within(path, forcing) || within(forcing, path)
	})
	d.changes = append(d.changes, Attribute{Path: path, Before: before, After: after, ForcesReplacement: forces})
}

func within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func hidden(s side) Value {
	if s.value == nil && s.unknown != true {
		return Value{}
	}
	return Value{Kind: KindSensitive}
}

// whole describes a value that is not taken apart. A collection gives only its size, so nothing in it needs masking.
func (d *differ) whole(s side) Value {
	if size := len(steps(s.value)); size > 0 {
		return Value{Kind: KindLiteral, Text: fmt.Sprintf("(collection of %d)", size)}
	}
	return d.leaf(s.value)
}

// leaf shows a scalar or an empty collection.
func (d *differ) leaf(value any) Value {
	switch value.(type) {
	case map[string]any:
		return Value{Kind: KindLiteral, Text: "{}"}
	case []any:
		return Value{Kind: KindLiteral, Text: "[]"}
	}
	return d.scalar(value)
}

func (d *differ) scalar(value any) Value {
	switch value := value.(type) {
	case string:
		if d.secrets[value] {
			return Value{Kind: KindSensitive}
		}
		return Value{Kind: KindString, Text: value}
	case json.Number:
		return Value{Kind: KindLiteral, Text: value.String()}
	case bool:
		return Value{Kind: KindLiteral, Text: strconv.FormatBool(value)}
	}
	return Value{}
}

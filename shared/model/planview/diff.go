package planview

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	anIndex  = regexp.MustCompile(`\[\d+\]`)
)

// WithoutIndexes turns a path such as rule[2].port into rule[].port.
func WithoutIndexes(path string) string { return anIndex.ReplaceAllString(path, "[]") }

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
	case everyMember:
		return tree.marks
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
	if every, ok := marks.(everyMember); ok {
		return marked(every.marks)
	}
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

// place is where in a resource the comparison has come to.
type place struct {
	path string
	// shape is the path without its indexes, such as rule[].port.
	shape string
	// hidden marks what is sensitive elsewhere, in a value that may be this one's predecessor or successor.
	hidden any
	member member
	// was and is are the indexes, before and after, of the enclosing members that both sides have.
	was, is string
}

// member is the outermost member of a list or set that is added or removed whole.
type member struct{ path, shape, value string }

func (p place) child(step any) place {
	shape := p.shape + "[]"
	if _, isKey := step.(string); isKey {
		shape = join(p.shape, step)
	}
	return place{join(p.path, step), shape, at(p.hidden, step), p.member, p.was, p.is}
}

// leafChange is an Attribute with what it hides.
type leafChange struct {
	Attribute
	place
	before, after side
}

type differ struct {
	replacePaths []string
	paired       pairedShapes
	// secrets are the sensitive strings of the resource. Providers copy them to attributes that carry no mark.
	secrets map[string]bool
	changes []leafChange
}

func (c engineChange) sides() (before, after side) {
	return side{value: c.Before, sensitive: c.BeforeSensitive}, side{c.After, c.AfterSensitive, c.AfterUnknown}
}

// diff lists the leaves that change, those that force a replacement first.
func diff(root place, change engineChange, paired pairedShapes) []leafChange {
	before, after := change.sides()
	d := differ{secrets: map[string]bool{}, paired: paired}
	for _, steps := range change.ReplacePaths {
		path := root.path
		for _, step := range steps {
			path = join(path, step)
		}
		d.replacePaths = append(d.replacePaths, path)
	}
	for _, s := range []side{before, after} {
		s.eachString(false, d.noteSecret)
		if root.hidden != nil {
			side{value: s.value, sensitive: root.hidden}.eachString(false, d.noteSecret)
		}
	}
	d.walk(root, before, after)

	var forcing, rest []leafChange
	for _, leaf := range d.changes {
		if leaf.ForcesReplacement {
			forcing = append(forcing, leaf)
		} else {
			rest = append(rest, leaf)
		}
	}
	return append(forcing, rest...)
}

func attributesOf(leaves []leafChange) (attributes []Attribute) {
	for _, leaf := range leaves {
		attributes = append(attributes, leaf.Attribute)
	}
	return attributes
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

func (d *differ) walk(p place, before, after side) {
	switch {
	case before.sensitive == true || after.sensitive == true || p.hidden == true:
		// A mark on either side hides both: the value that becomes sensitive is often the same one.
		remarked := before.value != nil && (before.sensitive == true) != (after.sensitive == true)
		if remarked || marked(after.unknown) || !reflect.DeepEqual(before.value, after.value) {
			d.add(p, before, after, hidden(before), hidden(after))
		}
	case after.unknown == true:
		d.add(p, before, after, d.whole(before), Value{Kind: KindUnknown})
	default:
		found := len(d.changes)
		differs := func() bool { return !reflect.DeepEqual(before.value, after.value) }
		if was, is := d.scalar(before.value), d.scalar(after.value); (was != Value{} || is != Value{}) && differs() {
			d.add(p, before, after, d.ifBare(before), d.ifBare(after))
		}
		for _, step := range steps(before.value, after.value, after.unknown) {
			if _, isKey := step.(string); isKey {
				d.walk(p.child(step), before.child(step), after.child(step))
			}
		}
		d.walkMembers(p, before.members(), after.members())
		// An empty block is all that some settings consist of.
		if len(d.changes) == found && p.path != "" && reflect.TypeOf(before.value) != reflect.TypeOf(after.value) {
			d.add(p, before, after, d.leaf(before.value), d.leaf(after.value))
		}
	}
}

// ifBare shows a value that has no leaves to show it.
func (d *differ) ifBare(s side) Value {
	if len(steps(s.value, s.unknown)) > 0 {
		return Value{}
	}
	return d.leaf(s.value)
}

func (d *differ) add(p place, before, after side, was, is Value) {
	forces := slices.ContainsFunc(d.replacePaths, func(forcing string) bool {
		return overlap(cmp.Or(p.member.path, p.path), forcing)
	})
	attribute := Attribute{Path: p.path, Before: was, After: is, ForcesReplacement: forces, Member: p.member.path}
	d.changes = append(d.changes, leafChange{attribute, p, before, after})
}

func overlap(a, b string) bool { return within(a, b) || within(b, a) }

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

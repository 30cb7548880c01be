// Package shape carries what JSON loses of a value's type: which arrays are sets or lists, and which objects are maps.
//
// A shape is s, n or b for a string, a number or a bool; S, L or M and then the elements' shape for a set, a list or a
// map; [...] for a tuple; {...} for an object, with its attributes in the order of their names; and ? for whatever the
// JSON implies. It has no names, so it can be shown even when its value is secret.
package shape

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Implied is the shape of a value that JSON describes well enough.
const Implied = "?"

// ErrMismatch is for a value that has changed since its shape was taken.
var ErrMismatch = errors.New("the output changed just as the run started, so nothing was planned")

// Of takes a type as a state or a plan spells it. It is empty for a primitive type, and for none.
func Of(typeJSON []byte) string {
	kind, err := ctyjson.UnmarshalType(typeJSON)
	if err != nil || kind.IsPrimitiveType() {
		return ""
	}
	if spelt := spell(kind); HasCollection(spelt) {
		return spelt
	}
	return Implied
}

// HasCollection reports a shape that says more than JSON would.
func HasCollection(shape string) bool { return strings.ContainsAny(shape, "SLM") }

// HasSet reports a type that is a set or has one in it.
func HasSet(kind cty.Type) bool { return strings.Contains(spell(kind), "S") }

var (
	primitives  = map[byte]cty.Type{'s': cty.String, 'n': cty.Number, 'b': cty.Bool, '?': cty.DynamicPseudoType}
	collections = map[byte]func(cty.Type) cty.Type{'S': cty.Set, 'L': cty.List, 'M': cty.Map}
)

func spell(kind cty.Type) string {
	var parts []string
	switch {
	case kind.IsSetType():
		return "S" + spell(kind.ElementType())
	case kind.IsListType():
		return "L" + spell(kind.ElementType())
	case kind.IsMapType():
		return "M" + spell(kind.ElementType())
	case kind.IsTupleType():
		for _, element := range kind.TupleElementTypes() {
			parts = append(parts, spell(element))
		}
		return "[" + strings.Join(parts, "") + "]"
	case kind.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(kind.AttributeTypes())) {
			parts = append(parts, spell(kind.AttributeType(name)))
		}
		return "{" + strings.Join(parts, "") + "}"
	case kind.IsPrimitiveType():
		return kind.FriendlyName()[:1]
	default:
		return Implied
	}
}

// Read returns a value with the type that its shape gives it. The shape counts only for an array or an object.
func Read(shape string, value json.RawMessage) (cty.Value, error) {
	if !HasCollection(shape) || !strings.ContainsAny(string(value), "[{") || value[0] == '"' {
		shape = Implied
	}
	r := &reader{rest: shape}
	kind := r.typeOf([]json.RawMessage{value})
	typed, err := ctyjson.Unmarshal(value, kind)
	if r.failed || r.rest != "" || err != nil { // The library's words may quote the value.
		return cty.NilVal, ErrMismatch
	}
	return typed, nil
}

// reader works through a shape from its start.
type reader struct {
	rest   string
	failed bool
}

// typeOf reads one type. values are all that have it, such as the elements of a list.
func (r *reader) typeOf(values []json.RawMessage) cty.Type {
	if r.failed = r.failed || r.rest == ""; r.failed {
		return cty.DynamicPseudoType
	}
	letter := r.rest[0]
	r.rest = r.rest[1:]
	values = slices.DeleteFunc(values, func(value json.RawMessage) bool { return string(value) == "null" })
	if kind, isPrimitive := primitives[letter]; isPrimitive {
		if len(values) == 0 {
			return kind
		}
		implied, err := ctyjson.ImpliedType(values[0])
		r.failed = err != nil || (letter != '?' && !implied.Equals(kind))
		return implied
	}
	rows, names := r.split(values, letter == 'M' || letter == '{')
	if collection := collections[letter]; collection != nil {
		return collection(r.typeOf(slices.Concat(rows...)))
	}
	var members []cty.Type
	for !r.failed && !strings.HasPrefix(r.rest, "]") && !strings.HasPrefix(r.rest, "}") {
		var column []json.RawMessage
		for _, row := range rows {
			if len(members) < len(row) {
				column = append(column, row[len(members)])
			}
		}
		members = append(members, r.typeOf(column))
	}
	if r.failed = r.failed || (letter == '{' && len(rows) > 0 && len(names) != len(members)); r.failed {
		return cty.DynamicPseudoType
	}
	if r.rest = r.rest[1:]; letter == '[' {
		return cty.Tuple(members)
	}
	if len(rows) == 0 {
		return cty.DynamicPseudoType // No value names the attributes.
	}
	attributes := map[string]cty.Type{}
	for i, name := range names {
		attributes[name] = members[i]
	}
	return cty.Object(attributes)
}

// split returns each value's members in order, and the last one's names.
func (r *reader) split(values []json.RawMessage, hasNames bool) (rows [][]json.RawMessage, names []string) {
	for _, value := range values {
		var row []json.RawMessage
		var named map[string]json.RawMessage
		into := any(&row)
		if hasNames {
			into = &named
		}
		r.failed = r.failed || json.Unmarshal(value, into) != nil
		names = slices.Sorted(maps.Keys(named))
		for _, name := range names {
			row = append(row, named[name])
		}
		rows = append(rows, row)
	}
	return rows, names
}

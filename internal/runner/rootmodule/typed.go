package rootmodule

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// FromText gives a variable the value that TF_VAR_ would, but reads a list or a map as JSON first, whose strings
// hold no templates.
func FromText(text string, declared cty.Type) (json.RawMessage, error) {
	if declared == cty.NilType || declared.IsPrimitiveType() {
		return json.Marshal(text)
	}
	if json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	value, isHCL := readHCL(text)
	if !isHCL {
		// The parser's own words may quote the value.
		return nil, fmt.Errorf("the module wants a %s, and the text is neither JSON nor HCL", declared.FriendlyName())
	}
	return ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
}

// IsHCL reports text that an engine can read as a list or a map.
func IsHCL(text string) bool {
	_, isHCL := readHCL(text)
	return isHCL
}

func readHCL(text string) (cty.Value, bool) {
	expression, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		return cty.NilVal, false
	}
	value, problems := expression.Value(nil)
	return value, !problems.HasErrors()
}

// Typed reads the strings of a value that stand where the module wants a list or a map, as a Secret's must.
func Typed(value json.RawMessage, declared cty.Type) (_ json.RawMessage, err error) {
	if declared == cty.NilType || declared == cty.DynamicPseudoType || declared.IsPrimitiveType() {
		return value, nil
	}
	var (
		text    string
		items   []json.RawMessage
		members map[string]json.RawMessage
	)
	switch {
	case string(value) == "null":
	case json.Unmarshal(value, &text) == nil:
		return FromText(strings.TrimPrefix(text, "\ufeff"), declared)
	case json.Unmarshal(value, &items) == nil:
		for i := range items {
			if items[i], err = Typed(items[i], typeWithin(declared, "", i)); err != nil {
				return nil, err
			}
		}
		return json.Marshal(items)
	case json.Unmarshal(value, &members) == nil:
		for name := range members {
			if members[name], err = Typed(members[name], typeWithin(declared, name, -1)); err != nil {
				return nil, err
			}
		}
		return json.Marshal(members)
	}
	return value, nil
}

func typeWithin(outer cty.Type, name string, index int) cty.Type {
	switch {
	case outer.IsCollectionType():
		return outer.ElementType()
	case outer.IsObjectType() && outer.HasAttribute(name):
		return outer.AttributeType(name)
	case outer.IsTupleType() && index >= 0 && index < outer.Length():
		return outer.TupleElementType(index)
	default:
		return cty.NilType
	}
}

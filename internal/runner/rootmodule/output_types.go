package rootmodule

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/magos-serverless/magos/internal/runner/shape"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

func typesFile(ephemeral bool) string {
	if ephemeral {
		return "zz_magos_ephemeral_types_override.tf"
	}
	return "zz_magos_types_override.tf"
}

// ForgetTypes gives the variables their own declarations back, for values that are set again.
func (m *Module) ForgetTypes(ephemeral bool) error { return m.Remove(typesFile(ephemeral)) }

// KeepType gives a variable whose declaration leaves its type open that of the outputs in its value. No var file can
// spell a set, a list or a map, so an override of the declaration is the only way.
func (v *Values) KeepType(name, valueShape string, declared tfconfig.Variable) error {
	isOpen := declared.Type == cty.NilType || declared.Type.HasDynamicTypes()
	if !isOpen || !shape.HasCollection(valueShape) {
		return nil
	}
	typed, err := shape.Read(valueShape, v.JSON[name])
	if err != nil {
		return err
	}
	plain, _ := shape.Read(shape.Implied, v.JSON[name]) // It has just been read.
	typed, fits := asDeclared(typed, declared)
	if plain, plainFits := asDeclared(plain, declared); !fits || (plainFits && plain.Type().Equals(typed.Type())) {
		return nil // The engine explains a value that does not fit.
	}
	constraint, err := spellType(typed.Type())
	if err != nil {
		return err
	}
	if declared.HasDefault { // It need not fit the narrower type, and is not used.
		constraint += "\n  default = null\n  nullable = true"
	}
	v.types = fmt.Appendf(v.types, "variable %q {\n  type = %s\n}\n", name, constraint)
	v.JSON[name], err = ctyjson.SimpleJSONValue{Value: typed}.MarshalJSON()
	return err
}

func asDeclared(value cty.Value, declared tfconfig.Variable) (_ cty.Value, fits bool) {
	if declared.Type == cty.NilType {
		return value, true
	}
	if declared.Defaults != nil {
		value = declared.Defaults.Apply(value)
	}
	value, err := convert.Convert(value, declared.Type)
	return value, err == nil
}

func spellType(kind cty.Type) (string, error) {
	var opening, closing string
	var members []cty.Type
	var names []string
	switch {
	case kind.IsCollectionType():
		word, _, _ := strings.Cut(typeexpr.TypeString(kind), "(")
		opening, closing, members = word+"(", ")", []cty.Type{kind.ElementType()}
	case kind.IsTupleType():
		opening, closing, members = "tuple([", "])", kind.TupleElementTypes()
	case kind.IsObjectType():
		opening, closing, names = "object({", "})", slices.Sorted(maps.Keys(kind.AttributeTypes()))
		for _, name := range names {
			members = append(members, kind.AttributeType(name))
		}
	default:
		return typeexpr.TypeString(kind), nil
	}
	if slices.ContainsFunc(names, func(name string) bool { return !hclsyntax.ValidIdentifier(name) || name == "for" }) {
		return spellUnnamable(kind, members)
	}
	parts := make([]string, len(members))
	for i, member := range members {
		var err error
		if parts[i], err = spellType(member); err != nil {
			return "", err
		}
		if names != nil {
			parts[i] = names[i] + " = " + parts[i]
		}
	}
	return opening + strings.Join(parts, ", ") + closing, nil
}

// spellUnnamable is for an object whose attributes no constraint can name. Its sets are kept, since they decide keys.
func spellUnnamable(object cty.Type, members []cty.Type) (string, error) {
	switch {
	case !shape.HasSet(object):
		return "any", nil
	case slices.ContainsFunc(members, func(member cty.Type) bool { return !member.Equals(members[0]) }):
		return "", errors.New("the output has a set in an object that no type constraint can spell: " +
			"declare the variable's type, or make that object a map")
	default:
		return spellType(cty.Map(members[0]))
	}
}

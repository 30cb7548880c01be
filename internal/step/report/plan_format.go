package report

// A Workspace can make any text a secret. So a plan's format is told from users' data by place, and never by text, and
// no secret hides from a rule what the plan does.

// place says what the keys of an object are.
type place int

const (
	// inFormat and inOutput have the format's keys.
	inFormat place = iota
	inOutput
	// inNames and inOutputNames have names from the source, which may equal any key of the format.
	inNames
	inOutputNames
	// inExpressions has the names of arguments and blocks, down to each expression.
	inExpressions
)

// fieldKind says which parts of a field are users' data.
type fieldKind int

const (
	// data is all data, the keys of its objects included.
	data fieldKind = iota
	// structural has none.
	structural
	// addresses have it in their instance keys.
	addresses
	// attributes and attributePaths have it below a resource's attributes, whose names are the provider's.
	attributes
	attributePaths
	// valueType has it in the keys of its objects.
	valueType
)

// field is a member of the format that may hold users' data.
type field struct {
	kind         fieldKind
	place        place
	value, marks any
}

var places = map[string]place{
	"variables": inNames, "module_calls": inNames, "provider_config": inNames,
	"outputs": inOutputNames, "output_changes": inOutputNames, "expressions": inExpressions,
}

// marksOf names, for each key that holds values, the key beside it that marks the sensitive ones.
var marksOf = map[string]string{
	"before": "before_sensitive", "after": "after_sensitive", "values": "sensitive_values",
	"config_values": "config_sensitive", "value": "sensitive", "default": "sensitive", "constant_value": "sensitive",
}

var fieldKinds = byKey(map[fieldKind][]string{
	data: {"value", "default", "constant_value"},
	structural: {
		"mode", "name", "actions", "action_reason", "reason", "kind", "status", "deposed", "provider_name", "full_name",
		"alias", "provider_config_key", "format_version", "terraform_version", "schema_version", "version_constraint",
		"identity_schema_version", "timestamp",
	},
	addresses: {
		"address", "previous_address", "module_address", "resource", "module", "to_display", "references", "depends_on",
	},
	attributes: {
		"before", "after", "values", "config_values", "before_sensitive", "after_sensitive", "sensitive_values",
		"config_sensitive", "after_unknown", "config_unknown", "identity", "before_identity", "after_identity",
	},
	attributePaths: {"replace_paths", "attribute"},
	valueType:      {"type"},
})

func byKey(keysOf map[fieldKind][]string) map[string]fieldKind {
	kinds := map[string]fieldKind{}
	for kind, keys := range keysOf {
		for _, key := range keys {
			kinds[key] = kind
		}
	}
	return kinds
}

// rewrite copies a part of a plan, with what replace gives for each field. It keeps every other key.
func rewrite(node any, at place, replace func(field) any) any {
	switch node := node.(type) {
	case []any:
		return eachElement(node, func(element any) any { return rewrite(element, at, replace) })
	case map[string]any:
		members := map[string]any{}
		for key := range node {
			members[key] = rewriteMember(node, key, at, replace)
		}
		return members
	default:
		return replace(field{value: node})
	}
}

func rewriteMember(object map[string]any, key string, at place, replace func(field) any) any {
	inner := object[key]
	kind, isField := fieldKinds[key]
	_, isObject := inner.(map[string]any)
	switch {
	case at == inNames:
		return rewrite(inner, inFormat, replace)
	case at == inOutputNames:
		return rewrite(inner, inOutput, replace)
	case at == inExpressions:
		isField = key == "constant_value" || (key == "references" && holdsTexts(inner))
	case places[key] != inFormat:
		return rewrite(inner, places[key], replace)
	case key == "values": // The state's own has modules.
		isField = object["address"] != nil || object[marksOf[key]] != nil
	case kind == addresses: // A check's address, and a call's module, have parts.
		isField = !isObject
	case kind == attributes && at == inOutput:
		kind = data
	}
	if !isField {
		return rewrite(inner, at, replace)
	}
	if kind == structural {
		return inner
	}
	found := field{kind: kind, place: at, value: inner}
	if marks, hasMarks := marksOf[key]; hasMarks {
		found.marks = object[marks]
	}
	return replace(found)
}

func holdsTexts(value any) (does bool) {
	if elements, _ := value.([]any); len(elements) > 0 {
		_, does = elements[0].(string)
	}
	return does
}

// eachElement copies a list with each element replaced, and leaves anything else as it is.
func eachElement(value any, replace func(any) any) any {
	elements, isList := value.([]any)
	if !isList {
		return value
	}
	replaced := make([]any, len(elements))
	for index, element := range elements {
		replaced[index] = replace(element)
	}
	return replaced
}

// Package valueref finds and replaces ${{ tfworkspace:NAME:outputs.KEY }}, ${{ secret:NAME.KEY }} and
// ${{ rotation:NAME.KEY }} in typed values.
package valueref

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/magos-serverless/magos/shared/model/names"
)

// Kinds of reference.
const (
	KindOutput = "tfworkspace"
	KindSecret = "secret"
	// KindRotation is the number that rises when the value of a Secret's key changes.
	KindRotation = "rotation"
	// KindUnit is an output of a Terragrunt unit, which is named by its folder. It cannot be written in values.
	KindUnit = "unit"
	// KindState is an output in a state, which is named by its place. It cannot be written in values either.
	KindState = "state"
)

// MaxReferences bounds the different references in one set of values.
const MaxReferences = 256

// Reference names one output of a Workspace, or one key of a Secret.
type Reference struct {
	Kind, Name, Key string
}

// String is the canonical text between the braces.
func (r Reference) String() string {
	if r.Kind != KindSecret && r.Kind != KindRotation {
		return r.Kind + ":" + r.Name + ":outputs." + r.Key
	}
	return r.Kind + ":" + r.Name + "." + r.Key
}

var (
	// Other ${{ }} forms, such as those of CI templates, are text. A second $ in front makes ours text too.
	candidate  = regexp.MustCompile(`(\$?)\$\{\{\s*((?:tfworkspace|secret|rotation)\s*:[^{}]*?)\s*(\}\}|[{}]|$)`)
	outputForm = lazily(`^tfworkspace\s*:\s*([^:\s](?:[^:\n]{0,251}[^:\s])?)\s*:\s*outputs\.([A-Za-z_][\w-]{0,252})$`)
	// The name ends at the first dot, because keys such as tls.crt hold dots more often than names do.
	secretForm = lazily(`^(secret|rotation)\s*:\s*([A-Za-z0-9](?:[\w-]{0,251}[A-Za-z0-9])?)\.([\w.-]{1,253})$`)
)

func parse(text, closing string) (Reference, error) {
	if closing == "}}" {
		if parts := outputForm().FindStringSubmatch(text); parts != nil {
			return Reference{KindOutput, parts[1], parts[2]}, nil
		}
		if parts := secretForm().FindStringSubmatch(text); parts != nil {
			return Reference{parts[1], names.Object(parts[2]), parts[3]}, nil
		}
	}
	return Reference{},
		fmt.Errorf("cannot read the reference %.80q: write ${{ tfworkspace:NAME:outputs.KEY }}, "+
			"${{ secret:NAME.KEY }} or ${{ rotation:NAME.KEY }}, or begin with $${{ to keep it as text", text)
}

// Escape gives the string that holds no reference, and that Substitute turns back into text.
func Escape(text string) string {
	return candidate.ReplaceAllStringFunc(text, func(found string) string { return "$" + found })
}

// EscapeAll is Escape for each string of a decoded JSON value, which it leaves as it is.
func EscapeAll(value any) any {
	switch value := value.(type) {
	case string:
		return Escape(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = EscapeAll(item)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for key, member := range value {
			members[key] = EscapeAll(member)
		}
		return members
	default:
		return value
	}
}

// Find returns the different references in a JSON document, in a fixed order.
func Find(valuesJSON []byte) ([]Reference, error) {
	found := map[Reference]bool{}
	_, err := Substitute(valuesJSON, func(ref Reference) (json.RawMessage, error) {
		found[ref] = true
		if len(found) > MaxReferences {
			return nil, fmt.Errorf("values hold more than %d different references: pass related outputs as one map",
				MaxReferences)
		}
		return json.RawMessage(`""`), nil
	})
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b Reference) int {
		return strings.Compare(a.String(), b.String())
	}), nil
}

// Substitute replaces each reference with what lookup returns. A string that is one reference takes the value's
// type. Inside a longer string, a string is inserted as it is and any other value as JSON. What is inserted is
// never searched for further references.
func Substitute(valuesJSON []byte, lookup func(Reference) (json.RawMessage, error)) ([]byte, error) {
	if len(valuesJSON) == 0 {
		return valuesJSON, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(valuesJSON))
	decoder.UseNumber()
	var values any
	if err := decoder.Decode(&values); err != nil {
		return nil, fmt.Errorf("read values: %w", err)
	}
	values, err := walk(values, lookup)
	if err != nil {
		return nil, err
	}
	return json.Marshal(values)
}

func walk(value any, lookup func(Reference) (json.RawMessage, error)) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return expand(value, lookup)
	case []any:
		for i := range value {
			if value[i], err = walk(value[i], lookup); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if value[key], err = walk(value[key], lookup); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

func expand(text string, lookup func(Reference) (json.RawMessage, error)) (any, error) {
	var out strings.Builder
	copied := 0
	for _, match := range candidate.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[0], match[1]
		out.WriteString(text[copied:start])
		copied = end
		if escaped := match[3] > match[2]; escaped {
			out.WriteString(text[start+1 : end])
			continue
		}
		ref, err := parse(text[match[4]:match[5]], text[match[6]:match[7]])
		if err != nil {
			return nil, err
		}
		value, err := lookup(ref)
		if err != nil {
			return nil, err
		}
		if start == 0 && end == len(text) {
			return value, nil
		}
		var plain string
		if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &plain) != nil {
			plain = string(value)
		}
		out.WriteString(plain)
	}
	out.WriteString(text[copied:])
	return out.String(), nil
}

// lazily keeps a pattern with long counted repeats, which is slow to compile, out of every function's start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

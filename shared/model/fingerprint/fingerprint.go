// Package fingerprint turns API values into text that is the same in every release, so that a hash of it can be
// stored. An upgrade that changed the text would start a run of every Workspace and void every waiting plan.
//
// The text is JSON, but its form follows from the layouts here, and not from the order or the tags of Go fields.
package fingerprint

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Encode returns the text of an API value. Fields that no layout names follow the others in the order of their
// names, and only when they are set, so a new field changes nothing for those who do not use it.
func Encode(value any) string {
	return string(appendValue(nil, reflect.ValueOf(value)))
}

func appendValue(text []byte, value reflect.Value) []byte {
	switch {
	case !hasFields(value.Type()) || (value.Kind() != reflect.Struct && value.IsNil()):
		leaf, _ := json.Marshal(value.Interface()) // API values always encode.
		return append(text, leaf...)
	case value.Kind() == reflect.Pointer:
		return appendValue(text, value.Elem())
	case value.Kind() == reflect.Slice:
		text = append(text, '[')
		for i := range value.Len() {
			text = appendValue(appendComma(text), value.Index(i))
		}
		return append(text, ']')
	default:
		text = append(text, '{')
		for _, field := range fieldsOf(value.Type()) {
			if content := value.FieldByIndex(field.index); field.evenIfEmpty || !isEmpty(content) {
				text = append(strconv.AppendQuote(appendComma(text), field.name), ':')
				text = appendValue(text, content)
			}
		}
		return append(text, '}')
	}
}

func appendComma(text []byte) []byte {
	if last := text[len(text)-1]; last == '{' || last == '[' {
		return text
	}
	return append(text, ',')
}

func isEmpty(value reflect.Value) bool {
	return value.IsZero() || ((value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0)
}

// hasFields is false for scalars, for maps and for types with a form of their own, such as a quantity.
func hasFields(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return hasFields(t.Elem())
	}
	return t.Kind() == reflect.Struct && !t.Implements(reflect.TypeFor[json.Marshaler]())
}

type field struct {
	name        string
	index       []int
	evenIfEmpty bool
}

var fieldsByType sync.Map

func fieldsOf(t reflect.Type) []field {
	fields, known := fieldsByType.Load(t)
	if !known {
		fields, _ = fieldsByType.LoadOrStore(t, arrange(t, layouts[t]))
	}
	return fields.([]field)
}

func arrange(t reflect.Type, layout string) (fields []field) {
	unplaced := indexesByName(t)
	for entry := range strings.FieldsSeq(layout) {
		name := strings.Trim(entry, "-!")
		if index := unplaced[name]; index != nil && !strings.HasPrefix(entry, "-") {
			fields = append(fields, field{name, index, strings.HasSuffix(entry, "!")})
		}
		delete(unplaced, name)
	}
	for _, name := range slices.Sorted(maps.Keys(unplaced)) {
		fields = append(fields, field{name: name, index: unplaced[name]})
	}
	return fields
}

// indexesByName finds a struct's fields by their JSON names, those of inlined structs included.
func indexesByName(t reflect.Type) map[string][]int {
	indexes := map[string][]int{}
	for i := range t.NumField() {
		switch name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ","); {
		case name != "":
			indexes[name] = []int{i}
		case t.Field(i).Anonymous:
			for inner, index := range indexesByName(t.Field(i).Type) {
				indexes[inner] = append([]int{i}, index...)
			}
		}
	}
	return indexes
}

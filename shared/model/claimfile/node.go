package claimfile

import (
	"fmt"
	"maps"
	"slices"
)

// Position is a place in a file. Line is 0 when the whole file is meant.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// node is a YAML value that remembers where it was written. It is a map when fields is not nil, and a list when items
// is not nil. Nodes are never changed once read, so a merge may share them.
type node struct {
	at     Position
	fields map[string]*node
	items  []*node
	// scalar is nil, a bool, a string or a json.Number.
	scalar any
	// text is the scalar as it was written.
	text string
}

func (n *node) isMap() bool    { return n != nil && n.fields != nil }
func (n *node) isList() bool   { return n != nil && n.items != nil }
func (n *node) isScalar() bool { return n != nil && n.scalar != nil }
func (n *node) isNull() bool   { return !n.isMap() && !n.isList() && !n.isScalar() }

// get returns a map's field, or nil when there is none or it is null.
func (n *node) get(key string) *node {
	if !n.isMap() || n.fields[key].isNull() {
		return nil
	}
	return n.fields[key]
}

func (n *node) keys() []string {
	if n == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(n.fields))
}

// without returns a copy of a map that lacks some keys.
func (n *node) without(keys ...string) *node {
	rest := &node{at: n.at, fields: maps.Clone(n.fields)}
	for _, key := range keys {
		delete(rest.fields, key)
	}
	return rest
}

// plain returns the value as encoding/json would, with each leaf passed through convert.
func (n *node) plain(convert func(*node) any) any {
	switch {
	case n.isMap():
		fields := make(map[string]any, len(n.fields))
		for key, field := range n.fields {
			fields[key] = field.plain(convert)
		}
		return fields
	case n.isList():
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = item.plain(convert)
		}
		return items
	default:
		return convert(n)
	}
}

func asWritten(n *node) any { return n.scalar }

// leaves visits every scalar, null and empty collection, in order, with its path.
func (n *node) leaves(path string, visit func(path string, leaf *node)) {
	if len(n.fields)+len(n.items) == 0 {
		visit(path, n)
	}
	for _, key := range n.keys() {
		if path == "" {
			n.fields[key].leaves(key, visit)
		} else {
			n.fields[key].leaves(path+"."+key, visit)
		}
	}
	for i, item := range n.items {
		item.leaves(fmt.Sprintf("%s[%d]", path, i), visit)
	}
}

// merge lays override over base: maps by key, lists by index, and anything else by replacement. It alters neither.
func merge(base, override *node) *node {
	switch {
	case base.isMap() && override.isMap():
		merged := &node{at: override.at, fields: maps.Clone(base.fields)}
		for key, field := range override.fields {
			merged.fields[key] = merge(base.fields[key], field)
		}
		return merged
	case base.isList() && override.isList():
		merged := &node{at: override.at, items: make([]*node, max(len(base.items), len(override.items)))}
		copy(merged.items, base.items)
		for i, item := range override.items {
			merged.items[i] = merge(merged.items[i], item)
		}
		return merged
	default:
		return override
	}
}

// Package yamltree reads YAML as people write it, within limits, and remembers where each value stands.
package yamltree

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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

// Node is a YAML value that remembers where it was written. It is a map when Fields is not nil, and a list when Items
// is not nil. Nodes are never changed once read, so a merge may share them.
type Node struct {
	At     Position
	Fields map[string]*Node
	Items  []*Node
	// Scalar is nil, a bool, a string or a json.Number.
	Scalar any
	// Text is the scalar as it was written.
	Text string
}

// IsMap is false for nil, as are the other kinds but null.
func (n *Node) IsMap() bool { return n != nil && n.Fields != nil }

// IsList reports a list.
func (n *Node) IsList() bool { return n != nil && n.Items != nil }

// IsScalar reports a bool, a string or a number.
func (n *Node) IsScalar() bool { return n != nil && n.Scalar != nil }

// IsNull reports null.
func (n *Node) IsNull() bool { return !n.IsMap() && !n.IsList() && !n.IsScalar() }

// Get returns a map's field, or nil when there is none or it is null.
func (n *Node) Get(key string) *Node {
	if !n.IsMap() || n.Fields[key].IsNull() {
		return nil
	}
	return n.Fields[key]
}

// GetText is empty for nil.
func (n *Node) GetText() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Keys are in order.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(n.Fields))
}

// Without returns a copy of a map that lacks some keys.
func (n *Node) Without(keys ...string) *Node {
	rest := &Node{At: n.At, Fields: maps.Clone(n.Fields)}
	for _, key := range keys {
		delete(rest.Fields, key)
	}
	return rest
}

// Plain returns the value as encoding/json would, with each leaf passed through convert.
func (n *Node) Plain(convert func(*Node) any) any {
	switch {
	case n.IsMap():
		fields := make(map[string]any, len(n.Fields))
		for key, field := range n.Fields {
			fields[key] = field.Plain(convert)
		}
		return fields
	case n.IsList():
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Plain(convert)
		}
		return items
	default:
		return convert(n)
	}
}

// AsWritten is the conversion for Plain that changes nothing.
func AsWritten(n *Node) any { return n.Scalar }

// Leaves visits every scalar, null and empty collection, in order, with its path.
func (n *Node) Leaves(path string, visit func(path string, leaf *Node)) {
	if len(n.Fields)+len(n.Items) == 0 {
		visit(path, n)
	}
	for _, key := range n.Keys() {
		if path == "" {
			n.Fields[key].Leaves(key, visit)
		} else {
			n.Fields[key].Leaves(path+"."+key, visit)
		}
	}
	for i, item := range n.Items {
		item.Leaves(fmt.Sprintf("%s[%d]", path, i), visit)
	}
}

// Merge lays override over base: maps by key, lists by index, and anything else by replacement. It alters neither.
func Merge(base, override *Node) *Node {
	switch {
	case base.IsMap() && override.IsMap():
		merged := &Node{At: override.At, Fields: maps.Clone(base.Fields)}
		for key, field := range override.Fields {
			merged.Fields[key] = Merge(base.Fields[key], field)
		}
		return merged
	case base.IsList() && override.IsList():
		merged := &Node{At: override.At, Items: make([]*Node, max(len(base.Items), len(override.Items)))}
		copy(merged.Items, base.Items)
		for i, item := range override.Items {
			merged.Items[i] = Merge(merged.Items[i], item)
		}
		return merged
	default:
		return override
	}
}

// Find follows keys and indexes as far as they lead.
func (n *Node) Find(steps []string) *Node {
	for _, step := range steps {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.Items) {
			n = n.Items[index]
		} else if field := n.Fields[step]; field != nil {
			n = field
		}
	}
	return n
}

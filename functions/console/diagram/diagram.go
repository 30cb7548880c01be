// Package diagram lays a directed graph out in columns, from left to right.
package diagram

import (
	"cmp"
	"fmt"
	"slices"
)

// Sizes, in pixels. The template "box" of graph.html has the same.
const (
	boxWidth  = 216
	boxHeight = 44
	columnGap = 72
	rowGap    = 12
	margin    = 8
	// An edge that is drawn aside runs lower, and turns between the lanes of the others.
	asideDown, asideLeft = 10, 4
)

// Edge joins two named nodes.
type Edge struct {
	From, To string
	// Aside draws the line beside those of the other edges, so that neither sort hides the other.
	Aside bool
}

// Box is a node's place.
type Box struct {
	Name string
	X, Y int
}

// Line draws the edge with this index.
type Line struct {
	Edge int
	// Path is SVG path data.
	Path string
}

// Part is one connected part of the graph.
type Part struct {
	Width, Height int
	Boxes         []Box
	Lines         []Line
}

// node is a box or, without a name, a gap that lets a node's lines cross a column without passing behind a box.
type node struct {
	name      string
	column, y int
	parents   []*node
	visiting  bool
	placed    bool
}

func (n *node) height() int {
	if n.name == "" {
		return 0
	}
	return boxHeight
}

func (n *node) x() int      { return margin + n.column*(boxWidth+columnGap) }
func (n *node) middle() int { return n.y + n.height()/2 }

// Lay returns the connected parts, in the order of their first edges.
func Lay(edges []Edge) (parts []Part) {
	leaders := map[string]string{}
	var leader func(string) string
	leader = func(name string) string {
		if next, follows := leaders[name]; follows && next != name {
			leaders[name] = leader(next)
			return leaders[name]
		}
		return name
	}
	for _, edge := range edges {
		leaders[leader(edge.To)] = leader(edge.From)
	}
	var order []string
	members := map[string][]int{}
	for i, edge := range edges {
		part := leader(edge.From)
		if members[part] = append(members[part], i); len(members[part]) == 1 {
			order = append(order, part)
		}
	}
	for _, part := range order {
		parts = append(parts, layPart(edges, members[part]))
	}
	return parts
}

func layPart(edges []Edge, members []int) (part Part) {
	var nodes []*node
	named := map[string]*node{}
	for _, i := range members {
		for _, name := range []string{edges[i].From, edges[i].To} {
			if named[name] == nil {
				named[name] = &node{name: name}
				nodes = append(nodes, named[name])
			}
		}
		named[edges[i].To].parents = append(named[edges[i].To].parents, named[edges[i].From])
	}
	for _, n := range nodes {
		n.chooseColumn()
	}
	for _, n := range nodes {
		n.parents = nil
	}
	routes, gaps := make([][]*node, len(members)), map[*node]*node{}
	for at, i := range members {
		last, to := named[edges[i].From], named[edges[i].To]
		routes[at] = []*node{last}
		for last.column+1 < to.column {
			if gaps[last] == nil {
				gaps[last] = &node{column: last.column + 1, parents: []*node{last}}
				nodes = append(nodes, gaps[last])
			}
			last = gaps[last]
			routes[at] = append(routes[at], last)
		}
		if routes[at] = append(routes[at], to); last.column < to.column {
			to.parents = append(to.parents, last)
		}
	}
	stack(nodes)
	for _, n := range nodes {
		part.Width, part.Height = max(part.Width, n.x()+boxWidth+columnGap/2), max(part.Height, n.y+n.height()+rowGap)
		if n.name != "" {
			part.Boxes = append(part.Boxes, Box{Name: n.name, X: n.x(), Y: n.y})
		}
	}
	for at, route := range routes {
		part.Lines = append(part.Lines, Line{Edge: members[at], Path: path(route, edges[members[at]].Aside)})
	}
	return part
}

// chooseColumn puts a node to the right of all its parents, but for the one that closes a cycle.
func (n *node) chooseColumn() {
	if n.placed {
		return
	}
	n.visiting = true
	for _, parent := range n.parents {
		if !parent.visiting {
			parent.chooseColumn()
			n.column = max(n.column, parent.column+1)
		}
	}
	n.visiting, n.placed = false, true
}

// stack puts each column's nodes as nearly level with their parents as the room allows.
func stack(nodes []*node) {
	columns := map[int][]*node{}
	for _, n := range nodes {
		columns[n.column] = append(columns[n.column], n)
	}
	for column := range len(columns) {
		for _, n := range columns[column] {
			for _, parent := range n.parents {
				n.y += (parent.middle() - n.height()/2) / len(n.parents)
			}
		}
		slices.SortStableFunc(columns[column], func(a, b *node) int { return cmp.Compare(a.middle(), b.middle()) })
		free := margin
		for _, n := range columns[column] {
			n.y = max(n.y, free)
			free = n.y + n.height() + rowGap
		}
	}
}

func path(route []*node, aside bool) string {
	down, left := 0, 0
	if aside {
		down, left = asideDown, asideLeft
	}
	from, to := route[0], route[len(route)-1]
	if to.column <= from.column {
		below := max(from.y, to.y) + boxHeight + rowGap/2 + left
		return fmt.Sprintf("M%d %dV%dH%dV%d", from.x()+boxWidth*2/3+left, from.y+boxHeight, below,
			to.x()+boxWidth/3-left, to.y+boxHeight)
	}
	data := fmt.Sprintf("M%d %d", from.x()+boxWidth, from.middle()+down)
	for i, n := range route[1:] {
		if data += crossing(route[i], n, left); n != to {
			data += fmt.Sprintf("h%d", boxWidth)
		}
	}
	return data
}

// crossing leads over the gap between two columns. A node's lines share a trunk, so that a hundred are as clear as two.
func crossing(from, to *node, left int) string {
	const radius, lanes, laneGap = 8, 5, 8
	trunk := to.x() - columnGap/3 - from.y/(boxHeight+rowGap)%lanes*laneGap - left
	drop := to.middle() - from.middle()
	turn := max(-radius, min(radius, drop/2))
	return fmt.Sprintf("H%dq%d 0 %[2]d %dv%dq0 %[3]d %[2]d %[3]dH%[5]d", trunk-radius, radius, turn,
		drop-2*turn, to.x())
}

package planview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxPairings bounds the search for the most alike members. Beyond it they are paired in order.
const maxPairings = 10_000

// noMember stands for the other half of a match whose member is only added or only removed.
const noMember = -1

// match is the indexes of one member before and after.
type match struct{ was, is int }

// everyMember is the marks of a list whose members all have the same.
type everyMember struct{ marks any }

// mergeMarks marks what any of the trees does, in whichever member of a list. It is nil when they mark nothing.
func mergeMarks(trees ...any) any {
	var members []any
	byKey := map[string][]any{}
	for _, tree := range trees {
		switch tree := tree.(type) {
		case bool:
			if tree {
				return true
			}
		case everyMember:
			members = append(members, tree.marks)
		case []any:
			members = append(members, tree...)
		case map[string]any:
			for key, marks := range tree {
				byKey[key] = append(byKey[key], marks)
			}
		}
	}
	merged := map[string]any{}
	for key, all := range byKey {
		if marks := mergeMarks(all...); marks != nil {
			merged[key] = marks
		}
	}
	inMembers := slices.ContainsFunc(members, marked)
	switch {
	case inMembers && len(merged) > 0:
		return true
	case inMembers:
		return everyMember{mergeMarks(members...)}
	case len(merged) > 0:
		return merged
	}
	return nil
}

// members are those of a list or set.
func (s side) members() (all []side) {
	values, _ := s.value.([]any)
	unknowns, _ := s.unknown.([]any)
	for index := range max(len(values), len(unknowns)) {
		all = append(all, s.child(index))
	}
	return all
}

// spelling is the same for equal values. Providers take null for empty and empty for null, so both are spelled "".
// That can sort a set of objects anew, so their order does not count. Walking the two values still finds a move.
func (s side) spelling() string {
	if s.unknown == true {
		return "?"
	}
	var parts []string
	for _, step := range steps(s.value, s.unknown) {
		text := s.child(step).spelling()
		if key, isKey := step.(string); !isKey {
			parts = append(parts, text)
		} else if text != "" {
			parts = append(parts, strconv.Quote(key)+":"+text)
		}
	}
	if areObjects(s.members()) {
		slices.Sort(parts)
	}
	if len(parts) > 0 {
		return "(" + strings.Join(parts, ",") + ")"
	}
	switch value := s.value.(type) {
	case nil, map[string]any, []any:
		return ""
	case string:
		if value == "" {
			return ""
		}
		return strconv.Quote(value)
	default:
		return fmt.Sprint(value)
	}
}

// matchEqual finds the members that stay, in order. That suits a set too, after alignSet.
func matchEqual(was, is []side) (matches []match) {
	var spelled [2][]string
	has := [2]map[string]bool{{}, {}}
	for half, members := range [][]side{was, is} {
		for _, member := range members {
			text := member.spelling()
			spelled[half], has[half][text] = append(spelled[half], text), true
		}
	}
	// Without the members that one side lacks, two sets are the same, and need no search.
	var shared [2][]string
	var indexes [2][]int
	for half, texts := range spelled {
		for index, text := range texts {
			if has[1-half][text] {
				shared[half], indexes[half] = append(shared[half], text), append(indexes[half], index)
			}
		}
	}
	runs := []lineRun{{same: shared[0]}}
	if !slices.Equal(shared[0], shared[1]) {
		runs = differingRuns(shared[0], shared[1])
	}
	var from, to int
	for _, run := range runs {
		for range run.same {
			matches = append(matches, match{indexes[0][from], indexes[1][to]})
			from, to = from+1, to+1
		}
		from, to = from+len(run.removed), to+len(run.added)
	}
	return matches
}

// unmatched lists the members that are left over.
func unmatched(was, is []side, matches []match) (removed, added []side) {
	last := match{noMember, noMember}
	for _, next := range append(slices.Clip(matches), match{len(was), len(is)}) {
		removed, added = append(removed, was[last.was+1:next.was]...), append(added, is[last.is+1:next.is]...)
		last = next
	}
	return removed, added
}

// likeness counts the fields that two members have in common.
func likeness(a, b side) (count int) {
	for _, step := range steps(a.value) {
		if text := a.child(step).spelling(); text != "" && text == b.child(step).spelling() {
			count++
		}
	}
	return count
}

// matchAlike pairs members in order, so that the pairs have the most in common.
func matchAlike(was, is []side) (matches []match) {
	if len(was)*len(is) > maxPairings {
		for index := range min(len(was), len(is)) {
			matches = append(matches, match{index, index})
		}
		return matches
	}
	// best[i][j] is the highest score of the members from i and j on.
	best := make([][]int, len(was)+1)
	best[len(was)] = make([]int, len(is)+1)
	for i := len(was) - 1; i >= 0; i-- {
		best[i] = make([]int, len(is)+1)
		for j := len(is) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+1+2*likeness(was[i], is[j]))
		}
	}
	for i, j := 0, 0; i < len(was) && j < len(is); {
		switch best[i][j] {
		case best[i+1][j+1] + 1 + 2*likeness(was[i], is[j]):
			matches = append(matches, match{i, j})
			i, j = i+1, j+1
		case best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return matches
}

func marksOf(members []side) any {
	var trees []any
	for _, member := range members {
		trees = append(trees, member.sensitive)
	}
	return mergeMarks(trees...)
}

// walkMembers passes over the members that stay. Of the others it compares those that the engine pairs, and lists the
// rest whole.
func (d *differ) walkMembers(p place, was, is []side) {
	if len(was)+len(is) == 0 {
		return
	}
	pairs := d.paired.has(p.shape, len(was), len(is))
	if !pairs {
		was = alignSet(was, is)
	}
	equal := matchEqual(was, is)
	// Any member that comes may be the successor of any that goes, so the marks of each hide the other.
	removed, added := unmatched(was, is, equal)
	hiddenIfRemoved, hiddenIfAdded := marksOf(added), marksOf(removed)
	placeOf := func(index int, hidden ...any) place {
		inner := p.child(index)
		inner.hidden = mergeMarks(append(hidden, inner.hidden)...)
		return inner
	}
	placeOfBoth := func(both match, hidden ...any) place {
		inner := placeOf(both.is, hidden...)
		inner.was, inner.is = join(p.was, both.was), join(p.is, both.is)
		return inner
	}
	var next match
	listUpTo := func(end match) {
		for ; next.was < end.was; next.was++ {
			d.walkWhole(placeOf(next.was, hiddenIfRemoved), was[next.was], side{}, true)
		}
		for ; next.is < end.is; next.is++ {
			d.walkWhole(placeOf(next.is, hiddenIfAdded), side{}, is[next.is], false)
		}
		next = match{end.was + 1, end.is + 1}
	}
	for _, same := range append(equal, match{len(was), len(is)}) {
		if start := next; pairs {
			for _, alike := range matchAlike(was[start.was:same.was], is[start.is:same.is]) {
				pair := match{start.was + alike.was, start.is + alike.is}
				listUpTo(pair)
				d.walk(placeOfBoth(pair, hiddenIfRemoved, hiddenIfAdded), was[pair.was], is[pair.is])
			}
		}
		if listUpTo(same); same.was < len(was) {
			d.walk(placeOfBoth(same), was[same.was], is[same.is]) // Its marks may differ.
		}
	}
}

// walkWhole lists a member that only one side has.
func (d *differ) walkWhole(p place, before, after side, isRemoved bool) {
	if p.member.path == "" {
		p.member = member{p.path, p.shape, cmp.Or(before.spelling(), after.spelling())}
	}
	found := len(d.changes)
	if d.walk(p, before, after); len(d.changes) > found {
		return
	}
	if null := (Value{Kind: KindLiteral, Text: "null"}); isRemoved {
		d.add(p, before, after, null, Value{})
	} else {
		d.add(p, before, after, Value{}, null)
	}
}

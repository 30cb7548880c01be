package planview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func areObjects(members []side) bool {
	return !slices.ContainsFunc(members, func(member side) bool {
		_, isObject := member.value.(map[string]any)
		return !isObject
	})
}

// setKey sorts objects as engines sort those of a set. Unlike spelling, it puts null after every string.
func setKey(value any) string {
	var inner strings.Builder
	for _, step := range steps(value) {
		if key, isKey := step.(string); isKey {
			inner.WriteString(strconv.Quote(key) + ":")
		}
		inner.WriteString(setKey(at(value, step)) + ";")
	}
	switch value := value.(type) {
	case nil:
		return "~"
	case map[string]any:
		return "{" + inner.String() + "}"
	case []any:
		return "[" + inner.String() + "]"
	case string:
		return strconv.Quote(value)
	default:
		return fmt.Sprint(value)
	}
}

// alignSet puts the members that stay in their new order, if both sides are sorted as a set is. Such members change
// places only because an empty value has become null, or the reverse. The others keep their indexes.
func alignSet(was, is []side) []side {
	if min(len(was), len(is)) < 2 || !areObjects(was) {
		return was
	}
	newIndex := map[string]int{}
	for index, member := range is {
		newIndex[member.spelling()] = index
	}
	var staying []match
	var oldKeys, newKeys []string
	for index, member := range was {
		if to, stays := newIndex[member.spelling()]; stays {
			staying = append(staying, match{index, to})
		}
	}
	moved := slices.SortedStableFunc(slices.Values(staying), func(a, b match) int { return a.is - b.is })
	if slices.Equal(staying, moved) {
		return was
	}
	aligned := slices.Clone(was)
	for i := range staying {
		aligned[staying[i].was] = was[moved[i].was]
		oldKeys = append(oldKeys, setKey(was[staying[i].was].value))
		newKeys = append(newKeys, setKey(is[moved[i].is].value))
	}
	if !slices.IsSorted(oldKeys) || !slices.IsSorted(newKeys) {
		return was
	}
	return aligned
}

package resemblance

import (
	"cmp"
	"slices"
	"strings"
)

// Index spares comparing each of many roots with each of many others. It holds the roots' numbers by hash.
type Index map[string][]int

// Add files a root under its number.
func (x Index) Add(number int, likeness Likeness) {
	for hash := range strings.FieldsSeq(string(likeness)) {
		x[hash] = append(x[hash], number)
	}
}

// Candidates include every root whose Score with this one is above zero, in the order of their numbers.
func (x Index) Candidates(likeness Likeness) []int {
	hashes := strings.Fields(string(likeness))
	if len(hashes) == 0 {
		return nil
	}
	// A like root has at least half of the parts, and so one of any larger share. The rarest lead to the fewest.
	found, parts := slices.Clone(x[hashes[0]]), hashes[1:]
	slices.SortFunc(parts, func(a, b string) int { return cmp.Compare(len(x[a]), len(x[b])) })
	for _, part := range parts[:min(len(parts)/2+1, len(parts))] {
		found = append(found, x[part]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

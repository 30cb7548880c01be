package discovery

import (
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const maxParts = 32

// Likeness is how a root is known again in another folder: a hash of its text, and then one of each resource,
// module call or Terragrunt source. Workspaces store it.
type Likeness string

func likenessOf(text string, parts []string) Likeness {
	var hashes []string
	for _, part := range parts {
		hashes = append(hashes, shorthash.Of(part)[:6])
	}
	hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
	return Likeness(strings.Join(slices.Insert(hashes[:min(len(hashes), maxParts)], 0, shorthash.Of(text)), " "))
}

func (d *folder) likeness() Likeness {
	parts := slices.Clone(d.declared.Resources)
	if d.source != "" {
		parts = append(parts, d.source)
	}
	return likenessOf(string(d.declared.Text)+d.source, parts)
}

// Score is 2 for the same text, 1 when most parts are the same, and otherwise 0.
func (l Likeness) Score(other Likeness) int {
	ours, theirs := strings.Fields(string(l)), strings.Fields(string(other))
	if len(ours) == 0 || len(theirs) == 0 {
		return 0
	}
	shared := 0
	for _, part := range ours[1:] {
		if slices.Contains(theirs[1:], part) {
			shared++
		}
	}
	switch {
	case ours[0] == theirs[0]:
		return 2
	case shared > 0 && 2*shared >= max(len(ours), len(theirs))-1:
		return 1
	default:
		return 0
	}
}

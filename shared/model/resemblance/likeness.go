// Package resemblance knows a root module again in another folder, or in a plan.
package resemblance

import (
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const maxParts = 32

// Likeness is how a root is known again in another folder: a hash of its text, and then one of each resource,
// module call or Terragrunt source. Workspaces store it.
type Likeness string

func hashOf(part string) string { return shorthash.Of(part)[:6] }

// Of describes a root by its text and its parts.
func Of(text string, parts []string) Likeness {
	var hashes []string
	for _, part := range parts {
		hashes = append(hashes, hashOf(part))
	}
	hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
	return Likeness(strings.Join(slices.Insert(hashes[:min(len(hashes), maxParts)], 0, shorthash.Of(text)), " "))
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

// topLevel finds the resource block or the module call that an address lies in.
var topLevel = regexp.MustCompile(`^[^.]+\.[^.[]+`)

// HasNone reports that none of these addresses is in one of the root's parts. It is false where that cannot be told.
func (l Likeness) HasNone(addresses []string) bool {
	fields := strings.Fields(string(l))
	if len(addresses) == 0 || len(fields) < 2 || len(fields) > maxParts {
		return false
	}
	return !slices.ContainsFunc(addresses, func(address string) bool {
		return slices.Contains(fields[1:], hashOf(topLevel.FindString(address)))
	})
}

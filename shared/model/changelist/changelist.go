// Package changelist stores a list of changes, each an action and an address, in the room that a status has.
package changelist

import (
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
)

// Unconfirmed follows a change that a failed apply may or may not have made.
const Unconfirmed = " (not confirmed)"

// maxTextBytes bounds what a reader unpacks, since a runner wrote it.
const maxTextBytes = 4 << 20

// Pack keeps the first changes as text, and compresses as many of the others as fit.
func Pack(changes []string) api.ChangeList {
	count := min(len(changes), api.MaxChanges)
	rest := changes[count:]
	list := api.ChangeList{First: slices.Clone(changes[:count]), More: int32(len(rest))}
	for ; len(rest) > 0 && list.Packed == nil; rest = rest[:len(rest)*3/4] {
		if text := strings.Join(rest, "\n"); len(text) <= maxTextBytes {
			list.Packed, _ = artifact.Compress([]byte(text), api.MaxPackedBytes) // Too large is its only fault.
		}
	}
	return list
}

// Unpack gives the changes that were kept, and reports whether those are all.
func Unpack(list api.ChangeList) (changes []string, isWhole bool) {
	changes = slices.Clone(list.First)
	if list.Packed != nil {
		if text, damaged := artifact.Decompress("the list of changes", list.Packed, maxTextBytes); damaged == nil {
			changes = append(changes, strings.Split(string(text), "\n")...)
		}
	}
	return changes, len(changes) >= len(list.First)+int(list.More)
}

// Split takes a change apart. The address is followed by nothing, or by a note such as where it was moved from.
func Split(change string) (action, address, note string) {
	action, address, _ = strings.Cut(change, " ")
	for at := range outsideQuotes(address) {
		if address[at] == ' ' {
			return action, address[:at], address[at+1:]
		}
	}
	return action, address, ""
}

// Concerns reports whether a change is to what a person searches for, in any case. A word may be any part of the
// address. Anything with a dot or a bracket must be whole steps of it, so x.db finds x.db[0] and not x.db_replica.
func Concerns(change, wanted string) bool {
	_, address, note := Split(change)
	addresses := []string{address}
	if strings.HasPrefix(note, "from ") {
		_, earlier, _ := Split(note)
		addresses = append(addresses, earlier)
	}
	return slices.ContainsFunc(addresses, func(address string) bool {
		return holds(strings.ToLower(address), strings.ToLower(wanted))
	})
}

func holds(address, wanted string) bool {
	if found := strings.Contains(address, wanted); !found || !strings.ContainsAny(wanted, ".[") {
		return found
	}
	for at := range outsideQuotes(address) {
		rest, found := strings.CutPrefix(address[at:], wanted)
		begins := at == 0 || address[at-1] == '.' || isSeparator(wanted[0])
		if found && begins && (rest == "" || isSeparator(rest[0]) || isSeparator(wanted[len(wanted)-1])) {
			return true
		}
	}
	return strings.Contains(address, `["`+wanted+`"]`) // A key, such as a host's name.
}

func isSeparator(char byte) bool { return char == '.' || char == '[' }

// outsideQuotes yields the places in an address that are in no key's text.
func outsideQuotes(address string) func(func(int) bool) {
	return func(yield func(int) bool) {
		quoted := false
		for at := 0; at < len(address); at++ {
			switch {
			case address[at] == '"':
				quoted = !quoted
			case quoted && address[at] == '\\':
				at++
			case !quoted && !yield(at):
				return
			}
		}
	}
}

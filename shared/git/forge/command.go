package forge

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
)

// Verb is what a comment asks for.
type Verb string

// Verbs. The last two are only answered with a hint.
const (
	Plan     Verb = "plan"
	Apply    Verb = "apply"
	Unlock   Verb = "unlock"
	Help     Verb = "help"
	Mistyped Verb = "mistyped"
	Atlantis Verb = "atlantis"
)

const (
	maxCommandBytes = 8 << 10
	// maxSlips is how many letters of a word may be wrong. Two that are swapped count twice.
	maxSlips = 2
)

var (
	verbs         = []Verb{Plan, Apply, Unlock, Help}
	atlantisVerbs = append([]Verb{"import", "state", "approve_policies", "version"}, verbs...)
	workspaceName = regexp.MustCompile(`^[a-z0-9][-a-z0-9.]{0,252}$`)
)

// Command is what a comment says. It has no verb if that is anything but a command.
type Command struct {
	Verb       Verb
	Workspaces []string
}

// ParseCommand takes only a comment that is one line, so that quoting or discussing a command gives none.
func ParseCommand(comment string) Command {
	isPadding := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\ufeff`", r) }
	line := strings.TrimLeftFunc(comment, isPadding)
	line = strings.TrimRightFunc(line, func(r rune) bool { return isPadding(r) || r == '.' })
	if line == "" || len(line) > maxCommandBytes || strings.ContainsAny(line, "\r\n") {
		return Command{}
	}
	words := strings.Fields(strings.ToLower(line))
	if len(words) == 1 {
		words = append(words, "")
	}
	name, verb, rest := words[0], Verb(words[1]), words[2:]
	isNear := func(word, meant string) bool { return levenshtein.Distance(word, meant, nil) <= maxSlips }
	isVerb, isNoName := slices.Contains(verbs, verb), func(word string) bool { return !workspaceName.MatchString(word) }
	takesRest := len(rest) == 0 || ((verb == Plan || verb == Apply) && !slices.ContainsFunc(rest, isNoName))
	switch {
	case name == "magos" && isVerb && takesRest:
		return Command{verb, slices.Compact(slices.Sorted(slices.Values(rest)))}
	case name == "atlantis" && slices.Contains(atlantisVerbs, verb):
		return Command{Verb: Atlantis}
	case name == "magos" && len(rest) == 0,
		name == "magos" && slices.ContainsFunc(verbs, func(v Verb) bool { return isNear(string(verb), string(v)) }),
		isVerb && strings.Contains(name, "m") && isNear(name, "magos"):
		return Command{Verb: Mistyped}
	default:
		return Command{}
	}
}

// IsPlanCommand reports a comment that says "magos plan" and nothing else.
func IsPlanCommand(comment string) bool {
	command := ParseCommand(comment)
	return command.Verb == Plan && len(command.Workspaces) == 0
}

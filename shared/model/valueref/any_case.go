package valueref

import (
	"regexp"
	"strings"
)

var (
	candidateInAnyCase = regexp.MustCompile(`(?i)` + candidate.String())
	// keywords finds those of what is between a reference's braces, around a Workspace's name.
	keywords = regexp.MustCompile(`(?i)^(\pL+)(?:(\s*:[^:]*:\s*)(outputs\.))?`)
)

// FromAnyCase rewrites a text whose references may have their keywords in any case, as a claim's may, into one with the
// same meaning for Find and Substitute. Names, keys and all else stay as they are written.
func FromAnyCase(text string) string {
	return candidateInAnyCase.ReplaceAllStringFunc(text, func(found string) string {
		at := candidateInAnyCase.FindStringSubmatchIndex(found)
		parts, isEscaped := keywords.FindStringSubmatch(found[at[4]:at[5]]), at[3] > at[2]
		switch kind := strings.ToLower(parts[1]); {
		case !isEscaped:
			return found[:at[4]] + kind + parts[2] + strings.ToLower(parts[3]) + found[at[4]+len(parts[0]):]
		case kind != parts[1]:
			return found[1:] // With that keyword it is text already.
		default:
			return found
		}
	})
}

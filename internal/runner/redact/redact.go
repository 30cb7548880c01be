// Package redact removes known secret values from text, in the forms that engines and providers print them.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/magos-serverless/magos/shared/model/planview"
)

// Mask stands in for a secret.
const Mask = planview.Mask

// shortLength is the length below which a value is masked only as a whole word, or logs would be unreadable.
const shortLength = 6

// commonplace texts are all over an engine's own output. Masking one would spoil that, and show by its gaps what the
// value is.
var commonplace = regexp.MustCompile(`^(.?|[0-9]{2}|true|false|null|\[\]|\{\})$`)

// Redactor masks the values that it has been given. Its zero value is ready, and it is safe for concurrent use.
// Any run of white space matches any other, because engines wrap and indent what they print.
type Redactor struct {
	mu          sync.RWMutex
	known       map[string]bool
	byFirstByte [256][]string
}

// Add makes values secret, and the members of those that are lists or maps.
func (r *Redactor) Add(values ...string) {
	for _, value := range values {
		r.add(forms(value, describes))
	}
}

// AddCopies is Add for values that are only known to be sensitive from the engine's marks. One secret member marks
// a whole document, so its ordinary members are left alone.
func (r *Redactor) AddCopies(values ...string) {
	for _, value := range values {
		r.add(forms(value, describesOrLocates))
	}
}

// AddQuotedMembers masks the members that AddCopies leaves alone, where one is all that stands between two quotes.
func (r *Redactor) AddQuotedMembers(values ...string) {
	for _, value := range values {
		for member := range ordinaryMembers(value, describesOrLocates) {
			r.add([]string{`"` + member + `"`})
		}
	}
}

func (r *Redactor) add(forms []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.known = map[string]bool{}
	}
	for _, form := range forms {
		needle := strings.Join(strings.FieldsFunc(form, isSpace), " ")
		if !commonplace.MatchString(needle) && !r.known[needle] {
			r.known[needle] = true
			r.byFirstByte[needle[0]] = append(r.byFirstByte[needle[0]], needle)
		}
	}
}

// Holds reports whether text has any form of a value. It is quicker than a Redactor, but white space must match.
func Holds(text, value string) bool {
	return slices.ContainsFunc(forms(value, describes), func(form string) bool { return strings.Contains(text, form) })
}

// String returns text with every secret masked.
func (r *Redactor) String(text string) string {
	masked, _ := r.mask(text)
	return masked
}

// mask also reports whether the text ends in the first words of a secret, which further lines could complete.
func (r *Redactor) mask(text string) (masked string, unfinished bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if len(r.known) == 0 {
		return text, false
	}
	flat, offsets := collapse(text)
	var spans [][2]int
	for start := range len(flat) {
		rest := flat[start:]
		for _, needle := range r.byFirstByte[rest[0]] {
			end := start + len(needle)
			switch {
			case end > len(flat):
				unfinished = unfinished || strings.HasPrefix(needle, rest)
			case !strings.HasPrefix(rest, needle):
			case len(needle) < shortLength && (wordByteAt(flat, start-1) || wordByteAt(flat, end)):
			case len(spans) > 0 && start < spans[len(spans)-1][1]:
				spans[len(spans)-1][1] = max(spans[len(spans)-1][1], end)
			default:
				spans = append(spans, [2]int{start, end})
			}
		}
	}
	var out strings.Builder
	copied := 0
	for _, span := range spans {
		out.WriteString(text[copied:offsets[span[0]]])
		out.WriteString(Mask)
		copied = offsets[span[1]-1] + 1
	}
	out.WriteString(text[copied:])
	return out.String(), unfinished
}

func isSpace(char rune) bool { return char == ' ' || char == '\t' || char == '\r' || char == '\n' }

// collapse turns each run of white space into one space, and says where each remaining byte was.
func collapse(text string) (string, []int) {
	flat, offsets := make([]byte, 0, len(text)), make([]int, 0, len(text))
	for at, char := range []byte(text) {
		if isSpace(rune(char)) {
			if char = ' '; len(flat) > 0 && flat[len(flat)-1] == ' ' {
				continue
			}
		}
		flat, offsets = append(flat, char), append(offsets, at)
	}
	return string(flat), offsets
}

func wordByteAt(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	char := text[at]
	return char >= '0' && char <= '9' || char >= 'a' && char <= 'z' || char >= 'A' && char <= 'Z'
}

// Package shorten cuts text to a limit, and never within a character.
package shorten

import (
	"fmt"
	"strings"
)

// Ellipsis is the usual sign of a cut.
const Ellipsis = "…"

// ToBytes returns valid UTF-8 of at most limit bytes. Text that was cut ends in sign, which counts towards the limit.
func ToBytes(text string, limit int, sign string) string {
	if text = strings.ToValidUTF8(text, "?"); len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(sign)], "") + sign
}

// ToRunes keeps the first limit characters, as valid UTF-8. When there were more, sign follows them.
func ToRunes(text string, limit int, sign string) string {
	text = strings.ToValidUTF8(text, "?")
	if start := fmt.Sprintf("%.*s", limit, text); len(start) < len(text) {
		return start + sign
	}
	return text
}

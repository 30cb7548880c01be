package planview

import (
	"strconv"

	"github.com/magos-serverless/magos/shared/platform/shorten"
)

// Mask stands in a text for a secret.
const Mask = "[redacted]"

// Kind says how a Value is to be shown.
type Kind string

// Kinds. The zero Kind is a value that is absent or null.
const (
	KindString Kind = "string"
	// KindLiteral is a number with all its digits, a boolean, or an empty list or map.
	KindLiteral   Kind = "literal"
	KindSensitive Kind = "sensitive"
	KindUnknown   Kind = "unknown"
)

// Value is one side of a change. Text comes from modules and providers: escape it where it is shown.
type Value struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text,omitempty"`
	// Truncated is true when Text is only the start.
	Truncated bool `json:"truncated,omitempty"`
	// MaskDiffers is true when this value and the one before it have masked parts, which are not the same.
	MaskDiffers bool `json:"maskDiffers,omitempty"`
	// Diff is the Lines that lead to this value, kept when they cannot be had from the stored texts.
	Diff string `json:"diff,omitempty"`
}

// String gives the value on one line, with control characters escaped.
func (v Value) String() string {
	text := v.Text
	switch v.Kind {
	case "":
		return "null"
	case KindSensitive:
		return "(sensitive value)"
	case KindUnknown:
		return "(known after apply)"
	case KindString:
		text = strconv.Quote(text)
	}
	if v.Truncated {
		text += cutSign
	}
	return text
}

const cutSign = "… (cut)"

// Cut shortens a text to a number of characters, and says so.
func Cut(text string, limit int) string { return shorten.ToRunes(text, limit, cutSign) }

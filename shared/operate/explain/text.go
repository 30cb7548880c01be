package explain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/util/duration"
)

var colourCodes = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// Misleads reports whether a character can steer a terminal or reorder the text around it.
func Misleads(r rune) bool {
	return (unicode.IsControl(r) && r != '\n' && r != '\t') ||
		unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Printable makes text from a module, a log or a policy safe to show. Colour codes are dropped, and other
// misleading characters are spelt out.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range colourCodes.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "") {
		if Misleads(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// Line is Printable for text that must not pass for several lines or columns.
func Line(text string) string { return lineBreaks.Replace(Printable(text)) }

// Relative gives a time as "5m ago" or "in 1h59m".
func Relative(then, now time.Time) string {
	switch gap := now.Sub(then); {
	case gap.Abs() < time.Second:
		return "now"
	case gap < 0:
		return "in " + span(-gap)
	default:
		return span(gap) + " ago"
	}
}

// span has two units from an hour on, where one would be wrong by up to half.
func span(gap time.Duration) string {
	const day = 24 * time.Hour
	whole, rest := duration.ShortHumanDuration(gap), gap%time.Hour
	if gap >= day {
		rest = (gap % day).Truncate(time.Hour)
	}
	if gap < time.Hour || gap >= 10*day || rest < time.Minute {
		return whole
	}
	return whole + duration.ShortHumanDuration(rest)
}

// Count gives "1 plan" or "2 plans".
func Count(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// ShortCommit abbreviates a commit.
func ShortCommit(commit string) string { return fmt.Sprintf("%.8s", commit) }

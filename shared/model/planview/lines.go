package planview

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	// maxInlineRunes is the longest text whose change can be spotted on one line.
	maxInlineRunes = 200
	contextLines   = 3
	contextRunes   = 40
	maxLineRunes   = 900
	maxDiffBytes   = 16 << 10
	// maxIndentDepth bounds how much indenting can grow a text.
	maxIndentDepth = 32
	// diffPatience ends in a coarser comparison, which is still a true one.
	diffPatience = 200 * time.Millisecond
)

// Marks begin each of Lines.
const (
	MarkSame    = ' '
	MarkRemoved = '-'
	MarkAdded   = '+'
	// MarkNote is ours, and says what is not shown.
	MarkNote = '#'
)

// Lines shows the change of a long, multi-line or JSON string around the lines that differ. It is nil for a change
// that fits one line.
func Lines(before, after Value) []string {
	isText := func(v Value) bool { return v.Kind == KindString || v.Kind == "" }
	both := before.Kind == KindString && after.Kind == KindString
	switch {
	case after.Diff != "":
		// A runner wrote it, and readers rely on the marks.
		return slices.DeleteFunc(strings.Split(after.Diff, "\n"), func(line string) bool {
			return line == "" || !slices.Contains([]byte{MarkSame, MarkRemoved, MarkAdded, MarkNote}, line[0])
		})
	case !isText(before) || !isText(after):
		return nil
	case both && before.Text == after.Text && !before.Truncated && !after.Truncated:
		return []string{note("The difference is in a part that is masked")}
	case !needsLines(before.Text, both) && !needsLines(after.Text, both) && !after.MaskDiffers:
		return nil
	}
	lines := compare(before, after)
	if after.MaskDiffers {
		lines = append(lines, note("A part that is masked may differ too"))
	}
	if before.Truncated || after.Truncated {
		lines = append(lines, note("Only the first %d KiB are stored. The log has the rest", MaxTextBytes>>10))
	}
	return lines
}

func note(format string, args ...any) string {
	return string(MarkNote) + fmt.Sprintf(format, args...) + "."
}

func needsLines(text string, compared bool) bool {
	return strings.Contains(text, "\n") || len(text) > maxInlineRunes && compared || indented(text) != text
}

// indented puts a JSON object or list on several lines, and leaves any other text alone.
func indented(text string) string {
	var out bytes.Buffer
	if start := strings.TrimSpace(text); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") ||
		nestsDeeply(text) || json.Indent(&out, []byte(text), "", "  ") != nil {
		return text
	}
	return out.String()
}

func nestsDeeply(text string) bool {
	depth, quoted, escaped := 0, false, false
	for _, c := range []byte(text) {
		switch {
		case escaped:
			escaped = false
		case quoted:
			escaped, quoted = c == '\\', c != '"'
		case c == '"':
			quoted = true
		case c == '{' || c == '[':
			if depth++; depth > maxIndentDepth {
				return true
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return false
}

func compare(before, after Value) []string {
	was, is := indented(before.Text), indented(after.Text)
	if was == is { // Only the spacing changes.
		was, is = before.Text, after.Text
	}
	runs, out := differingRuns(split(before, was), split(after, is)), boundedLines{}
	for i, run := range runs {
		if len(run.same) > 0 {
			out.addContext(run.same, i > 0, len(run.removed)+len(run.added) > 0)
		}
		for at, line := range run.removed {
			out.add(MarkRemoved, aroundChange(line, run.added, at))
		}
		for at, line := range run.added {
			out.add(MarkAdded, aroundChange(line, run.removed, at))
		}
	}
	if out.omitted > 0 {
		return append(out.lines, note("Changed lines left out for size: %d. The log has them", out.omitted))
	}
	return out.lines
}

func split(v Value, text string) []string {
	if v.Kind == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// lineRun is some unchanged lines, and the change that follows them.
type lineRun struct{ same, removed, added []string }

func differingRuns(was, is []string) []lineRun {
	// Each different line stands as one character. Those of this plane and above are all valid.
	const first, last = 0x10000, 0x10FFFF
	codes := map[string]rune{}
	encode := func(lines []string) (text []rune) {
		for _, line := range lines {
			if codes[line] == 0 {
				codes[line] = rune(first + len(codes))
			}
			text = append(text, codes[line])
		}
		return text
	}
	from, to := encode(was), encode(is)
	if first+len(codes) > last {
		return []lineRun{{removed: was, added: is}}
	}
	differ, runs := diffmatchpatch.New(), []lineRun{{}}
	differ.DiffTimeout = diffPatience
	for _, part := range differ.DiffMainRunes(from, to, false) {
		count, run := len([]rune(part.Text)), &runs[len(runs)-1]
		switch {
		case part.Type == diffmatchpatch.DiffDelete:
			run.removed, was = append(run.removed, was[:count]...), was[count:]
		case part.Type == diffmatchpatch.DiffInsert:
			run.added, is = append(run.added, is[:count]...), is[count:]
		case len(run.removed)+len(run.added) > 0:
			runs, was, is = append(runs, lineRun{same: was[:count]}), was[count:], is[count:]
		default:
			run.same, was, is = append(run.same, was[:count]...), was[count:], is[count:]
		}
	}
	return runs
}

// aroundChange shortens a long line to where it differs from the most alike of the others near its place.
func aroundChange(line string, others []string, at int) string {
	if len(line) <= maxInlineRunes || len(others) == 0 {
		return line
	}
	const reach = 20
	at = min(at, len(others)-1)
	alike := slices.MinFunc(others[max(0, at-reach):min(len(others), at+reach)], func(a, b string) int {
		return len(between(line, a)) - len(between(line, b))
	})
	runes, other := []rune(line), []rune(alike)
	limit, start, end := min(len(runes), len(other)), 0, 0
	for start < limit && runes[start] == other[start] {
		start++
	}
	for start+end < limit && runes[len(runes)-1-end] == other[len(other)-1-end] {
		end++
	}
	same := func(count int) string {
		if count <= 0 {
			return ""
		}
		return fmt.Sprintf("…(%d unchanged)…", count)
	}
	start, end = start-contextRunes, end-contextRunes
	return same(start) + string(runes[max(start, 0):len(runes)-max(end, 0)]) + same(end)
}

type boundedLines struct {
	lines         []string
	size, omitted int
}

func (b *boundedLines) add(mark rune, text string) {
	if b.size > maxDiffBytes {
		if mark == MarkAdded || mark == MarkRemoved {
			b.omitted++
		}
		return
	}
	// Colour codes are dropped where text is shown, and here they may be the change.
	line := string(mark) + Cut(strings.ReplaceAll(text, "\x1b", `\x1b`), maxLineRunes)
	b.lines, b.size = append(b.lines, line), b.size+len(line)+entryOverhead/4
}

func (b *boundedLines) addContext(same []string, afterChange, beforeChange bool) {
	shown := map[bool]int{true: contextLines}
	head, tail := shown[afterChange], shown[beforeChange]
	hidden := len(same) - head - tail
	for i, line := range same {
		if hidden < 2 || i < head || i >= head+hidden {
			b.add(MarkSame, line)
		} else if i == head {
			b.add(MarkNote, fmt.Sprintf("%d unchanged lines.", hidden))
		}
	}
}

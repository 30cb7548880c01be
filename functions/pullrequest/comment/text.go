package comment

import (
	"fmt"
	"strings"

	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const maxLineRunes = 1000

var codeBreakers = strings.NewReplacer("`", "'", "|", "¦")

func code(text string) string {
	return "`" + codeBreakers.Replace(planview.Cut(explain.Line(text), 300)) + "`"
}

// fenced cuts at a line's end, and says so. No line can close the fence, since each begins with a mark of ours.
func fenced(lines []string, limit int) string {
	const cutNote = 80
	var out strings.Builder
	out.WriteString("```diff\n")
	for i, line := range lines {
		line = planview.Cut(explain.Line(line), maxLineRunes)
		// Some readers of Markdown look for a fence anywhere in a line.
		line = strings.ReplaceAll(line, "```", "'''")
		if out.Len()+len(line)+cutNote > limit {
			fmt.Fprintf(&out, "# %s left out for size\n", explain.Count(len(lines)-i, "more line"))
			break
		}
		out.WriteString(line + "\n")
	}
	return out.String() + "```\n"
}

func remarks(texts []string) (lines []string) {
	for _, text := range texts {
		for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
			lines = append(lines, strings.TrimSpace("# "+line))
		}
	}
	return lines
}

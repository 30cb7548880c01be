package comment

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const maxLineRunes = 1000

var codeBreakers = strings.NewReplacer("`", "'", "|", "¦")

func code(text string) string {
	return "`" + codeBreakers.Replace(fmt.Sprintf("%.300s", explain.Line(text))) + "`"
}

// fenced cuts at a line's end, and says so. No line can close the fence, since each begins with a mark of ours.
func fenced(lines []string, limit int) string {
	const cutNote = 80
	var out strings.Builder
	out.WriteString("```diff\n")
	for i, line := range lines {
		if line = explain.Line(line); utf8.RuneCountInString(line) > maxLineRunes {
			line = fmt.Sprintf("%.*s… (cut)", maxLineRunes, line)
		}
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

// mark is the first character of a line, by which a diff is coloured.
func mark(action planview.Action) string {
	switch {
	case action.Destructive():
		return "-"
	case action == planview.ActionCreate:
		return "+"
	default:
		return "!"
	}
}

func planLines(plan *planview.Plan) (lines []string) {
	if plan == nil {
		return []string{"# The stored plan is lost. To make another, comment: magos plan"}
	}
	change := func(action planview.Action, indent, path string, before, after planview.Value) string {
		if before.Kind == "" {
			return fmt.Sprintf("%s %s%s = %s", mark(action), indent, path, after)
		}
		return fmt.Sprintf("%s %s%s = %s -> %s", mark(action), indent, path, before, after)
	}
	omitted := func(count int, what string) {
		if count > 0 {
			lines = append(lines, "# "+explain.Count(count, what)+" left out for size")
		}
	}
	for _, resource := range plan.Resources {
		line := fmt.Sprintf("%s %s %s", mark(resource.Action), resource.Action, resource.Address)
		if notes := explain.Notes(resource); notes != "" {
			line += " (" + notes + ")"
		}
		lines = append(lines, line)
		for _, a := range resource.Attributes {
			lines = append(lines, change(explain.ActionOn(a.Before, a.After), "    ", a.Path, a.Before, a.After))
		}
		omitted(resource.OmittedAttributes, "more attribute")
	}
	omitted(plan.OmittedResources, "more resource")
	for _, output := range plan.Outputs {
		lines = append(lines, change(output.Action, "output ", output.Name, output.Before, output.After))
	}
	omitted(plan.OmittedOutputs, "more output")
	return lines
}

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
	change := func(action planview.Action, indent, path string, before, after planview.Value) {
		start := fmt.Sprintf("%s %s%s =", mark(action), indent, path)
		switch diff := planview.Lines(before, after); {
		case diff != nil:
			lines = append(lines, start)
			for _, line := range diff {
				// A line that began with a space could close the fence.
				lines = append(lines, strings.Replace(line[:1], " ", "=", 1)+"         "+line[1:])
			}
		case before.Kind == "":
			lines = append(lines, fmt.Sprint(start, " ", after))
		default:
			lines = append(lines, fmt.Sprint(start, " ", before, " -> ", after))
		}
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
			change(explain.ActionOn(a.Before, a.After), "    ", a.Path, a.Before, a.After)
		}
		omitted(resource.OmittedAttributes, "more attribute")
	}
	omitted(plan.OmittedResources, "more resource")
	for _, output := range plan.Outputs {
		change(output.Action, "output ", output.Name, output.Before, output.After)
	}
	omitted(plan.OmittedOutputs, "more output")
	return lines
}

// Package comment writes a pull request's comment in Markdown. Whatever comes from a module, a policy or a person
// stands inside code, where no forge looks for markup or mentions, and begins no line, where GitLab looks for commands.
package comment

import (
	"fmt"
	"html"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const (
	// maxNamed is how many Workspaces one row names.
	maxNamed = 10
	// reserve is kept for the closing words.
	reserve = 500
	// leastDetail is the room below which no more plans are begun.
	leastDetail = 600
)

// Report is all that a comment says. Its own texts are the product's, unless a field says otherwise.
type Report struct {
	Namespace, Head, Headline, Link string
	// Base and Problems are users' text.
	Base     string
	Problems []string
	Merged   bool
	// Key makes the comment another whenever what it stands for is, even if only in a masked value.
	Key  string
	Rows []Row
	// TakesCommands is true where "magos apply" is on. Applies are users' text, and say how the latest one went.
	TakesCommands bool     `json:",omitempty"`
	Followers     []string `json:",omitempty"`
	Applies       []string `json:",omitempty"`
}

// Row is one Workspace.
type Row struct {
	Workspace, Link, Note string
	// Result is the preview's, and Outcome that of the run after the merge.
	Result, Outcome string
	Failed          bool
	Summary         api.PlanSummary
	Plan            *api.Artifact
	Cost            *api.Cost `json:",omitempty"`
	// Approver and Remarks are users' text.
	Approver string
	Remarks  []string
	// Unplanned is true when the Remarks say why there is no plan, which must not be folded away.
	Unplanned bool `json:",omitempty"`
	// Failures are users' text too. They are those after the merge, and stay when they are mended.
	Failures []string `json:",omitempty"`
}

// group is the rows that say the same.
type group []Row

func marker(namespace string) string { return "<!-- magos " + namespace + " " }

// IsFor reports a comment that begins as those for a namespace do.
func IsFor(body, namespace string) bool { return strings.HasPrefix(body, marker(namespace)) }

func heading(headline string) string { return "### Magos: " + headline + "\n" }

// HasHeadline reads the line after the marker, where nobody's own text can be.
func HasHeadline(body, headline string) bool {
	_, rest, _ := strings.Cut(body, "\n")
	return strings.HasPrefix(rest, heading(headline))
}

// Write keeps to limit bytes. It reads only the plans that there is room for, and read gives nil for one that is lost.
func Write(r Report, limit int, read func(*api.Artifact) (*planview.Plan, error)) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "%s%s -->\n%s\n", marker(r.Namespace), r.Key, heading(r.Headline))
	fmt.Fprintf(&out, "Commit %s onto %s, for namespace %s.", code(explain.ShortCommit(r.Head)), code(r.Base),
		code(r.Namespace))
	if r.Link != "" {
		fmt.Fprintf(&out, " [Open in the console](%s).", r.Link)
	}
	out.WriteString("\n")
	if len(r.Problems) > 0 {
		out.WriteString("\n" + fenced(remarks(r.Problems), limit/4))
	}
	if len(r.Followers) > 0 && !r.Merged {
		fmt.Fprintf(&out, "\n**It is followed by %s**, whose base waits until it is merged, closed or unlocked.\n",
			rowsOf(r.Followers).names(func(row Row) string { return code(row.Workspace) }, maxNamed))
	}
	if len(r.Applies) > 0 {
		out.WriteString("\nThe latest `magos apply`:\n\n" + fenced(remarks(r.Applies), limit/8))
	}
	groups := grouped(r.Rows)
	writeTable(&out, r, groups, limit/2)
	out.WriteString(totalCost(r.Rows))
	for i, g := range groups {
		if g[0].Plan == nil && len(g[0].Remarks) == 0 {
			continue
		}
		left := limit - reserve - out.Len()
		if left < 2*leastDetail {
			out.WriteString("\nThe other plans are left out for size. The console and `magos previews` have them.\n")
			break
		}
		// One long plan must not push out all that follow.
		room := max(left/min(len(groups)-i, 4), leastDetail)
		lines := remarks(g[0].Remarks)
		if g[0].Plan != nil {
			plan, err := read(g[0].Plan)
			if err != nil {
				return "", err
			}
			if plan != nil && len(g) > 1 {
				plan = plan.Common()
			}
			lines = append(lines, planLines(plan, room-reserve-len(strings.Join(lines, "\n")))...)
		}
		isOpen := len(groups) <= 3 || g[0].Failed || g[0].Unplanned || destructive(g[0]) > 0
		out.WriteString(details(g, lines, room, isOpen))
	}
	if !r.Merged && len(groups) > 0 && r.TakesCommands {
		out.WriteString("\nMerging applies, and so does the comment `magos apply`. `magos help` lists the commands.\n")
	} else if !r.Merged && len(groups) > 0 {
		out.WriteString("\nMerging is what applies. To plan again, comment `magos plan`.\n")
	}
	return out.String(), nil
}

func rowsOf(workspaces []string) (g group) {
	for _, name := range workspaces {
		g = append(g, Row{Workspace: name})
	}
	return g
}

func destructive(row Row) int { return explain.Destructive(row.Summary) }

// grouped puts destructive changes first, then failures, then other changes.
func grouped(rows []Row) (groups []group) {
	at := map[string]int{}
	for _, row := range rows {
		key := fmt.Sprintf("%q %q", []string{row.Note, row.Result, row.Outcome, row.Approver, row.Summary.Digest},
			row.Remarks)
		if _, known := at[key]; !known {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], row)
	}
	rank := func(g group) int {
		return slices.Index([]bool{destructive(g[0]) > 0, g[0].Failed, g[0].Summary.HasChanges, len(g[0].Remarks) > 0,
			true}, true)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return rank(a) - rank(b) })
	return groups
}

func writeTable(out *strings.Builder, r Report, groups []group, limit int) {
	if len(groups) == 0 {
		return
	}
	if r.Merged {
		out.WriteString("\n| Workspace | Preview | After the merge |\n|---|---|---|\n")
	} else {
		out.WriteString("\n| Workspace | Preview |\n|---|---|\n")
	}
	unlisted := len(r.Rows)
	for _, g := range groups {
		first, result := g[0], g[0].Result
		if destructive(first) > 0 || first.Failed {
			result = "**" + result + "**"
		}
		cells := []string{g.names(func(row Row) string {
			if row.Link == "" {
				return code(row.Workspace)
			}
			return "[" + code(row.Workspace) + "](" + row.Link + ")"
		}, maxNamed), result}
		if first.Note != "" {
			cells[0] += " (" + first.Note + ")"
		}
		if r.Merged && first.Approver != "" {
			cells = append(cells, first.Outcome+", by "+code(first.Approver))
		} else if r.Merged {
			cells = append(cells, first.Outcome)
		}
		line := "| " + strings.Join(cells, " | ") + " |\n"
		if out.Len()+len(line) > limit {
			fmt.Fprintf(out, "\n%s left out for size.\n", explain.Count(unlisted, "more Workspace"))
			return
		}
		out.WriteString(line)
		unlisted -= len(g)
	}
}

func (g group) names(name func(Row) string, limit int) string {
	var names []string
	for _, row := range g[:min(len(g), limit)] {
		names = append(names, name(row))
	}
	if len(g) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(g)-limit)
	}
	return strings.Join(names, ", ")
}

func details(g group, lines []string, room int, open bool) string {
	head := "\n<details><summary>"
	if open {
		head = "\n<details open><summary>"
	}
	head += g.names(func(row Row) string { return "<code>" + html.EscapeString(row.Workspace) + "</code>" }, 1) +
		"</summary>\n\n"
	const foot = "\n</details>\n"
	return head + fenced(lines, room-len(head)-len(foot)) + foot
}

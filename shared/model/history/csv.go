package history

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// formulaStart also looks after each character at which a spreadsheet of another locale may split a cell.
var formulaStart = regexp.MustCompile(`(^|[;,\t\r\n])([\s"]*[=+\-@＝＋－＠])`)

// WriteCSV writes Entries so that no spreadsheet takes a cell for a formula.
func WriteCSV(w io.Writer, entries []Entry) error {
	rows := [][]string{{
		"time", "namespace", "workspace", "id", "action", "by", "approved", "result", "commit", "subject", "author",
		"planDigest", "summary", "changes", "moreChanges", "message", "pullRequest", "operation", "requestedBy",
		"findings", "cost",
	}}
	for _, e := range entries {
		summary, cost := "", ""
		if e.Summary != nil {
			summary = e.Summary.String()
		}
		var findings []string
		for _, finding := range e.Findings {
			findings = append(findings, finding.String())
		}
		if e.Cost != nil {
			cost = e.Cost.String()
		}
		row := []string{
			e.Time.UTC().Format(time.RFC3339), e.Namespace, e.Workspace, e.ID, string(e.Action), e.By,
			strconv.FormatBool(e.Approved), string(e.Result), e.Commit, e.Subject, e.Author, e.PlanDigest, summary,
			strings.Join(e.Changes, "\n"), strconv.Itoa(int(e.MoreChanges)), e.Message, e.PullRequest, e.Operation,
			e.RequestedBy, strings.Join(findings, "\n"), cost,
		}
		for i := range row {
			row[i] = formulaStart.ReplaceAllString(strings.Map(withoutControls, row[i]), "$1'$2")
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// withoutControls also keeps the file safe to print in a terminal.
func withoutControls(char rune) rune {
	if char != '\n' && unicode.In(char, unicode.Cc, unicode.Cf) {
		return ' '
	}
	return char
}

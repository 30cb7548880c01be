package history

import (
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/magos-serverless/magos/shared/platform/spreadsheet"
)

// Entries are a search's result, as it is exported.
type Entries []Entry

// WriteCSV writes them so that no spreadsheet takes a cell for a formula.
func (entries Entries) WriteCSV(w io.Writer) error {
	rows := [][]string{{
		"time", "namespace", "workspace", "id", "action", "by", "approved", "result", "commit", "subject", "author",
		"planDigest", "summary", "changes", "moreChanges", "message", "pullRequest", "operation", "requestedBy",
		"findings", "cost", "matched",
	}}
	for _, e := range entries {
		summary, cost := "", ""
		if e.Summary != nil {
			summary = e.Summary.String()
			if isApply(e.Record) && !e.Result.Succeeded() {
				summary = "the plan had " + summary
			}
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
			e.RequestedBy, strings.Join(findings, "\n"), cost, strings.Join(e.Matched, "\n"),
		}
		rows = append(rows, row)
	}
	return spreadsheet.Write(w, rows)
}

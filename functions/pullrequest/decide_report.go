package pullrequest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// patientFailures is how often git may fail before the check says so.
const patientFailures = 3

// situation is what a pass knows beyond the objects.
type situation struct {
	ended, outdated bool
	consoleURL      string
}

// report is all that the forge should be told.
type report struct {
	comment.Report
	hold
	// Settled is true when nothing is at work.
	Settled bool
	// state is empty when the commit needs no status any more.
	state api.CheckState
	link  string
}

func (r report) mark(status *api.PullRequestStatus) {
	if outage := status.Outage; outage != nil {
		r.hold = hold{api.PhaseFailed, api.ReasonFetchFailed, outage.Message}
	}
	r.hold.mark(&status.Summary)
}

const closedMessage = "Closed without a merge. Nothing was applied."

var surveyFaults = map[string]hold{
	api.ReasonMergeConflict: {api.PhaseFailed, api.ReasonMergeConflict,
		"It conflicts with its base. Merge the base into it, or rebase it."},
	api.ReasonAwaitingCommand: {api.PhaseFailed, api.ReasonAwaitingCommand,
		"It comes from a fork. To preview this commit, someone with write access comments: magos plan"},
	api.ReasonFetchFailed: {api.PhaseFailed, api.ReasonFetchFailed, "Its commits cannot be read."},
	api.ReasonInvalidFiles: {api.PhaseFailed, api.ReasonInvalidFiles,
		"Some of its files have errors, or it affects too many Workspaces."},
}

func reportOn(pr *api.PullRequest, previews []*api.Preview, s situation) report {
	status := &pr.Status
	r := report{Settled: true, Report: comment.Report{
		Namespace: pr.Namespace, Head: status.Head, Base: status.Base, Merged: status.Merge != nil,
	}}
	if s.consoleURL != "" {
		r.link = strings.TrimRight(s.consoleURL, "/") + "/pulls/" + pr.Namespace + "/" + pr.Name
	}
	var unfinished, failed, changing int
	for _, preview := range previews {
		r.Rows = append(r.Rows, rowOf(preview, r.link, s))
		switch found := preview.Status.Found; {
		case preview.Status.Unfinished() || isAtWork(preview.Status.Merged):
			unfinished++
		case preview.Status.Phase == api.PhaseFailed || preview.Status.Phase == api.PhaseValidationFailed:
			failed++
		case found != nil && found.Summary.HasChanges:
			changing++
		}
	}
	all := explain.Count(len(previews), "Workspace")
	switch survey := status.Survey; {
	case status.Merge != nil:
		r.hold, r.Settled = hold{api.PhaseReady, api.ReasonMerged, "Merged."}, unfinished == 0 || s.ended
	case s.ended && status.Closed:
		r.hold = hold{api.PhaseReady, api.ReasonClosed, closedMessage}
	case s.ended:
		r.hold = hold{api.PhaseReady, api.ReasonClosed, "No Workspace with previews follows its base any more."}
	case s.outdated && status.Outage != nil && status.Outage.Failures >= patientFailures:
		r.hold, r.state, r.Rows = surveyFaults[api.ReasonFetchFailed], api.CheckFailure, nil
		r.Problems, r.Settled = []string{status.Outage.Message}, false
	case s.outdated || unfinished > 0:
		r.hold = hold{api.PhasePlanning, api.ReasonPreviewing, "Planning."}
		if r.state, r.Settled = api.CheckPending, false; s.outdated {
			r.Rows = nil // They may be those of another commit.
		}
	case survey.Reason != "":
		r.hold, r.state, r.Problems = surveyFaults[survey.Reason], api.CheckFailure, survey.Problems
	case failed > 0:
		r.hold = hold{
			api.PhaseFailed, api.ReasonPreviewFailed, fmt.Sprintf("Failed or blocked: %d of %s.", failed, all),
		}
		r.state = api.CheckFailure
	case len(previews) == 0:
		r.hold, r.state = hold{api.PhaseReady, api.ReasonNothingAffected, "No Workspace is affected."}, api.CheckSuccess
	default:
		r.hold = hold{api.PhasePlanned, api.ReasonPreviewed, fmt.Sprintf("Changes in %d of %s.", changing, all)}
		r.state = api.CheckSuccess
	}
	if r.Headline = r.message; !s.ended {
		r.Link = r.link
	}
	if status.CommandFault != "" && r.state != "" {
		r.Problems = append(slices.Clone(r.Problems), "magos plan was not followed: "+status.CommandFault)
	}
	if r.Settled && r.state != "" {
		r.Key = shownKey(status.Head, previews)
	}
	return r
}

var causeNotes = map[api.PreviewCause]string{
	api.CauseCreated: "new", api.CauseRemoved: "removed", api.CauseDestroyed: "removed",
	api.CauseUpstream: "downstream",
}

func rowOf(preview *api.Preview, link string, s situation) comment.Row {
	status, name := &preview.Status, preview.Spec.Workspace
	row := comment.Row{
		Workspace: name, Note: causeNotes[preview.Spec.Cause], Result: explain.PreviewResult(status),
		Failed: status.Phase == api.PhaseFailed || status.Phase == api.PhaseValidationFailed,
	}
	if link != "" && !s.ended {
		row.Link = link + "/" + name
	}
	if found := status.Found; found != nil {
		row.Summary, row.Plan = found.Summary, found.ReadablePlan
		for _, violation := range found.Violations {
			row.Remarks = append(row.Remarks,
				fmt.Sprintf("%s policy %s: %s", violation.Action, violation.Policy, violation.Message))
		}
		row.Remarks = append(row.Remarks, found.Warnings...)
		if len(status.Upstream) > 0 {
			row.Remarks = append(row.Remarks, "Planned with the new "+strings.Join(status.Upstream, ", ")+".")
		}
	}
	if !status.Unfinished() && (status.Found == nil || status.Reason == api.ReasonChangeNotAllowed) {
		row.Remarks = append(row.Remarks, status.Message)
	}
	merged := status.Merged
	if merged == nil {
		return row
	}
	row.Outcome, row.Approver = explain.MergedResult(merged, s.ended), merged.Approver
	row.Failed = merged.Result == api.ResultFailed || merged.Result == api.ResultDenied
	if row.Remarks = slices.Concat(merged.NotReleased, row.Remarks); row.Failed {
		row.Remarks = append([]string{merged.Message}, row.Remarks...)
	}
	if merged.Frozen != "" {
		row.Remarks = append([]string{merged.Frozen}, row.Remarks...)
	}
	if merged.RunID != "" && s.consoleURL != "" {
		row.Link = strings.TrimRight(s.consoleURL, "/") + "/workspaces/" + preview.Namespace + "/" + name + "/runs/" +
			merged.RunID
	}
	return row
}

// checksDue are the statuses to send. A commit that was left pending is cancelled.
func (r report) checksDue(status *api.PullRequestStatus) (due, kept []api.Check) {
	var wanted []api.Check
	for _, commit := range slices.Compact([]string{status.Head, status.QueueCommit}) {
		if commit != "" && r.state != "" {
			wanted = append(wanted, api.Check{Commit: commit, State: r.state, Description: r.message})
		}
	}
	for _, told := range status.Told.Checks {
		isWanted := slices.ContainsFunc(wanted, func(check api.Check) bool { return check.Commit == told.Commit })
		if !isWanted && (told.State == "" || told.State == api.CheckPending) {
			due = append(due, api.Check{
				Commit: told.Commit, State: api.CheckCancelled, Description: "The previews were given up.",
			})
		}
	}
	for _, check := range wanted {
		if slices.Contains(status.Told.Checks, check) {
			kept = append(kept, check)
		} else {
			due = append(due, check)
		}
	}
	return due, kept
}

// hash is empty when there is nothing to say, and no comment that says otherwise.
func (r report) hash(told *api.Told) string {
	if told.Comment == 0 && len(r.Rows)+len(r.Problems) == 0 && r.state != api.CheckFailure {
		return ""
	}
	text, _ := json.Marshal(r.Report) // It holds only texts and numbers.
	return shorthash.Of(string(text))
}

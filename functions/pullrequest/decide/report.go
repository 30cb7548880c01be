package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// patientFailures is how often git may fail before the check says so.
const patientFailures = 3

// ClosedMessage is the headline of a pull request that was given up.
const ClosedMessage = "Closed without a merge. Nothing was applied."

// ClosedAfterApplyMessage is that of one that Workspaces followed.
const ClosedAfterApplyMessage = "Closed without a merge. What it applied stays until a plan back to the base is " +
	"approved."

// UnfollowedMessage is that of an open one that was let go.
const UnfollowedMessage = "No Workspace with previews follows its base any more."

// Situation is what an attempt knows beyond the objects.
type Situation struct {
	// Outdated is true when some work waits for the forge or for git.
	Ended, Outdated bool
	ConsoleURL      string
	// Others are the pull requests whose head is one of the PreviewedCommits.
	Others []api.PullRequest
	// TakesCommands is true where a Project has applyBeforeMerge. FollowedElsewhere is then by Workspace.
	TakesCommands     bool
	FollowedElsewhere map[string]string
}

// Report is all that the forge should be told.
type Report struct {
	comment.Report
	headline
	// Settled is true when nothing is at work.
	Settled bool
	// CheckLink is where the commit status leads.
	CheckLink string
	// state is the verdict of its own previews. It is empty when they have no say any more.
	state api.CheckState
	// checks are all the commit statuses as they should be.
	checks []api.Check
	// substance is Key without the variables that no module declares.
	substance string
	// isAbandoned is true of an open pull request whose base nothing follows, and isFailing of one that has failed to
	// apply.
	isAbandoned, isFailing bool
	// isApplying is true while a "magos apply" is at work, and plans are what Shown keeps for one.
	isApplying bool
	plans      []string
}

// Mark shows an outage before all else.
func (r Report) Mark(status *api.PullRequestStatus) {
	if outage := status.Outage; outage != nil {
		r.headline = headline{api.PhaseFailed, api.ReasonFetchFailed, outage.Message}
	}
	r.mark(&status.Summary)
	status.Verdict = cmp.Or(r.state, api.CheckCancelled)
}

// IsAtRest reports a pull request to which only news from outside can bring more work.
func (r Report) IsAtRest(status *api.PullRequestStatus) bool {
	isBusy := r.isApplying || len(status.Conversation.Commands) > 0
	return r.Settled && !isBusy && r.IsTold(status) && status.Outage == nil && status.Absorbed == nil
}

var surveyFaults = map[string]headline{
	api.ReasonMergeConflict: {api.PhaseFailed, api.ReasonMergeConflict,
		"It conflicts with its base. Merge the base into it, or rebase it."},
	api.ReasonAwaitingCommand: {api.PhaseFailed, api.ReasonAwaitingCommand,
		"It comes from a fork. To preview this commit, someone with write access comments: magos plan"},
	api.ReasonFetchFailed: {api.PhaseFailed, api.ReasonFetchFailed, "Its commits cannot be read."},
	api.ReasonInvalidFiles: {api.PhaseFailed, api.ReasonInvalidFiles,
		"Some of its files have errors, or it affects too many Workspaces."},
}

// ReportOn takes the Previews in the order of their Workspaces' names.
func ReportOn(pr *api.PullRequest, previews []*api.Preview, s Situation) Report {
	status := &pr.Status
	r := Report{Settled: true, Report: comment.Report{
		Namespace: pr.Namespace, Head: status.Head, Base: status.Base, Merged: status.Merge != nil,
	}}
	if s.ConsoleURL != "" {
		r.CheckLink = strings.TrimRight(s.ConsoleURL, "/") + "/pulls/" + pr.Namespace + "/" + pr.Name
	}
	var unfinished, failed, changing, unpreviewed int
	for _, preview := range previews {
		r.Rows = append(r.Rows, rowOf(preview, r.CheckLink, s))
		switch found := preview.Status.Found; {
		case preview.Status.Unfinished() || isAtWork(preview.Status.Merged):
			unfinished++
		case hasFailed(&preview.Status):
			failed++
		case found != nil && found.Summary.HasChanges, preview.Spec.Cause == api.CauseLeft:
			changing++
		case preview.Status.Reason == api.ReasonNotPreviewed && preview.Spec.Cause != api.CauseRemoved:
			unpreviewed++
		}
	}
	all := explain.Count(len(previews), "Workspace")
	switch survey := status.Survey; {
	case status.Merge != nil:
		applies := appliesOf(previews, s.Ended)
		r.headline, r.Settled = applies.headline(), unfinished == 0 || s.Ended
		r.checks, r.isFailing = applies.checkOn(status.Merge.Commit, s.Ended), applies.failing > 0
	case s.Ended && status.Closed && (len(status.Followers) > 0 || status.Conversation.HasApplied):
		r.headline = headline{api.PhaseReady, api.ReasonClosed, ClosedAfterApplyMessage}
	case s.Ended && status.Closed:
		r.headline = headline{api.PhaseReady, api.ReasonClosed, ClosedMessage}
	case s.Ended:
		r.headline = headline{api.PhaseReady, api.ReasonClosed, UnfollowedMessage}
		r.isAbandoned = true
	case s.Outdated && status.Outage.GetFailures() >= patientFailures:
		r.headline, r.state, r.Rows = surveyFaults[api.ReasonFetchFailed], api.CheckFailure, nil
		r.Problems, r.Settled = []string{status.Outage.Message}, false
	case s.Outdated || unfinished > 0:
		r.headline = headline{api.PhasePlanning, api.ReasonPreviewing, "Planning."}
		if r.state, r.Settled = api.CheckPending, false; s.Outdated {
			r.Rows = nil // They may be those of another commit.
		}
	case survey.Reason != "":
		r.headline, r.state, r.Problems = surveyFaults[survey.Reason], api.CheckFailure, survey.Problems
	case failed > 0:
		r.headline = headline{
			api.PhaseFailed, api.ReasonPreviewFailed, fmt.Sprintf("Failed or blocked: %d of %s.", failed, all),
		}
		r.state = api.CheckFailure
	case len(previews) == 0:
		r.headline = headline{api.PhaseReady, api.ReasonNothingAffected, "No Workspace is affected."}
		r.state = api.CheckSuccess
	default:
		r.headline = headline{api.PhasePlanned, api.ReasonPreviewed, fmt.Sprintf("Changes in %d of %s.", changing, all)}
		if r.state = api.CheckSuccess; unpreviewed > 0 {
			r.message = fmt.Sprintf("Changes in %d of %s, and %d not previewed.", changing, all, unpreviewed)
		}
	}
	r.checks = append(r.checks, r.previewChecks(status, s.Others)...)
	if s.TakesCommands && !s.Ended {
		r.addEarlyApply(status, previews)
	}
	if refusal := status.Told.Refusal; refusal != "" && r.Merged {
		r.Problems = append(slices.Clone(r.Problems), "The merge commit has no status: "+refusal)
	}
	if r.Headline = r.message; !s.Ended {
		r.Link = r.CheckLink
	}
	if status.CommandFault != "" && r.state != "" {
		r.Problems = append(slices.Clone(r.Problems), "magos plan was not followed: "+status.CommandFault)
	}
	if r.Settled && r.state != "" {
		r.Key, r.substance = ShownKey(status.Head, previews), substanceOf(status.Head, previews)
	}
	return r
}

// addEarlyApply is for a pull request that may be applied before its merge.
func (r *Report) addEarlyApply(status *api.PullRequestStatus, previews []*api.Preview) {
	r.TakesCommands, r.Followers, r.isApplying = true, status.Followers, isApplying(status.Apply)
	r.Applies, r.checks = explain.EarlyApply(status.Apply), append(r.checks, earlyCheck(status, previews)...)
	for _, preview := range previews {
		if found := preview.Status.Found; found != nil && found.Summary.HasChanges {
			r.plans = append(r.plans, planKey(preview))
		}
	}
}

var causeNotes = map[api.PreviewCause]string{
	api.CauseCreated: "new", api.CauseRemoved: "removed", api.CauseDestroyed: "removed",
	api.CauseLeft: "removed", api.CauseUpstream: "downstream",
}

func rowOf(preview *api.Preview, link string, s Situation) comment.Row {
	status, name := &preview.Status, preview.Spec.Workspace
	row := comment.Row{
		Workspace: name, Note: causeNotes[preview.Spec.Cause], Result: explain.PreviewResult(status),
		Failed:    hasFailed(status),
		Unplanned: status.Reason == api.ReasonNotPreviewed || status.Reason == api.ReasonLeftStanding,
	}
	if link != "" && !s.Ended {
		row.Link = link + "/" + name
	}
	if found := status.Found; found != nil {
		row.Summary, row.Plan, row.Cost = found.Summary, found.ReadablePlan, found.Cost
		row.Remarks = append(explain.Findings(found.Violations), found.Warnings...)
		if len(status.Upstream) > 0 {
			row.Remarks = append(row.Remarks, "Planned with the new "+strings.Join(status.Upstream, ", ")+".")
		}
	}
	if !status.Unfinished() && (status.Found == nil || status.Reason == api.ReasonChangeNotAllowed) {
		row.Remarks = append(row.Remarks, status.Message)
	}
	merged := status.Merged
	if merged == nil {
		if sentence := s.FollowedElsewhere[name]; sentence != "" {
			row.Remarks = append([]string{sentence}, row.Remarks...)
		}
		return row
	}
	row.Outcome, row.Failures = explain.MergedResult(merged, s.Ended), explain.MergedFailures(merged)
	if row.Failed = merged.IsFailing(); !row.Failed {
		row.Approver = merged.Approver
	}
	var hold []string
	if text := cmp.Or(merged.Frozen, merged.Held); text != "" {
		hold, row.Unplanned = []string{text}, row.Unplanned || merged.RunID == ""
	}
	row.Remarks = slices.Concat(row.Failures, hold, merged.NotReleased, row.Remarks)
	if merged.RunID != "" && s.ConsoleURL != "" {
		row.Link = strings.TrimRight(s.ConsoleURL, "/") + "/workspaces/" + preview.Namespace + "/" + name + "/runs/" +
			merged.RunID
	}
	return row
}

func hasFailed(status *api.PreviewStatus) bool {
	return status.Phase == api.PhaseFailed || status.Phase == api.PhaseValidationFailed
}

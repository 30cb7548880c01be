package decide

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
)

// CheckName is what a forge calls a commit status.
func CheckName(namespace string, subject api.CheckSubject) string {
	return path.Join("magos", namespace, string(subject))
}

// PreviewedCommits are those whose status of the previews a pull request has a say in, or has written.
func PreviewedCommits(status *api.PullRequestStatus) []string {
	commits := []string{status.Head, status.QueueCommit}
	for _, told := range status.Told.Checks {
		if told.Subject == api.OfPreviews && !slices.Contains(commits, told.Commit) {
			commits = append(commits, told.Commit)
		}
	}
	return slices.DeleteFunc(slices.Compact(commits), func(commit string) bool { return commit == "" })
}

// verdicts come best first.
var verdicts = []api.CheckState{api.CheckSuccess, api.CheckPending, api.CheckFailure}

func isWorse(state, other api.CheckState) bool {
	return slices.Index(verdicts, state) > slices.Index(verdicts, other)
}

// verdictOf is pending for an open pull request that has yet to give one.
func verdictOf(status *api.PullRequestStatus) api.CheckState {
	switch {
	case status.Closed:
		return api.CheckCancelled
	case status.Verdict == "":
		return api.CheckPending
	default:
		return status.Verdict
	}
}

var othersVerdicts = map[api.CheckState]string{
	api.CheckSuccess: "have ended well", api.CheckPending: "are being made", api.CheckFailure: "have failed",
}

// previewChecks gives each commit the worst verdict of all that have it, since a forge keeps a status with the commit
// and not with the pull request. Each of them writes that, and looks again afterwards, so the last write is right.
func (r Report) previewChecks(status *api.PullRequestStatus, others []api.PullRequest) (checks []api.Check) {
	for _, commit := range PreviewedCommits(status) {
		check := api.Check{Commit: commit}
		if commit == status.Head || commit == status.QueueCommit {
			check.State, check.Description, check.Pipeline = r.state, r.message, status.Pipeline
		}
		hasSay := check.State != ""
		for _, other := range others {
			verdict := verdictOf(&other.Status)
			if !hasSay && verdict == api.CheckPending {
				// This one may be gone by the time that a pending status must be ended, and the other writes only
				// what it believes to have changed.
				verdict = believedState(&other.Status.Told, commit)
			}
			if other.Status.Head == commit && isWorse(verdict, check.State) {
				check.State, check.Description = verdict, fmt.Sprintf(
					"Pull request %d has this commit too, and its previews %s.", other.Spec.Number,
					othersVerdicts[verdict])
			}
		}
		if check.State != "" {
			checks = append(checks, check)
		}
	}
	return checks
}

func isUnfinished(told api.Check) bool { return told.State == "" || told.State == api.CheckPending }

// believedState is the commit's status as a pull request last wrote it, or empty when it never has.
func believedState(told *api.Told, commit string) api.CheckState {
	if at := slices.IndexFunc(told.Checks, isInPlaceOf(api.Check{Commit: commit})); at >= 0 {
		return cmp.Or(told.Checks[at].State, api.CheckPending)
	}
	return ""
}

// HandOver is for a pull request that is about to be forgotten, and with it what it wrote. Each of the others that
// believes its head to have another status is returned in doubt of that, so that it writes its own again. isEarly is
// true while one of them has the turn to write, whose end would remove the doubt.
func HandOver(told *api.Told, others []api.PullRequest) (doubting []*api.PullRequest, isEarly bool) {
	for _, other := range others {
		isOfHead, theirs := isInPlaceOf(api.Check{Commit: other.Status.Head}), &other.Status.Told
		own, at := slices.IndexFunc(told.Checks, isOfHead), slices.IndexFunc(theirs.Checks, isOfHead)
		if own < 0 || at < 0 || verdictOf(&other.Status) == api.CheckCancelled {
			continue
		}
		switch believed := theirs.Checks[at].State; {
		case believed != "" && believed == told.Checks[own].State:
		case theirs.Writer != nil:
			return nil, true
		case believed != "":
			next := other.DeepCopy()
			next.Status.Told.Checks[at], next.Status.AtRest = api.Check{Commit: other.Status.Head}, false
			doubting = append(doubting, next)
		}
	}
	return doubting, false
}

func isInPlaceOf(check api.Check) func(api.Check) bool {
	return func(other api.Check) bool { return other.Commit == check.Commit && other.Subject == check.Subject }
}

// checksDue are the statuses to send, after the withdrawals.
func (r Report) checksDue(status *api.PullRequestStatus) (due, kept []api.Check) {
	for _, told := range status.Told.Checks {
		if why := r.withdrawal(status, told); why != "" && !slices.ContainsFunc(r.checks, isInPlaceOf(told)) {
			due = append(due,
				api.Check{Commit: told.Commit, Subject: told.Subject, State: api.CheckCancelled, Description: why})
		}
	}
	for _, check := range r.checks {
		if slices.Contains(status.Told.Checks, check) {
			kept = append(kept, check)
		} else {
			due = append(due, check)
		}
	}
	return due, kept
}

// withdrawal says why a status must not stay as it is once nothing keeps it up to date. No forge can delete one.
func (r Report) withdrawal(status *api.PullRequestStatus, told api.Check) string {
	switch {
	case told.State == api.CheckCancelled:
		return ""
	case r.isAbandoned && told.Commit == status.Head:
		return "No Workspace with previews follows its base, so nothing is previewed."
	case !isUnfinished(told):
		return ""
	case told.Subject == api.OfApplies:
		return "Not every Workspace was seen to apply it."
	default:
		return "The previews were given up."
	}
}

// NoteCheck takes the forge's answer to a status, and returns it if it is a fault.
func NoteCheck(told *api.Told, check api.Check, answer error) error {
	refusal, refused := errors.AsType[*forgeapi.StatusError](answer)
	// A commit that has been pushed away may no longer take a status.
	isGone := refused && check.State == api.CheckCancelled && refusal.Pause == 0 && refusal.Status/100 == 4
	// The base may be protected from the account, and the comment must go on all the same.
	isBarred := check.Subject == api.OfApplies && forgeapi.IsBarred(answer)
	switch {
	case isGone:
	case isBarred:
		told.Refusal = bounded(answer.Error())
	case answer != nil:
		return answer
	case check.Subject == api.OfApplies:
		told.Refusal = ""
	}
	told.Checks = slices.DeleteFunc(told.Checks, isInPlaceOf(check))
	// A withdrawal may have overwritten what another pull request has just written, so it too gets a second look.
	if check.State != api.CheckCancelled || (check.Subject == api.OfPreviews && !isGone) {
		told.Checks = append(told.Checks, check)
	}
	return nil
}

package decide

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// writerTurn is how long one replica may write to the forge. It begins no call that could end after that.
	writerTurn = 3 * time.Minute
	// Work in progress is shown after one minute, then two, four and so on, up to this.
	longestQuiet = 16 * time.Minute
)

// Telling is what one replica writes to the forge in its turn.
type Telling struct {
	Comment bool
	Checks  []api.Check
	// News is the number of a comment of its own to write, or zero.
	News    int32
	Replies []api.Reply
	// ShowsPreviews is true when the comment is the first to show them all, so that reviews count from then on.
	ShowsPreviews bool

	report Report
	hash   string
	kept   []api.Check
}

func (r Report) telling(status *api.PullRequestStatus) Telling {
	t := Telling{report: r, hash: r.hash(&status.Told), News: r.newsDue(&status.Told)}
	t.Replies = dueReplies(status)
	t.Checks, t.kept = r.checksDue(status)
	t.ShowsPreviews = r.Key != "" && t.hash != "" && status.Shown.GetPreviews() != r.Key
	t.Comment = t.hash != status.Told.Report || t.ShowsPreviews
	return t
}

// IsTold reports a forge that is known to show the Report.
func (r Report) IsTold(status *api.PullRequestStatus) bool {
	t := r.telling(status)
	return !t.Comment && len(t.Checks)+len(t.Replies) == 0 && t.News == 0 && status.Told.Writer == nil
}

// Due is nil when nothing is to be written now.
func (r Report) Due(status *api.PullRequestStatus, contact Contact, now time.Time) *Telling {
	t, told := r.telling(status), &status.Told
	isTooSoon := (!r.Settled || r.isApplying) && told.QuietUntil != nil && now.Before(told.QuietUntil.Time)
	isWanted := len(t.Checks)+len(t.Replies) > 0 || t.News != 0 || (t.Comment && !isTooSoon)
	if !isWanted || contact == Away || told.Writer != nil {
		return nil
	}
	return &t
}

// Begin takes the turn. All that is about to be sent counts as unknown until its answer has been stored.
func (t *Telling) Begin(pr *api.PullRequest, now time.Time) {
	told := &pr.Status.Told
	if t.Comment {
		told.Report = ""
	}
	told.Checks = t.kept
	for _, check := range t.Checks {
		told.Checks = append(told.Checks, api.Check{Commit: check.Commit, Subject: check.Subject})
	}
	told.Writer = &api.Writer{Version: pr.ResourceVersion, Until: stored(now.Add(writerTurn))}
	pr.Status.AtRest = false
}

// HasTimeForCall is false when a call could end after the turn.
func HasTimeForCall(told *api.Told, now time.Time) bool {
	return now.Add(2 * forgeapi.CallTimeout).Before(told.Writer.Until.Time)
}

// NoteComment takes the comment as the forge stored it and, if ShowsPreviews, the reviews that were there by then.
func (t *Telling) NoteComment(
	status *api.PullRequestStatus, written forgeapi.Comment, reviews []forgeapi.Review, now time.Time,
) {
	switch {
	case t.report.Key == "" || status.Shown.GetPreviews() == t.report.Key:
	case status.Shown != nil && (status.Shown.Substance == t.report.substance || t.report.showsNoNewPlan(status.Shown)):
		status.Shown.Previews, status.Shown.Substance = t.report.Key, t.report.substance
	default:
		status.Shown = &api.Shown{
			Previews: t.report.Key, Substance: t.report.substance, Time: metav1.NewMicroTime(written.Updated),
		}
		for _, review := range Standing(reviews) {
			if review.Time.Equal(written.Updated) { // An older one must not void the same person's next.
				status.Shown.Earlier = append(status.Shown.Earlier, review.Author.Name)
			}
		}
	}
	if shown := status.Shown; t.report.Key != "" && len(t.report.plans) > 0 {
		shown.Plans = slices.Compact(slices.Sorted(slices.Values(slices.Concat(shown.Plans, t.report.plans))))
	}
	told := &status.Told
	told.Report = t.hash
	if t.report.Settled && !t.report.isApplying {
		endQuiet(told)
		return
	}
	quiet := min(time.Minute<<min(told.Interim, 10), longestQuiet)
	told.QuietUntil, told.Interim = new(stored(now.Add(quiet))), told.Interim+1
}

// showsNoNewPlan reports previews that have only lost changes, as they do when some Workspaces have applied.
func (r Report) showsNoNewPlan(shown *api.Shown) bool {
	return r.TakesCommands &&
		!slices.ContainsFunc(r.plans, func(plan string) bool { return !slices.Contains(shown.Plans, plan) })
}

func endQuiet(told *api.Told) { told.QuietUntil, told.Interim = nil, 0 }

// Turn is a replica's turn at its end.
type Turn struct {
	// Began is the status that took the turn, and Ended that status with what the forge answered.
	Began, Ended *api.PullRequestStatus
	// Failed is true when this replica has met a fault, which then replaces another's outage.
	Failed bool
}

// End puts what the forge has been told into the latest status. It is false if another replica has taken over.
func (t Turn) End(latest *api.PullRequestStatus) bool {
	if writer := latest.Told.Writer; writer == nil || writer.Version != t.Began.Told.Writer.Version {
		return false
	}
	latest.Told = t.Ended.Told
	latest.Told.Writer = nil
	if latest.Conversation.Replies = dueReplies(latest); len(latest.Conversation.Replies) == 0 {
		latest.Conversation.Replies = nil
	}
	if t.Failed || equality.Semantic.DeepEqual(latest.Outage, t.Began.Outage) {
		latest.Outage = t.Ended.Outage
	}
	if IsNewHead(t.Ended, latest.ForgeView) {
		endQuiet(&latest.Told)
	} else {
		latest.Shown = t.Ended.Shown
	}
	return true
}

// hash is empty when there is nothing to say, and no comment that says otherwise.
func (r Report) hash(told *api.Told) string {
	if told.Comment == 0 && len(r.Rows)+len(r.Problems) == 0 && r.state != api.CheckFailure {
		return ""
	}
	text, _ := json.Marshal(r.Report) // It holds only texts and numbers.
	return shorthash.Of(string(text))
}

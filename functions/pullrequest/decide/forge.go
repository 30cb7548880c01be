package decide

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forge"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// absorbedPatience is how long a forge may take to call a pull request merged, after its base has moved.
const absorbedPatience = 2 * time.Minute

// IsPaused reports an outage whose next try is not due.
func IsPaused(status *api.PullRequestStatus, now time.Time) bool {
	return status.Outage != nil && now.Before(status.Outage.RetryTime.Time)
}

// IsInDoubt reports a status that only the forge can settle.
func IsInDoubt(status *api.PullRequestStatus, now time.Time) bool {
	writerDied := status.Told.Writer != nil && !isBeingWritten(&status.Told, now)
	return status.Head == "" || status.Outage != nil || status.Absorbed != nil || writerDied
}

func isBeingWritten(told *api.Told, now time.Time) bool {
	return told.Writer != nil && !now.After(told.Writer.Until.Time)
}

func commentAt(comments []forgeapi.Comment, id int64) int {
	return slices.IndexFunc(comments, func(c forgeapi.Comment) bool { return c.ID == id })
}

// LacksOwnComment is true when the comments must be searched for one that an earlier attempt left.
func LacksOwnComment(told *api.Told, comments []forgeapi.Comment, now time.Time) bool {
	return !isBeingWritten(told, now) && commentAt(comments, told.Comment) < 0
}

// IsNewHead is also true of a pull request that has been given another base.
func IsNewHead(status *api.PullRequestStatus, view api.ForgeView) bool {
	return view.Head != status.Head || view.Base != status.Base
}

// UnreadCommands has each person's latest "magos plan" that has not been read, the newest first.
func UnreadCommands(status *api.PullRequestStatus, comments []forgeapi.Comment) (commands []forgeapi.Comment) {
	seen := map[int64]bool{}
	for _, c := range slices.Backward(comments) {
		if c.ID > status.LastComment && forge.IsPlanCommand(c.Body) && !seen[c.Author.ID] {
			commands, seen[c.Author.ID] = append(commands, c), true
		}
	}
	return commands
}

// ForgeFacts are what the forge says of a pull request.
type ForgeFacts struct {
	Comments []forgeapi.Comment
	// OwnComment is the result of the search that LacksOwnComment asks for.
	OwnComment int64
	// News is the highest number among the comments of its own that the status does not know of.
	News int32
	// Found is nil once the merge is known, after which only the comment can change.
	Found *forgeapi.PullRequest
	// Command is the newest of the UnreadCommands whose author may write.
	Command int64
	// Heard takes the place of Command where commands are answered. Previewed then names the Previews' Workspaces.
	Heard     []Heard
	Previewed []string
	// ReadReviews is true when Reviews has those that stand, of people who may write.
	ReadReviews bool
	Reviews     []forgeapi.Review
	// RightsFault is the forge's refusal to say who may write.
	RightsFault error
}

// FollowForge brings a status up to date with the forge.
func FollowForge(status *api.PullRequestStatus, f ForgeFacts, now time.Time) {
	followOwnComment(status, f, now)
	if f.Found != nil {
		followPullRequest(status, f)
	}
	if status.Closed {
		status.Absorbed = nil
	}
}

// followOwnComment has a comment that someone has edited or deleted written again. The reviews that may have relied
// on it then count for nothing.
func followOwnComment(status *api.PullRequestStatus, f ForgeFacts, now time.Time) {
	told := &status.Told
	if isBeingWritten(told, now) {
		return
	}
	told.Writer, told.News = nil, max(told.News, f.News)
	at := commentAt(f.Comments, told.Comment)
	isIntact := at >= 0 && shorthash.Of(f.Comments[at].Body) == told.Body
	if told.Report != "" && !isIntact {
		told.Report, told.QuietUntil, status.Shown = "", nil, nil
	}
	if at < 0 {
		told.Comment = f.OwnComment
	}
}

func followPullRequest(status *api.PullRequestStatus, f ForgeFacts) {
	isNewHead := IsNewHead(status, f.Found.ForgeView)
	if isNewHead {
		status.Conversation.Replans = nil
		status.Command, status.CommandFault, status.Shown, status.Absorbed = 0, "", nil, nil
		status.BaseCommit, status.Verdict = "", ""
		endQuiet(&status.Told)
	}
	status.ForgeView, status.Pipeline = f.Found.ForgeView, f.Found.Pipeline
	if !f.Found.MergedAt.IsZero() {
		status.Merge = mergeOf(status, f)
		endQuiet(&status.Told)
		return
	}
	if len(f.Heard) > 0 {
		answerAll(status, f, isNewHead)
	} else if f.RightsFault != nil {
		status.CommandFault = bounded(f.RightsFault.Error())
	} else if f.Command != 0 {
		status.Command, status.CommandFault = f.Command, ""
	}
	for _, c := range f.Comments {
		status.LastComment = max(status.LastComment, c.ID)
	}
}

// mergeOf settles, once, whose approval stood at the merge.
func mergeOf(status *api.PullRequestStatus, f ForgeFacts) *api.Merge {
	merge := &api.Merge{Commit: f.Found.MergeCommit, Time: metav1.NewTime(f.Found.MergedAt)}
	if f.RightsFault != nil {
		merge.Unreviewed = bounded("The reviewers' rights cannot be checked: " + f.RightsFault.Error() + ".")
	} else if f.ReadReviews {
		merge.Reviewers, merge.Unreviewed = judgeReviews(status, f.Reviews, f.Found.MergedAt)
	}
	return merge
}

// GitFacts are what the repository says of an open pull request.
type GitFacts struct {
	Refs       address.Refs
	DefaultRef string
	// ChangesNothing is true when the base holds its changes. It is only looked for if MayBeAbsorbed.
	ChangesNothing bool
}

// Base is the commit of the pull request's base, or empty if there is no such branch.
func (f GitFacts) Base(status *api.PullRequestStatus) string { return f.Refs[BranchPrefix+status.Base] }

// MayBeAbsorbed reports a base that may have moved by a merge which the forge has yet to tell of.
func MayBeAbsorbed(status *api.PullRequestStatus, f GitFacts, now time.Time) bool {
	isOverdue := status.Absorbed != nil && now.Sub(status.Absorbed.Time) > absorbedPatience
	return f.Base(status) != status.BaseCommit && !isOverdue
}

// FollowGit keeps the earlier base of a pull request that looks merged, so its previews outlast the forge's delay.
func FollowGit(pr *api.PullRequest, f GitFacts, now time.Time) {
	status := &pr.Status
	status.BaseIsDefault = f.DefaultRef == BranchPrefix+status.Base
	status.QueueCommit = queueCommit(f.Refs, pr.Spec.Number)
	if f.ChangesNothing {
		status.Absorbed = cmp.Or(status.Absorbed, new(stored(now)))
	} else {
		status.BaseCommit, status.Absorbed = f.Base(status), nil
	}
}

func queueCommit(refs address.Refs, number int64) (commit string) {
	for ref, id := range refs {
		if strings.HasPrefix(ref, BranchPrefix+"gh-") && forge.QueuedNumber(ref) == number {
			commit = max(commit, id)
		}
	}
	return commit
}

// HasNews reports a pull request that is not as the repository's refs and the forge's list have it. Neither
// shows a dismissed review, so one whose apply has not ended may always have news.
func HasNews(pr *api.PullRequest, refs address.Refs, listed []forgeapi.PullRequest) bool {
	status := &pr.Status
	sameCommits := refs[BranchPrefix+status.Base] == status.BaseCommit &&
		queueCommit(refs, pr.Spec.Number) == status.QueueCommit
	sameView := slices.ContainsFunc(listed, func(one forgeapi.PullRequest) bool {
		return one.ForgeView == status.ForgeView && one.Pipeline == status.Pipeline
	})
	return status.Merge == nil && (!sameCommits || !sameView || HasOpenApply(status))
}

// PushConcerns reports a push that may have moved the base, or that is a merge queue's. No refs stand for any.
func PushConcerns(pr *api.PullRequest, refs []string) bool {
	concerns := func(ref string) bool {
		return ref == BranchPrefix+pr.Status.Base || forge.QueuedNumber(ref) == pr.Spec.Number
	}
	return pr.Status.Merge == nil && (len(refs) == 0 || slices.ContainsFunc(refs, concerns))
}

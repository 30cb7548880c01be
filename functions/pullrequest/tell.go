package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	// writerTurn is how long one replica may write to the forge. It begins no call that could end after that.
	writerTurn = 3 * time.Minute
	// Work in progress is shown after one minute, then two, four and so on, up to this.
	longestQuiet = 16 * time.Minute
)

var errTurnOver = errors.New("the forge was too slow to be told all at once")

// tell brings the comment and the statuses up to date, and reports whether they were.
func (p *pass) tell(ctx context.Context, r report) (upToDate, wrote bool, err error) {
	status := &p.pr.Status
	told := &status.Told
	due, kept := r.checksDue(status)
	hash := r.hash(told)
	isShown := r.Key == "" || hash == "" || (status.Shown != nil && status.Shown.Previews == r.Key)
	current := hash == told.Report && isShown
	quiet := !r.Settled && told.QuietUntil != nil && p.now.Before(told.QuietUntil.Time) && len(due) == 0
	if (len(due) == 0 && current) || quiet || p.forgeAway || told.Writer != nil {
		return len(due) == 0 && current && told.Writer == nil, false, nil
	}
	var body string
	if !current {
		if body, err = comment.Write(r.Report, forgeapi.MaxCommentBytes,
			func(ref *api.Artifact) (*planview.Plan, error) {
				return p.readPlan(ctx, ref)
			}); err != nil {
			return false, false, err
		}
		told.Report = ""
	}
	// All that is about to be sent counts as unknown until its answer has been stored.
	told.Checks = kept
	for _, check := range due {
		told.Checks = append(told.Checks, api.Check{Commit: check.Commit})
	}
	turn := api.Writer{
		Version: p.pr.ResourceVersion, Until: metav1.NewTime(p.env.Now().Add(writerTurn).Truncate(time.Second)),
	}
	told.Writer, status.AtRest = turn.DeepCopy(), false
	if err := p.commit(ctx); err != nil {
		return false, false, err
	}

	fault := p.openForge(ctx)
	if fault == nil && !current {
		fault = p.putComment(ctx, r, hash, body)
	}
	// A conversation that is locked takes no comment, and its commit must still get a status.
	if fault == nil || forgeapi.Answered(fault, http.StatusForbidden) {
		fault = cmp.Or(p.sendChecks(ctx, r, due), fault)
	}
	if fault != nil {
		p.failed(ctx, fault)
	}
	return false, true, p.endTurn(ctx, turn)
}

func (p *pass) hasTimeForCall() bool {
	return p.env.Now().Add(2 * forgeapi.CallTimeout).Before(p.pr.Status.Told.Writer.Until.Time)
}

func (p *pass) putComment(ctx context.Context, r report, hash, body string) error {
	status := &p.pr.Status
	told := &status.Told
	if !p.hasTimeForCall() {
		return errTurnOver
	}
	stored, err := p.forge.PutComment(ctx, p.pr.Spec.Number, told.Comment, body)
	if err != nil {
		return err
	}
	told.Comment, told.Body = stored.ID, shorthash.Of(stored.Body)
	if r.Key != "" && (status.Shown == nil || status.Shown.Previews != r.Key) {
		shown := &api.Shown{Previews: r.Key, Time: metav1.NewMicroTime(stored.Updated)}
		var reviews []forgeapi.Review
		if p.approvesByReview() {
			if reviews, err = p.forge.Reviews(ctx, p.pr.Spec.Number); err != nil {
				return err
			}
		}
		for _, review := range standing(reviews) {
			if !review.Time.After(stored.Updated) {
				shown.Earlier = append(shown.Earlier, review.Author.Name)
			}
		}
		status.Shown = shown
	}
	if told.Report, told.QuietUntil = hash, nil; r.Settled {
		told.Interim = 0
		return nil
	}
	quiet := min(time.Minute<<min(told.Interim, 10), longestQuiet)
	told.QuietUntil, told.Interim = new(metav1.NewTime(p.now.Add(quiet).Truncate(time.Second))), told.Interim+1
	return nil
}

func (p *pass) sendChecks(ctx context.Context, r report, due []api.Check) error {
	told := &p.pr.Status.Told
	for _, check := range due {
		if !p.hasTimeForCall() {
			return errTurnOver
		}
		err := p.forge.SetStatus(ctx, forgeapi.Status{
			Check: check, Name: "magos/" + p.namespace, Link: r.link, Number: p.pr.Spec.Number,
		})
		// A commit that has been pushed away may no longer take a status.
		refusal, refused := errors.AsType[*forgeapi.Refusal](err)
		isGone := refused && check.State == api.CheckCancelled && refusal.Pause == 0 && refusal.Status/100 == 4
		if err != nil && !isGone {
			return err
		}
		told.Checks = slices.DeleteFunc(told.Checks, func(other api.Check) bool { return other.Commit == check.Commit })
		if check.State != api.CheckCancelled {
			told.Checks = append(told.Checks, check)
		}
	}
	return nil
}

// endTurn stores what the forge has been told, over whatever else has changed meanwhile.
func (p *pass) endTurn(ctx context.Context, turn api.Writer) error {
	mine := p.pr.Status.DeepCopy()
	if mine.Told.Writer = nil; p.confirmed && p.fault == nil {
		mine.Outage = nil
	}
	return kube.RetryConflicts(func() error {
		latest, err := kube.Find[api.PullRequest](ctx, p.env.Client, p.namespace, p.pr.Name)
		if latest == nil || latest.Status.Told.Writer == nil || latest.Status.Told.Writer.Version != turn.Version {
			return err
		}
		status := &latest.Status
		if status.Told = mine.Told; p.fault != nil || equality.Semantic.DeepEqual(status.Outage, p.stored.Outage) {
			status.Outage = mine.Outage
		}
		if status.Head == mine.Head && status.Base == mine.Base {
			status.Shown = mine.Shown
		} else {
			status.Told.QuietUntil, status.Told.Interim = nil, 0
		}
		return p.env.Client.UpdateStatus(ctx, latest)
	})
}

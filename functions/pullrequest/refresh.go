package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forge"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// absorbedPatience is how long a forge may take to call a pull request merged, after its base has moved.
const absorbedPatience = 2 * time.Minute

// askForge brings the status up to date with the forge and with git. A failure becomes an outage.
func (p *pass) askForge(ctx context.Context) {
	status, next := &p.pr.Status, p.pr.Status.DeepCopy()
	if err := p.readForge(ctx, next); err != nil {
		p.forgeAway = true
		p.failed(ctx, err)
		return
	}
	sameHead := next.Head == status.Head && next.Base == status.Base
	*status, p.confirmed = *next, true
	if status.Closed {
		status.Absorbed = nil
	} else if err := p.readRefs(ctx, sameHead); err != nil {
		p.failed(ctx, err)
	}
}

func (p *pass) openForge(ctx context.Context) (err error) {
	if p.forge == nil {
		p.forge, err = p.forgeOf(ctx, p.estate, p.pr.Spec.RepoURL)
	}
	return err
}

// readForge reads the comments before the head, so a command that it follows was given for that head or an earlier
// one. With a fork's new head it reads them again, and follows none that is there by then.
func (p *pass) readForge(ctx context.Context, status *api.PullRequestStatus) error {
	if err := p.openForge(ctx); err != nil {
		return err
	}
	comments, err := p.forge.Comments(ctx, p.pr.Spec.Number)
	if err != nil {
		return err
	}
	if err := p.findOwnComment(ctx, status, comments); err != nil || status.Merge != nil {
		return err
	}
	found, err := p.forge.Get(ctx, p.pr.Spec.Number)
	if err != nil {
		return err
	}
	if !address.IsCommit(found.Head) {
		return errors.New("the forge names no head commit")
	}
	isNew := found.Head != status.Head || found.Base != status.Base
	if status.ForgeView = found.ForgeView; isNew {
		status.Command, status.CommandFault, status.Shown, status.Absorbed = 0, "", nil, nil
		status.BaseCommit, status.Told.QuietUntil, status.Told.Interim = "", nil, 0
	}
	switch {
	case !found.MergedAt.IsZero():
		status.Merge = &api.Merge{Commit: found.MergeCommit, Time: metav1.NewTime(found.MergedAt)}
		status.Told.QuietUntil, status.Told.Interim = nil, 0
		return p.readReviews(ctx, status, found.MergedAt)
	case isNew && found.Fork:
		comments, err = p.forge.Comments(ctx, p.pr.Spec.Number)
	case !isNew && !found.Closed:
		err = p.followCommands(ctx, status, comments)
	}
	for _, c := range comments {
		status.LastComment = max(status.LastComment, c.ID)
	}
	return err
}

// findOwnComment has a comment that someone has edited or deleted written again. The reviews that may have relied on
// it then count for nothing.
func (p *pass) findOwnComment(ctx context.Context, status *api.PullRequestStatus, comments []forgeapi.Comment) error {
	told := &status.Told
	if told.Writer != nil && !p.now.After(told.Writer.Until.Time) {
		return nil
	}
	told.Writer = nil
	at := slices.IndexFunc(comments, func(c forgeapi.Comment) bool { return c.ID == told.Comment })
	if told.Report != "" && (at < 0 || shorthash.Of(comments[at].Body) != told.Body) {
		told.Report, told.QuietUntil, status.Shown = "", nil, nil
	}
	if at >= 0 {
		return nil
	}
	own, err := ownComment(ctx, p.forge, p.namespace, comments)
	told.Comment = own.ID
	return err
}

// ownComment goes by the author as well as the marker, which anyone can write. It is zero when there is none.
func ownComment(
	ctx context.Context, client forgeapi.Client, namespace string, comments []forgeapi.Comment,
) (none forgeapi.Comment, _ error) {
	asked := map[int64]bool{}
	for _, c := range comments {
		if !comment.IsFor(c.Body, namespace) || asked[c.Author.ID] {
			continue
		}
		asked[c.Author.ID] = true
		if own, err := client.IsSelf(ctx, c.Author); err != nil {
			return none, err
		} else if own {
			return c, nil
		}
	}
	return none, nil
}

func (p *pass) followCommands(ctx context.Context, status *api.PullRequestStatus, comments []forgeapi.Comment) error {
	asked := map[int64]bool{}
	for _, c := range slices.Backward(comments) {
		if c.ID <= status.LastComment || !forge.IsPlanCommand(c.Body) || asked[c.Author.ID] {
			continue
		}
		asked[c.Author.ID] = true
		switch mayWrite, err := p.forge.MayWrite(ctx, c.Author); {
		case forgeapi.Answered(err, http.StatusForbidden):
			status.CommandFault = bounded(err.Error())
			return nil
		case err != nil:
			return err
		case mayWrite:
			status.Command, status.CommandFault = c.ID, ""
			return nil
		}
	}
	return nil
}

// readReviews finds, once, those whose approval stood at the merge.
func (p *pass) readReviews(ctx context.Context, status *api.PullRequestStatus, mergedAt time.Time) error {
	if !p.approvesByReview() {
		return nil
	}
	reviews, err := p.forge.Reviews(ctx, p.pr.Spec.Number)
	if err != nil {
		return err
	}
	var ofWriters []forgeapi.Review
	for _, review := range standing(reviews) {
		switch mayWrite, err := p.forge.MayWrite(ctx, review.Author); {
		case forgeapi.Answered(err, http.StatusForbidden):
			status.Merge.Unreviewed = bounded("The reviewers' rights cannot be checked: " + err.Error() + ".")
			return nil
		case err != nil:
			return err
		case mayWrite:
			ofWriters = append(ofWriters, review)
		}
	}
	status.Merge.Reviewers, status.Merge.Unreviewed = judgeReviews(status, ofWriters, mergedAt)
	return nil
}

func (p *pass) approvesByReview() bool {
	return slices.ContainsFunc(p.sortedPreviews(), func(preview *api.Preview) bool {
		return cmp.Or(p.rules(preview.Spec.Project), &api.PullRequests{}).ApproveByReview
	})
}

func (p *pass) readRefs(ctx context.Context, sameHead bool) error {
	status := &p.pr.Status
	refs, defaultRef, err := p.refsOf(ctx, p.estate, p.pr.Spec.RepoURL)
	if err != nil {
		return err
	}
	base, earlier := refs[branchPrefix+status.Base], status.BaseCommit
	if base == "" {
		return fmt.Errorf("the repository has no branch %q", status.Base)
	}
	status.BaseCommit, status.BaseIsDefault = base, defaultRef == branchPrefix+status.Base
	status.QueueCommit = queueCommit(refs, p.pr.Spec.Number)
	since := cmp.Or(status.Absorbed, new(metav1.NewTime(p.now.Truncate(time.Second))))
	status.Absorbed = nil
	if base == earlier || !sameHead || len(p.previews) == 0 || p.now.Sub(since.Time) > absorbedPatience {
		return nil
	}
	// It looks merged when merging it would change nothing. Its previews must then outlast the forge's delay.
	if m := p.merged(ctx); m.err == nil && !m.changes([]string{"."}) {
		status.BaseCommit, status.Absorbed = earlier, since
	}
	return nil
}

func queueCommit(refs address.Refs, number int64) (commit string) {
	for ref, id := range refs {
		if strings.HasPrefix(ref, branchPrefix+"gh-") && forge.QueuedNumber(ref) == number {
			commit = max(commit, id)
		}
	}
	return commit
}

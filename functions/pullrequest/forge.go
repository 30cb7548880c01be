package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
)

// followForge brings the status up to date with the forge, and then with git. A failure becomes an outage.
func followForge(ctx context.Context, s *scope) decide.Contact {
	status := &s.pr.Status
	said, err := gatherForge(ctx, s)
	if err != nil {
		s.origin.fail(ctx, err)
		return decide.Away
	}
	isNewHead := said.Found != nil && decide.IsNewHead(status, said.Found.ForgeView)
	decide.FollowForge(status, said, s.now)
	if status.Closed {
		return decide.Confirmed
	}
	if git, err := gatherGit(ctx, s, !isNewHead && len(s.previews) > 0); err != nil {
		s.origin.fail(ctx, err)
	} else {
		decide.FollowGit(s.pr, git, s.now)
	}
	return decide.Confirmed
}

// gatherForge reads the comments before the head, so a command that is followed was given for that head or an
// earlier one. With a fork's new head it reads them again, and none that is there by then is followed.
func gatherForge(ctx context.Context, s *scope) (f decide.ForgeFacts, _ error) {
	status, number := &s.pr.Status, s.pr.Spec.Number
	client, err := s.origin.openForge(ctx)
	if err != nil {
		return f, err
	}
	if f.Comments, err = client.Comments(ctx, number); err != nil {
		return f, err
	}
	if decide.LacksOwnComment(&status.Told, f.Comments, s.now) {
		own, err := ownComment(ctx, client, s.ns.Name, f.Comments)
		if err != nil {
			return f, err
		}
		f.OwnComment = own.ID
	}
	if status.Merge != nil {
		f.News, err = unknownNews(ctx, client, s.ns.Name, f.Comments, status.Told.News)
		return f, err
	}
	found, err := client.Get(ctx, number)
	if err != nil {
		return f, err
	} else if !address.IsCommit(found.Head) {
		return f, errors.New("the forge names no head commit")
	}
	f.Found = &found
	switch isNew := decide.IsNewHead(status, found.ForgeView); {
	case !found.MergedAt.IsZero():
		if f.ReadReviews = s.ns.ApprovesByReview(s.sorted()); f.ReadReviews {
			err = gatherReviews(ctx, client, number, &f)
		}
	case isNew && found.Fork:
		f.Comments, err = client.Comments(ctx, number)
	case !isNew && !found.Closed && s.ns.ledger == nil:
		err = gatherCommand(ctx, client, decide.UnreadCommands(status, f.Comments), &f)
	}
	if err == nil && !found.Closed && s.ns.ledger != nil {
		err = gatherHeard(ctx, s, client, &f)
	}
	return f, err
}

// ownComment goes by the author as well as the marker, which anyone can write. It is zero when there is none.
func ownComment(
	ctx context.Context, client forgeapi.Client, namespace string, comments []forgeapi.Comment,
) (forgeapi.Comment, error) {
	return firstOwn(ctx, client, slices.DeleteFunc(slices.Clone(comments),
		func(c forgeapi.Comment) bool { return !comment.IsFor(c.Body, namespace) }))
}

// firstOwn is the first of these that the product wrote, or zero.
func firstOwn(
	ctx context.Context, client forgeapi.Client, comments []forgeapi.Comment,
) (none forgeapi.Comment, _ error) {
	asked := map[int64]bool{}
	for _, c := range comments {
		if asked[c.Author.ID] {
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

// unknownNews finds a comment of its own whose writer did not live to store its number.
func unknownNews(
	ctx context.Context, client forgeapi.Client, namespace string, comments []forgeapi.Comment, known int32,
) (int32, error) {
	asked := map[int64]bool{}
	for _, c := range slices.Backward(comments) {
		number := comment.NewsNumber(c.Body, namespace)
		if number <= known || asked[c.Author.ID] {
			continue
		}
		asked[c.Author.ID] = true
		if own, err := client.IsSelf(ctx, c.Author); own || err != nil {
			return number, err
		}
	}
	return 0, nil
}

// mayWrite keeps a refusal to answer as a fact, since asking again would not mend a token's rights.
func mayWrite(ctx context.Context, client forgeapi.Client, user forgeapi.User, f *decide.ForgeFacts) (bool, error) {
	may, err := client.MayWrite(ctx, user)
	if forgeapi.Answered(err, http.StatusForbidden) {
		f.RightsFault = err
		return false, nil
	}
	return may, err
}

func gatherCommand(ctx context.Context, client forgeapi.Client, unread []forgeapi.Comment, f *decide.ForgeFacts) error {
	for _, command := range unread {
		if may, err := mayWrite(ctx, client, command.Author, f); err != nil || f.RightsFault != nil {
			return err
		} else if may {
			f.Command = command.ID
			return nil
		}
	}
	return nil
}

func gatherReviews(ctx context.Context, client forgeapi.Client, number int64, f *decide.ForgeFacts) error {
	reviews, err := client.Reviews(ctx, number)
	if err != nil {
		return err
	}
	for _, review := range decide.Standing(reviews) {
		if may, err := mayWrite(ctx, client, review.Author, f); err != nil || f.RightsFault != nil {
			return err
		} else if may {
			f.Reviews = append(f.Reviews, review)
		}
	}
	return nil
}

// gatherGit only asks whether the base has absorbed the head if that head has previews to lose.
func gatherGit(ctx context.Context, s *scope, hasPreviews bool) (f decide.GitFacts, err error) {
	status := &s.pr.Status
	if f.Refs, f.DefaultRef, err = s.ns.refsOf(ctx, s.pr.Spec.RepoURL); err != nil {
		return f, err
	}
	if f.Base(status) == "" {
		return f, fmt.Errorf("the repository has no branch %q", status.Base)
	}
	if hasPreviews && decide.MayBeAbsorbed(status, f, s.now) {
		m := s.origin.merged(ctx, decide.Confirmed, f.Base(status))
		f.ChangesNothing = m.err == nil && !m.changes([]string{"."})
	}
	return f, nil
}

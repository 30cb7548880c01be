package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

var errTurnOver = errors.New("the forge was too slow to be told all at once")

// tell takes the turn to write to the forge, writes the comment and the statuses, and stores what was answered.
func tell(ctx context.Context, s *scope, report decide.Report, t *decide.Telling) (err error) {
	var body string
	if t.Comment {
		read := func(ref *api.Artifact) (*planview.Plan, error) { return s.readPlan(ctx, ref) }
		if body, err = comment.Write(report.Report, forgeapi.MaxCommentBytes, read); err != nil {
			return err
		}
	}
	t.Begin(s.pr, s.origin.now())
	if err := s.commit(ctx); err != nil {
		return err
	}

	client, fault := s.origin.openForge(ctx)
	if fault == nil && t.Comment {
		fault = putComment(ctx, s, client, t, body)
	}
	if fault == nil && t.News != 0 {
		fault = putNews(ctx, s, client, report, t.News)
	}
	if fault == nil && len(t.Replies) > 0 {
		fault = putReplies(ctx, s, client, t.Replies)
	}
	// A conversation that is locked takes no comment, and its commit must still get a status.
	if client != nil && (fault == nil || forgeapi.Answered(fault, http.StatusForbidden)) {
		fault = cmp.Or(sendChecks(ctx, s, client, t.Checks, report.CheckLink), fault)
	}
	if fault != nil {
		s.origin.fail(ctx, fault)
	}

	s.endOutage()
	turn := decide.Turn{Began: &s.stored, Ended: &s.pr.Status, Failed: s.origin.fault != nil}
	return kube.RetryConflicts(func() error {
		latest, err := kube.Find[api.PullRequest](ctx, s.client, s.pr.Namespace, s.pr.Name)
		if latest == nil || !turn.End(&latest.Status) {
			return err
		}
		return s.client.UpdateStatus(ctx, latest)
	})
}

func putComment(ctx context.Context, s *scope, client forgeapi.Client, t *decide.Telling, body string) error {
	told, number := &s.pr.Status.Told, s.pr.Spec.Number
	if !decide.HasTimeForCall(told, s.origin.now()) {
		return errTurnOver
	}
	written, err := client.PutComment(ctx, number, told.Comment, body)
	if err != nil {
		return err
	}
	told.Comment, told.Body = written.ID, shorthash.Of(written.Body)
	var reviews []forgeapi.Review
	if t.ShowsPreviews && s.ns.UsesReviews(s.sorted()) {
		if reviews, err = client.Reviews(ctx, number); err != nil {
			return err
		}
	}
	t.NoteComment(&s.pr.Status, written, reviews, s.now)
	return nil
}

func putNews(ctx context.Context, s *scope, client forgeapi.Client, report decide.Report, number int32) error {
	told := &s.pr.Status.Told
	if !decide.HasTimeForCall(told, s.origin.now()) {
		return errTurnOver
	}
	body := comment.WriteNews(report.Report, number, forgeapi.MaxCommentBytes)
	_, err := client.PutComment(ctx, s.pr.Spec.Number, 0, body)
	if err == nil {
		told.News = number
	}
	return err
}

// gatherOthers finds the other pull requests of the repository that share a commit's status with this one.
func gatherOthers(ctx context.Context, s *scope) (others []api.PullRequest, _ error) {
	repository := s.ns.RepositoryOf(s.pr.Spec.RepoURL)
	for _, commit := range decide.PreviewedCommits(&s.pr.Status) {
		var list api.PullRequestList
		query := kube.Query{Namespace: s.ns.Name, Fields: "status.head=" + commit}
		if err := s.client.List(ctx, query, &list); err != nil {
			return nil, err
		}
		for _, other := range list.Items {
			if other.Name != s.pr.Name && s.ns.RepositoryOf(other.Spec.RepoURL) == repository {
				others = append(others, other)
			}
		}
	}
	return others, nil
}

// leave forgets a pull request once the others of its commits can keep their statuses right without it.
func leave(ctx context.Context, s *scope, others []api.PullRequest) error {
	doubting, isEarly := decide.HandOver(&s.pr.Status.Told, others)
	if isEarly {
		return s.markBusy(ctx)
	}
	for _, other := range doubting {
		if err := s.client.UpdateStatus(ctx, other); err != nil {
			return err
		}
	}
	return s.forget(ctx)
}

func sendChecks(ctx context.Context, s *scope, client forgeapi.Client, due []api.Check, link string) error {
	told := &s.pr.Status.Told
	for _, check := range due {
		if !decide.HasTimeForCall(told, s.origin.now()) {
			return errTurnOver
		}
		answer := client.SetStatus(ctx, forgeapi.Status{
			Check: check, Name: decide.CheckName(s.ns.Name, check.Subject), Link: link, Number: s.pr.Spec.Number,
		})
		if err := decide.NoteCheck(told, check, answer); err != nil {
			return err
		}
	}
	return nil
}

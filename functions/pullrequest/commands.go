package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forge"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// gatherHeard asks once about each author of a command.
func gatherHeard(ctx context.Context, s *scope, client forgeapi.Client, f *decide.ForgeFacts) (err error) {
	for _, preview := range s.sorted() {
		f.Previewed = append(f.Previewed, preview.Spec.Workspace)
	}
	writers := map[int64]bool{}
	f.Heard = decide.Hear(&s.pr.Status, f.Comments)
	for i, heard := range f.Heard {
		author := heard.Comment.Author
		if _, isKnown := writers[author.ID]; !isKnown && f.RightsFault == nil {
			if writers[author.ID], err = mayWrite(ctx, client, author, f); err != nil {
				return err
			}
		}
		f.Heard[i].MayWrite = writers[author.ID]
	}
	return nil
}

// obey carries out the oldest command that waits. It writes the namespace's record first and the status second, and
// does the same again if it is cut off in between.
func obey(ctx context.Context, s *scope, areCurrent bool) error {
	status, entries := &s.pr.Status, s.ns.ledger.Entries.Clone()
	command := status.Conversation.Commands[0]
	if s.ns.DropHeardMerges(entries); command.Verb == string(forge.Unlock) {
		s.ns.Unlock(entries, s.pr, command)
	} else {
		facts, err := gatherApply(ctx, s, entries, areCurrent)
		if err != nil || s.origin.fault != nil {
			return err
		}
		verdict := decide.JudgeApply(command, facts, s.now)
		if verdict.Apply != nil {
			err = accept(ctx, s, entries, verdict.Apply)
		}
		switch {
		case kube.IsRefusal(err) || isFaultOfSource(err):
			entries = s.ns.ledger.Entries
			verdict = decide.Verdict{Remarks: []string{"It could not be recorded: " + err.Error()}}
		case s.origin.fault != nil:
			return nil
		case err != nil:
			return err
		}
		decide.AnswerApply(status, command, verdict)
	}
	if err := s.writeEntries(ctx, entries); err != nil {
		return err
	}
	status.Conversation.Commands = append([]api.Command(nil), status.Conversation.Commands[1:]...)
	return s.commit(ctx)
}

// gatherApply makes an outage of a failure that may pass. The command then waits for the next attempt.
func gatherApply(
	ctx context.Context, s *scope, entries following.Entries, areCurrent bool,
) (f decide.ApplyFacts, err error) {
	f = decide.ApplyFacts{
		Namespace: s.ns.Namespace, PullRequest: s.pr, Previews: s.sorted(), AreCurrent: areCurrent, Entries: entries,
		Rollouts: map[string]*api.Rollout{},
	}
	for _, preview := range f.Previews {
		project := preview.Spec.Project
		if f.Rollouts[project], err = kube.Find[api.Rollout](ctx, s.ns.reader, s.ns.Name, project); err != nil {
			return f, err
		}
	}
	var said decide.ForgeFacts
	client, fault := s.origin.openForge(ctx)
	if fault == nil {
		fault = gatherReviews(ctx, client, s.pr.Spec.Number, &said)
	}
	if f.Reviews = said.Reviews; fault == nil {
		f.Obstacle, fault = client.Obstacle(ctx, s.pr.Spec.Number)
	}
	if fault = errors.Join(fault, said.RightsFault); decide.IsMisconfigured(fault) {
		f.Obstacle = "that could not be checked, since " + fault.Error()
	} else if fault != nil {
		s.origin.fail(ctx, fault)
	}
	return f, nil
}

// accept keeps the merged files, and has the apply's Workspaces follow them.
func accept(ctx context.Context, s *scope, entries following.Entries, apply *api.EarlyApply) error {
	if m := s.merged(ctx); m.err != nil {
		return m.err
	}
	pack, err := packFiles(ctx, s, theMerge)
	if err != nil {
		return err
	}
	// They have no owner, since a Workspace may need them for longer than the PullRequest lasts.
	files, err := artifact.PutFor(ctx, s.client, fmt.Sprint(s.pr.Name, "-", apply.ID), metav1.ObjectMeta{
		Namespace: s.ns.Name,
		Labels:    map[string]string{api.LabelManagedBy: api.ManagedBy, following.LabelFiles: "true"},
	}, artifact.Source, pack, artifact.MaxSize)
	if err != nil {
		return err
	}
	decide.Accept(entries, s.pr, apply, files, func(workspace string) *api.Watch {
		found := s.previews[workspace].Status.Found
		if found == nil || found.Watch == nil {
			return nil
		}
		digest, err := s.merged(ctx).before.Digest(found.Watch.Paths)
		if err != nil {
			return nil // Every push to the base then counts as one that concerns it.
		}
		return &api.Watch{Paths: found.Watch.Paths, Digest: digest}
	}, s.now)
	return s.writeEntries(ctx, entries)
}

// putReplies looks for each among the comments first, since its writer may not have lived to note it.
func putReplies(ctx context.Context, s *scope, client forgeapi.Client, replies []api.Reply) error {
	told, number := &s.pr.Status.Told, s.pr.Spec.Number
	if !decide.HasTimeForCall(told, s.origin.now()) {
		return errTurnOver
	}
	comments, err := client.Comments(ctx, number)
	if err != nil {
		return err
	}
	for _, reply := range replies {
		like := slices.DeleteFunc(slices.Clone(comments),
			func(c forgeapi.Comment) bool { return !comment.IsReply(c.Body, s.ns.Name, reply) })
		written, err := firstOwn(ctx, client, like)
		if err == nil && !decide.HasTimeForCall(told, s.origin.now()) {
			err = errTurnOver
		}
		if err == nil && written.ID == 0 {
			_, err = client.PutComment(ctx, number, 0, comment.WriteReply(s.ns.Name, reply, forgeapi.MaxCommentBytes))
		}
		if err != nil {
			return err
		}
		told.Replied = reply.Number
	}
	return nil
}

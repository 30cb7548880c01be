package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// followApplies obeys the commands, follows the latest "magos apply", and keeps the namespace's record in step.
// It asks for another attempt after a command, since all that it has read is then out of date.
func (h handler) followApplies(ctx context.Context, s *scope, progress decide.Progress) (sequel, error) {
	status := &s.pr.Status
	if s.ns.ledger == nil || status.Closed {
		status.Conversation.Commands = nil
	}
	if s.ns.ledger == nil {
		return rest, nil
	}
	// The forge is asked after the record was read, so a merge that has freed a Workspace is in the base that is used.
	if hasCommand := len(status.Conversation.Commands) > 0; hasCommand && s.contact == decide.Unasked {
		return againWithForge, nil
	} else if hasCommand && s.contact == decide.Confirmed && s.origin.fault == nil {
		areCurrent := progress.Wait == decide.NoWait && !progress.Again && decide.IsSteady(s.pr)
		if err := obey(ctx, s, areCurrent); err != nil || s.origin.fault == nil {
			return again, err
		}
	}
	withdrawn, isChecked := checkReviews(ctx, s)
	answers, err := followSteps(ctx, s, withdrawn)
	if err != nil {
		return rest, err
	}
	for name, answer := range answers {
		switch {
		case answer == nil || len(answer.Reviewers) == 0 || isChecked:
		case s.contact == decide.Unasked:
			return againWithForge, nil
		default:
			delete(answers, name) // A review that cannot be read releases nothing.
		}
	}
	entries, followers := s.ns.ledger.Entries.Clone(), status.Followers
	s.ns.DropHeardMerges(entries)
	s.ns.TendFollowers(entries, s.pr)
	decide.AnswerOutcome(status)
	// The status comes first, so that a replica which sees an entry's end also sees its step's.
	if err := s.commit(ctx); err != nil && withdrawn != "" {
		return againWithForge, err
	} else if err != nil {
		return rest, err
	}
	if err := s.writeEntries(ctx, entries); err != nil {
		return rest, err
	}
	if err := h.wakeFollowers(ctx, s, answers); err != nil {
		return rest, err
	}
	if !slices.Equal(followers, status.Followers) {
		return again, nil // Each has a preview, whatever the pull request changes.
	}
	return rest, nil
}

// checkReviews reads them again whenever the forge has been asked about an apply that has not ended.
func checkReviews(ctx context.Context, s *scope) (withdrawn string, isChecked bool) {
	if !decide.HasOpenApply(&s.pr.Status) || s.contact != decide.Confirmed || s.origin.fault != nil {
		return "", false
	}
	var said decide.ForgeFacts
	client, fault := s.origin.openForge(ctx)
	if fault == nil {
		fault = gatherReviews(ctx, client, s.pr.Spec.Number, &said)
	}
	if fault = cmp.Or(fault, said.RightsFault); fault != nil {
		s.origin.fail(ctx, fault)
		return "", false
	}
	return decide.Withdrawal(s.pr.Status.Apply, said.Reviews), true
}

// followSteps returns what to tell each Workspace whose plan waits.
func followSteps(ctx context.Context, s *scope, withdrawn string) (map[string]*decide.Answer, error) {
	status, answers := &s.pr.Status, map[string]*decide.Answer{}
	if status.Apply == nil {
		return nil, nil
	}
	for i := range status.Apply.Steps {
		step := &status.Apply.Steps[i]
		if step.Result != "" {
			continue
		}
		f := decide.StepFacts{
			Workspace: s.ns.Workspace(step.Workspace), Entry: s.ns.ledger.Entries[step.Workspace], Withdrawn: withdrawn,
		}
		if id := decide.WaitingRunID(status.Apply, f.Workspace); id != "" {
			var err error
			if f.Run, err = kube.Find[api.Run](ctx, s.client, s.ns.Name, names.Run(step.Workspace, id)); err != nil {
				return nil, err
			}
		}
		var differs bool
		if answers[step.Workspace], differs = decide.FollowStep(status, step, f); differs {
			if err := noteDifferences(ctx, s, step, f.Run); err != nil {
				return nil, err
			}
		}
	}
	return answers, nil
}

// noteDifferences can compare the plans only while the Preview is still the one that was shown.
func noteDifferences(ctx context.Context, s *scope, step *api.ApplyStep, run *api.Run) error {
	found := cmp.Or(s.previews[step.Workspace], &api.Preview{}).Status.Found
	if found == nil || found.Identity.Changes != step.Identity.Changes {
		return nil
	}
	previewed, err := s.readPlan(ctx, found.ReadablePlan)
	planned, otherErr := s.readPlan(ctx, run.Status.ReadablePlan)
	if previewed != nil && planned != nil {
		for _, line := range decide.Differences(previewed, planned, step.Notes) {
			step.Notes = append(step.Notes, strings.Replace(line, decide.OnlyAfterTheMerge, "Only in this plan", 1))
		}
	}
	return cmp.Or(err, otherErr)
}

// writeEntries first confirms the PullRequest, which was read before the record. Otherwise a slow replica could end
// what a later command has begun.
func (s *scope) writeEntries(ctx context.Context, entries following.Entries) error {
	if equality.Semantic.DeepEqual(entries, s.ns.ledger.Entries) {
		return nil
	}
	now, err := kube.Find[api.PullRequest](ctx, s.client, s.pr.Namespace, s.pr.Name)
	if now == nil || now.ResourceVersion != s.pr.ResourceVersion {
		return cmp.Or(err, execution.ErrMoved)
	}
	return s.ns.ledger.Write(ctx, s.client, entries)
}

// wakeFollowers tells the Workspaces what no event would: a change of the record, or the review of a plan.
func (h handler) wakeFollowers(ctx context.Context, s *scope, answers map[string]*decide.Answer) error {
	var due []string
	for i := range s.ns.Workspaces {
		if ws := &s.ns.Workspaces[i]; answers[ws.Name] != nil || decide.IsBehind(ws, s.ns.ledger.Entries[ws.Name]) {
			due = append(due, ws.Name)
		}
	}
	return parallel.ForEach(ctx, due, func(name *string) error {
		answer := answers[*name]
		if answer == nil {
			return h.advancer.Advance(ctx, s.ns.Name, *name)
		}
		return h.advancer.AdvanceReviewed(ctx, s.ns.Name, *name,
			advance.Review{RunID: answer.RunID, PullRequest: s.pr.Status.URL, Reviewers: answer.Reviewers})
	})
}

// sweepFollowers takes up again each pull request that holds a Workspace and has no PullRequest, as after a restore,
// so that its end is noticed.
func (h handler) sweepFollowers(ctx context.Context, ns *namespaceSnapshot, followed []api.PullRequest) error {
	if !ns.ledger.IsStored() {
		return nil
	}
	var failures []error
	entries := ns.ledger.Entries.Clone()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[name]
		isIt := func(pr api.PullRequest) bool { return ns.IsOf(entry, &pr) }
		if entry.Active() != nil && ns.HasForge(entry.RepoURL) && !slices.ContainsFunc(followed, isIt) {
			pr := newPullRequest(ns, entry.RepoURL, entry.Number)
			followed = append(followed, *pr)
			failures = append(failures, h.takeUp(ctx, pr, nil))
		}
	}
	if ns.DropHeardMerges(entries); len(entries) < len(ns.ledger.Entries) {
		if err := ns.ledger.Write(ctx, h.env.Client, entries); !lostRace(err) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// sweepFiles removes the unmerged files that nothing can run any more. They are stored before the record is, and may
// outlast applyBeforeMerge, so it looks for them in every namespace.
func (h handler) sweepFiles(ctx context.Context, ns *namespaceSnapshot) error {
	client, ledger := h.env.Client, ns.ledger
	chunks, err := kube.ListMetadata(ctx, client, &corev1.Secret{},
		kube.Query{Namespace: ns.Name, Labels: following.LabelFiles})
	if len(chunks) == 0 || err != nil {
		return err
	}
	if ledger == nil {
		if ledger, err = following.Read(ctx, client, ns.Name); err != nil {
			return err
		}
	}
	var runs api.RunList
	if err := client.List(ctx, kube.Query{Namespace: ns.Name, Labels: following.LabelRun}, &runs); err != nil {
		return err
	}
	inUse := ns.FilesInUse(ledger.Entries, runs.Items)
	return parallel.ForEach(ctx, chunks, func(chunk *metav1.ObjectMeta) error {
		isNew := h.env.Now().Sub(chunk.CreationTimestamp.Time) < bundleGrace
		if isNew || inUse[chunk.Name[:max(strings.LastIndex(chunk.Name, "-"), 0)]] {
			return nil
		}
		return kube.IgnoreNotFound(client.Delete(ctx, &corev1.Secret{ObjectMeta: *chunk}))
	})
}

// freeFromDeleted lets go of the Workspaces of a pull request that has been deleted, and so will never close. The
// forge has just listed the open ones, so its "not found" is no lack of rights.
func (h handler) freeFromDeleted(
	ctx context.Context, ns *namespaceSnapshot, client forgeapi.Client, repoURL string, open []forgeapi.PullRequest,
) error {
	if !ns.ledger.IsStored() {
		return nil
	}
	isDeleted := map[int64]bool{}
	for _, listed := range open {
		isDeleted[listed.Number] = false
	}
	var freed []string
	entries := ns.ledger.Entries.Clone()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[name].Active()
		if entry == nil || ns.RepositoryOf(entry.RepoURL) != ns.RepositoryOf(repoURL) {
			continue
		}
		if _, isKnown := isDeleted[entry.Number]; !isKnown {
			_, err := client.Get(ctx, entry.Number) // Its PullRequest shows any other fault.
			isDeleted[entry.Number] = forgeapi.Answered(err, http.StatusNotFound)
		}
		if isDeleted[entry.Number] {
			freed = append(freed, name)
			delete(entries, name)
		}
	}
	if len(freed) == 0 {
		return nil
	}
	ledger := *ns.ledger // Other repositories are being swept with it.
	if err := ledger.Write(ctx, h.env.Client, entries); lostRace(err) {
		return nil // The next sweep tries again.
	} else if err != nil {
		return err
	}
	return parallel.ForEach(ctx, freed, func(name *string) error { return h.advancer.Advance(ctx, ns.Name, *name) })
}

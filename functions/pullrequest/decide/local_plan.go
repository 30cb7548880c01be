package decide

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// A LocalPlan is removed by whoever made it. These are for one whose maker has gone.
const (
	// localPlanPatience is how long its files may take to arrive, and how long its result waits to be read.
	localPlanPatience = 10 * time.Minute
	// maxLocalPlanAge leaves an hour in the queue beside the hour that a preview may plan.
	maxLocalPlanAge = 2 * time.Hour
)

// IsAbandoned reports a LocalPlan that nobody can still be waiting for. preview may be nil.
func IsAbandoned(plan *api.LocalPlan, preview *api.Preview, now time.Time) bool {
	age := now.Sub(plan.CreationTimestamp.Time)
	switch {
	case preview == nil:
		return age > localPlanPatience
	case preview.Status.Unfinished():
		return age > maxLocalPlanAge
	}
	ended := preview.Status.GetCondition("Ready")
	return ended == nil || now.Sub(ended.LastTransitionTime.Inner.Time) > localPlanPatience
}

// AsPullRequest is what a LocalPlan is to the decisions that all previews share: an open pull request, of no
// repository, whose head and base never move. It is never stored.
func AsPullRequest(plan *api.LocalPlan) *api.PullRequest {
	pr := &api.PullRequest{ObjectMeta: metav1.ObjectMeta{Namespace: plan.Namespace, Name: plan.Name}}
	pr.Status.Head, pr.Status.BaseCommit = plan.Spec.Digest, string(plan.UID)
	return pr
}

// NeedsIntent is false once a plan has given its answer: a LocalPlan is not made again when its inputs change. A
// Terragrunt unit that has only found its dependencies goes on with them.
func (s *Step) NeedsIntent() bool {
	hasEnded := s.Stored != nil && !s.Stored.Status.Unfinished()
	return !hasEnded && (s.Status.Unfinished() || s.Status.Reason == api.ReasonNotPreviewed)
}

// RuledOutLocally is the Intent where no working copy can be planned. Its Workspace may be nil.
func (s Subject) RuledOutLocally() (_ Intent, isRuledOut bool) {
	fail := func(reason, message string) (Intent, bool) {
		return withoutRun(&headline{api.PhaseFailed, reason, message}), true
	}
	switch ws := s.Workspace; {
	case ws == nil || ws.DeletionTimestamp != nil:
		return fail(api.ReasonNotPreviewed, "The Workspace does not exist, or is being deleted.")
	case ws.Spec.Source.RepoURL == "":
		return fail(api.ReasonNotPreviewed, "The Workspace has no repoURL, so no working copy stands for its source.")
	case s.Rules() == nil:
		return fail(api.ReasonNotPreviewed, "Its Project has no pullRequests, which says what unreviewed code may "+
			"have. Add it, even if empty, to allow previews and local plans.")
	default:
		return Intent{}, false
	}
}

// IntendLocally is Intend, without all that would let a review stand for the plan.
func (s Subject) IntendLocally(f InputFacts) Intent {
	intent := s.Intend(f)
	if intent.instead == nil {
		intent.Run.Trigger, intent.Run.Reviewable, intent.Run.Preview.Parts = api.TriggerLocalPlan, false, nil
	}
	return intent
}

// Refuse ends a Preview with an Intent that has no Run.
func (s *Step) Refuse(intent Intent) {
	s.Status.Key, s.Status.RunID = intent.Key, ""
	intent.instead.mark(&s.Status.Summary)
}

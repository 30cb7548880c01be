package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func reviewCases() []gateCase {
	byReview := func(f *facts) {
		rules := &api.PullRequests{ApproveByReview: true}
		f.rules.projects = []api.Project{{Spec: api.ProjectSpec{PullRequests: rules}}}
		f.ws.Status.ObservedRevision, f.ws.Status.Run.Commit, f.settings.PathFilter = "A", "A", true
		f.ws.Status.LastSuccess = &api.Success{Commit: "A", Inputs: applied, Watch: &api.Watch{Digest: "applied"}}
	}
	commit := func(digest string) edit {
		return func(f *facts) { f.ws.Status.Run.Commit, f.run.Status.Watch = "B", &api.Watch{Digest: digest} }
	}
	changing, unrelated := commit("other"), commit("applied")
	by := func(trigger api.Trigger) edit { return func(f *facts) { f.ws.Status.CurrentRunTrigger = trigger } }
	labelled := func(label string) edit { return func(f *facts) { f.ws.Labels[label] = "source" } }
	claim, member := labelled(api.LabelClaimSource), labelled(api.LabelWorkspaceSet)
	newSpec := func(f *facts) { f.ws.Status.Run.Inputs.Configuration = "new" }
	destroying := func(f *facts) { f.ws.Status.Run.Kind = api.RunDestroy }
	observed := func(f *facts) { f.ws.Status.ObservedRevision, f.ws.Status.LastSuccess.Unapplied = "", true }
	unfiltered := func(f *facts) { f.settings.PathFilter = false }
	held := func(name string, edits ...edit) gateCase {
		return gateCase{name, startApply, append([]edit{byReview}, edits...), "review", "has approveByReview"}
	}
	open := func(name string, edits ...edit) gateCase {
		return gateCase{name, startApply, append([]edit{byReview}, edits...), "", ""}
	}
	return []gateCase{
		held("a new commit", changing),
		held("one that a drift check picks up", changing, by(api.TriggerScheduled)),
		held("or a retry", changing, by(api.TriggerRetry)),
		held("or a rotation", changing, by(api.TriggerVariables)),
		held("a commit that was only observed", observed),
		held("the files of such a commit", observed, unrelated),
		held("any commit, without the path filter", unrelated, unfiltered),
		held("an edited claim", claim, newSpec),
		held("a removed claim", claim, destroying),
		held("a root whose spec a commit changed", member, newSpec, unrelated),
		open("a rotation of the applied commit", by(api.TriggerVariables)),
		open("a drift repair beside an unrelated commit", unrelated, by(api.TriggerScheduled)),
		open("a claim's rotation", claim, by(api.TriggerVariables)),
		open("a person's edit", newSpec),
		open("a person's deletion", destroying),
	}
}

func TestAMoveDoesNotMakeReviewersAFormerProjectsApprovers(t *testing.T) {
	for _, test := range []struct {
		own                 string
		tookReviews, beyond bool
	}{{"p", false, false}, {"other", false, true}, {"other", true, false}} {
		f := atRestAfter(finishedPlan, requiring(api.Approvals{}))
		f.ws.Spec.ProjectRef.Name = test.own
		f.rules.projects[0].Spec.PullRequests = &api.PullRequests{ApproveByReview: test.tookReviews}
		assert.Equal(t, test.beyond, newDecider(f).isBeyondReview(), "%+v", test)
	}
}

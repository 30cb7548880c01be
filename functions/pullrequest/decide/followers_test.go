package decide

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/following"
)

func TestWhatEndsAHold(t *testing.T) {
	const repoURL = "https://git.example.com/a/b.git"
	type edit func(*Namespace, *api.PullRequestStatus)
	var (
		closed  edit = func(_ *Namespace, s *api.PullRequestStatus) { s.Closed = true }
		merged  edit = func(_ *Namespace, s *api.PullRequestStatus) { s.Closed, s.Merge = true, &api.Merge{} }
		rebased edit = func(_ *Namespace, s *api.PullRequestStatus) { s.Base = "other" }
		takenUp edit = func(_ *Namespace, s *api.PullRequestStatus) { s.BaseCommit, s.BaseIsDefault = "", false }
		absent  edit = func(n *Namespace, _ *api.PullRequestStatus) { n.Workspaces = nil }
		pinned  edit = func(n *Namespace, _ *api.PullRequestStatus) {
			n.Workspaces[0].Spec.Source.TargetRevision = "v1"
		}
		moved   edit = func(n *Namespace, _ *api.PullRequestStatus) { n.Workspaces[0].Spec.Source.RepoURL += "/c" }
		optsOut edit = func(n *Namespace, _ *api.PullRequestStatus) { n.Projects["p"].Spec.PullRequests = nil }
		orphan  edit = func(n *Namespace, _ *api.PullRequestStatus) { n.Projects = nil }
	)
	for name, test := range map[string]struct {
		edits []edit
		want  string
	}{
		"nothing":                         {nil, "held"},
		"not the Workspace's absence":     {[]edit{absent}, "held"},
		"nor its Project's":               {[]edit{orphan}, "held"},
		"closing":                         {[]edit{absent, closed}, "freed"},
		"another base":                    {[]edit{rebased}, "freed"},
		"another repository":              {[]edit{moved}, "freed"},
		"a Project without previews":      {[]edit{optsOut}, "freed"},
		"the merge":                       {[]edit{merged}, "merged"},
		"one that was found only later":   {[]edit{takenUp, merged}, "merged"},
		"which a tag would not have seen": {[]edit{pinned, merged}, "freed"},
	} {
		t.Run(name, func(t *testing.T) {
			n := approvedChanges().Namespace
			n.Workspaces = []api.Workspace{{ObjectMeta: metav1.ObjectMeta{Name: "app"}}}
			n.Workspaces[0].Spec.ProjectRef.Name = "p"
			n.Workspaces[0].Spec.Source = api.Source{RepoURL: repoURL, TargetRevision: "HEAD"}
			pr := &api.PullRequest{Spec: api.PullRequestSpec{RepoURL: repoURL, Number: 1}}
			pr.Status.Head, pr.Status.Base, pr.Status.BaseCommit, pr.Status.BaseIsDefault = "head", "main", "A", true
			for _, edit := range test.edits {
				edit(n, &pr.Status)
			}
			held := api.Following{URL: "page", RepoURL: repoURL, Number: 1, Base: "main"}
			entries := following.Entries{"app": {Following: held}}
			n.TendFollowers(entries, pr)
			got := "freed"
			if entries["app"].Active() != nil {
				got = "held"
				assert.False(t, n.NeedsNoPreviews(pr))
			} else if entries["app"] != nil {
				got = "merged"
			}
			assert.Equal(t, test.want, got)
		})
	}
}

func TestAStepThatHasNotBegunLapsesWithItsApproval(t *testing.T) {
	approval := func(name string) forgeapi.Review {
		return forgeapi.Review{Author: forgeapi.User{Name: name}, Approves: true}
	}
	type reviews = []forgeapi.Review
	const lost = "The approval of two no longer stands."
	one, two := approval("one"), approval("two")
	objection := forgeapi.Review{Author: forgeapi.User{Name: "three"}, Objects: true}
	for name, test := range map[string]struct {
		reviews reviews
		stage   api.Stage
		note    string
	}{
		"both stand":           {reviews{one, two}, api.StagePlanned, ""},
		"one is dismissed":     {reviews{one}, api.StagePlanned, lost},
		"and none replaces it": {reviews{one, approval("three")}, api.StagePlanning, lost},
		"a third objects":      {reviews{one, two, objection}, api.StagePlanned, "three asked for changes."},
		"the apply has begun":  {reviews{objection}, api.StageApplying, ""},
	} {
		t.Run(name, func(t *testing.T) {
			status, asked := &api.PullRequestStatus{}, &api.Unmerged{Command: 5}
			status.Apply = &api.EarlyApply{
				Command: api.Command{ID: 5}, Reviewers: []string{"one", "two"},
				Steps: []api.ApplyStep{{Workspace: "app"}},
			}
			ws, step := &api.Workspace{}, &status.Apply.Steps[0]
			ws.Status.Run = &api.RunProgress{Kind: api.RunReconcile, Stage: test.stage, Unmerged: asked}
			FollowStep(status, step, StepFacts{
				Workspace: ws, Entry: &following.Entry{Following: api.Following{Asked: asked}},
				Withdrawn: Withdrawal(status.Apply, test.reviews),
			})
			assert.Equal(t, test.note, strings.Join(step.Notes, " "))
			assert.Equal(t, test.note == "", HasOpenApply(status))
		})
	}
}

func TestARunKeepsItsFilesAfterTheHold(t *testing.T) {
	var partial api.Run
	partial.Spec.Files = &api.Artifact{Name: "files"}
	assert.Equal(t, map[string]bool{"files": true}, new(Namespace).FilesInUse(nil, []api.Run{partial}))
}

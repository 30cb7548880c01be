package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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
		pinned  edit = func(n *Namespace, _ *api.PullRequestStatus) { n.Workspaces[0].Spec.Source.TargetRevision = "v1" }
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

func TestARunKeepsItsFilesAfterTheHold(t *testing.T) {
	var partial api.Run
	partial.Spec.Files = &api.Artifact{Name: "files"}
	assert.Equal(t, map[string]bool{"files": true}, new(Namespace).FilesInUse(nil, []api.Run{partial}))
}

package decide

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/following"
)

// approvedChanges is a pull request with shown and approved changes to dev and prod.
func approvedChanges() ApplyFacts {
	project := &api.Project{Spec: api.ProjectSpec{PullRequests: &api.PullRequests{ApplyBeforeMerge: true}}}
	f := ApplyFacts{
		Namespace: &Namespace{Projects: map[string]*api.Project{"p": project}}, AreCurrent: true,
		PullRequest: &api.PullRequest{Spec: api.PullRequestSpec{Number: 1}, Status: api.PullRequestStatus{
			ForgeView: api.ForgeView{Head: "head", Author: "author"},
			Shown:     &api.Shown{Time: metav1.NewMicroTime(noon)},
		}},
		Entries: following.Entries{}, Rollouts: map[string]*api.Rollout{},
		Reviews: []forgeapi.Review{
			{Author: forgeapi.User{Name: "reviewer"}, Approves: true, Commit: "head", Time: noon.Add(time.Second)},
		},
	}
	for _, name := range []string{"dev", "prod"} {
		ws := api.Workspace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"stage": name}}}
		ws.Spec.ProjectRef.Name, ws.Spec.Policy = "p", api.PolicyFullControl
		preview := &api.Preview{Spec: api.PreviewSpec{Workspace: name, Project: "p", Cause: api.CauseFiles}}
		preview.Status.Phase = api.PhasePlanned
		preview.Status.Found = &api.PreviewFindings{Summary: api.PlanSummary{HasChanges: true}}
		f.Namespace.Workspaces, f.Previews = append(f.Namespace.Workspaces, ws), append(f.Previews, preview)
		f.PullRequest.Status.Shown.Plans = append(f.PullRequest.Status.Shown.Plans, planKey(preview))
	}
	return f
}

func TestWhatAnApplyConcerns(t *testing.T) {
	prodFirst := func(f *ApplyFacts) {
		f.Rollouts["p"] = &api.Rollout{}
		for _, stage := range []string{"prod", "dev"} {
			f.Rollouts["p"].Spec.Strategy.Steps = append(f.Rollouts["p"].Spec.Strategy.Steps,
				api.RolloutStep{Selector: metav1.LabelSelector{MatchLabels: map[string]string{"stage": stage}}})
		}
	}
	taken := func(f *ApplyFacts) { f.Entries["prod"] = &following.Entry{Following: api.Following{Number: 2}} }
	added := func(f *ApplyFacts) { f.Previews[1].Spec.Cause = api.CauseCreated }
	left := func(f *ApplyFacts) {
		prodFirst(f)
		f.Previews[1].Spec.Cause, f.Previews[1].Status.Found = api.CauseLeft, nil
	}
	broughtBack := func(f *ApplyFacts) { f.Namespace.Workspaces[1].Status.Removed = &api.Removal{} }
	for name, test := range map[string]struct {
		edit          func(*ApplyFacts)
		names         []string
		steps, remark string
	}{
		"all with changes":          {func(*ApplyFacts) {}, nil, "dev[] prod[]", ""},
		"a Rollout's order":         {prodFirst, nil, "prod[] dev[prod]", ""},
		"which no name gets round":  {prodFirst, []string{"dev"}, "", "dev comes after prod"},
		"none if one is taken":      {taken, nil, "", "prod follows pull request 2"},
		"unless that is left out":   {taken, []string{"dev"}, "dev[]", ""},
		"a new root is the merge's": {added, nil, "dev[]", "only the merge does"},
		"also when it is named":     {added, []string{"dev", "prod"}, "", "only the merge does"},
		"a removed root holds none": {left, nil, "dev[]", "prod loses its root"},
		"nor does one that returns": {broughtBack, nil, "dev[]", "only the merge brings it back"},
		"one without changes": {
			func(f *ApplyFacts) { f.Previews[0].Status.Found.Summary.HasChanges = false }, nil, "prod[]", "",
		},
		"a plan that nobody has seen": {
			func(f *ApplyFacts) { f.Previews[0].Status.Found.Identity.Changes = "other" }, nil, "", "not been shown",
		},
		"an approval from before the previews": {
			func(f *ApplyFacts) { f.Reviews[0].Time = noon.Add(-time.Second) }, nil, "", "approved before",
		},
		"an earlier command that still waits": {
			func(f *ApplyFacts) {
				f.PullRequest.Status.Apply = &api.EarlyApply{Steps: []api.ApplyStep{{Workspace: "prod", Held: true}}}
			}, []string{"dev"}, "dev[]", "prod is not in this command",
		},
		"a base that has moved": {func(f *ApplyFacts) { f.AreCurrent = false }, nil, "", "still being made"},
		"a new head":            {func(f *ApplyFacts) { f.PullRequest.Status.Head = "next" }, nil, "", "new commit"},
	} {
		t.Run(name, func(t *testing.T) {
			f := approvedChanges()
			test.edit(&f)
			verdict := JudgeApply(api.Command{Head: "head", Workspaces: test.names}, f, noon)
			assert.Contains(t, strings.Join(verdict.Remarks, " "), test.remark)
			if require.Equal(t, test.steps == "", verdict.Apply == nil, verdict.Remarks); test.steps != "" {
				var steps []string
				for _, step := range verdict.Apply.Steps {
					steps = append(steps, fmt.Sprint(step.Workspace, step.After))
				}
				assert.Equal(t, test.steps, strings.Join(steps, " "))
			}
		})
	}
}

func TestStrangersGetFewReplies(t *testing.T) {
	status := &api.PullRequestStatus{ForgeView: api.ForgeView{Head: "head"}}
	var comments []forgeapi.Comment
	for id := range int64(500) {
		author := forgeapi.User{Name: fmt.Sprint("stranger", id/5)}
		comments = append(comments, forgeapi.Comment{ID: id + 1, Author: author, Body: "magos apply"})
	}
	answerAll(status, ForgeFacts{Heard: Hear(status, comments)}, false)
	assert.Len(t, status.Conversation.Replies, maxStrangers)
	assert.Empty(t, status.Conversation.Commands)
}

package functions_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAPullRequestOf200WorkspacesCostsFewCallsAndOutlastsTheForgesFaults(t *testing.T) {
	const count = 200
	h, forge := begin(t, 0), forges.NewLocal(t, "github")
	repo := fleet.RepositoryIn(h, forge.Repo, count)
	p := story.Previewing(h, forge, story.Project(h), api.PullRequests{})
	workspaces := repo.Workspaces(h, "env", count)
	for _, ws := range workspaces {
		ws.Spec.Source.RepoURL = forge.RepoURL()
	}
	repo.Seed(h, workspaces)
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 2)

	t.Log("its hook is lost, and the sweep finds it")
	head := forge.Push("feature", map[string]string{fleet.SharedFile: "# changed"})
	number := forge.Open("feature")
	functions.Send(routes.Schedule, fleet.Ping(h, true))
	jobs.Await(count)
	p.AwaitComment(number, "Planning")
	h.Eventually("its status", func() bool { return forge.Status(head) != "" })
	finish := func(some []fleet.Job) {
		fleet.Each(h, some, func(job fleet.Job) error {
			fleet.Finish(h, job.Name,
				api.RunStatus{Summary: &api.PlanSummary{HasChanges: true, Update: 1, Digest: "same"}})
			return nil
		})
	}
	finish(jobs.Started()[:count/2])

	t.Log("the forge limits its rate, and then goes down")
	var failures atomic.Int32
	forge.Instead(func(w http.ResponseWriter, _ *http.Request) bool {
		switch failures.Add(1) {
		case 1:
			forge.RateLimit(w, 3)
		case 2, 3:
			w.WriteHeader(http.StatusBadGateway)
		default:
			return false
		}
		return true
	})
	finish(jobs.Started()[count/2:])
	h.Eventually("a green status", func() bool {
		functions.Tick()
		return forge.Status(head) == "success"
	})
	p.AwaitComment(number, "Changes in 200 of 200 Workspaces", "and 190 more")
	assert.Equal(t, []string{"pending", "success"}, forge.Statuses(head))
	assert.Greater(t, failures.Load(), int32(3))
	assert.Len(t, jobs.Started(), count)
	t.Logf("%d calls: %v", len(forge.Calls()), forge.Calls())
	assert.LessOrEqual(t, len(forge.Calls()), 60)

	p.Listen()
	forge.Close(number)
	p.AwaitComment(number, "Closed")
	assert.Empty(t, p.Previews())
}

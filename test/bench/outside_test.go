//go:build bench

package bench_test

import (
	"fmt"
	"testing"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func silent(t *testing.T) {
	const repositories = 1000
	h := withProject(harness.Alone(t))
	repo := fleet.NewRepository(h, 1)
	all := fleet.Poll(repo.Workspaces(h, "app", repositories+1))
	repo.Seed(h, all)
	healthy := all[repositories]
	jobs, _ := fleet.WatchJobs(h)
	fleet.MoveTo(h, gitserver.NewSilent(t), all[:repositories])
	functions := fleet.Serve(h)
	var toJob, whole []time.Duration
	for range *repeats {
		repo.Commit(map[string]string{healthy.Spec.Source.Path + "/more.tf": "# " + time.Now().String()})
		number, began := len(jobs.Started())+1, time.Now()
		whole = append(whole, timeOf(functions.Tick))
		job := jobs.Await(number)
		toJob = append(toJob, job.Seen.Sub(began))
		fleet.Finish(h, job.Name, repo.NoChanges()(healthy))
		story.AwaitEnd(h, healthy.Name, int64(number+1))
		functions.Settle()
	}
	report(t, line{"A tick to a healthy host's plan Job, with 1,000 repositories on a silent one", show(toJob),
		"the whole tick: " + show(whole), "that tick", median(toJob) < time.Minute})
}

// outwaitListLimit keeps the set-up's lists out of a figure. The API server asks etcd whether its cache of a kind is
// current at most every 100 ms, and holds a list until it may ask again.
func outwaitListLimit() { time.Sleep(110 * time.Millisecond) }

func preview(t *testing.T) {
	const rounds = 11
	h, forge := harness.Alone(t), forges.NewLocal(t, "github")
	forge.Push("main", oneResource())
	p := story.Previewing(h, forge, story.Project(h), api.PullRequests{})
	ws := p.Root("app")
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Serve(h)
	p.Listen()
	h.Create(ws)
	finish := func(job fleet.Job, commit string) {
		fleet.Finish(h, job.Name, api.RunStatus{Commit: commit, Summary: &api.PlanSummary{}})
		harness.Await(h, ws.Name, "rest", func(ws *api.Workspace) bool { return !ws.Status.Run.Open() })
		functions.Settle()
	}
	finish(jobs.Await(1), "")
	var previews, pushes []time.Duration
	for i := range rounds {
		// Both times begin when the forge sends its hook.
		outwaitListLimit()
		commit := forge.Push("main", oneResource())
		job := jobs.Await(2*i + 2)
		pushes = append(pushes, job.Seen.Sub(forge.LastHook()))
		finish(job, commit)

		branch := fmt.Sprint("feature-", i)
		forge.Push(branch, oneResource())
		functions.Settle()
		outwaitListLimit()
		number := forge.Open(branch)
		previews = append(previews, jobs.Await(2*i+3).Seen.Sub(forge.LastHook()))
		forge.Close(number)
		p.AwaitNothingLeft()
		functions.Settle()
	}
	reportRatio(t, "Pull-request event to its preview's Job, warm, local forge", previews, "a push's", pushes, 2)
}

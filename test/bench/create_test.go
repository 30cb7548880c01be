//go:build bench

package bench_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// withProject returns a fresh namespace that has the Project.
func withProject(cluster *harness.H, sets ...string) *harness.H {
	h := cluster.Sibling()
	h.Create(story.Project(h, sets...))
	return h
}

// awaitPods lets the Job controller finish, so that its work falls into no later measurement.
func awaitPods(h *harness.H, jobs *fleet.Jobs) {
	started := jobs.Started()
	for _, job := range started[max(0, len(started)-10):] {
		harness.Await(h, job.Name, "a pod", func(job *batchv1.Job) bool { return job.Status.Active > 0 })
	}
}

// toPlanJobs creates Workspaces, and returns the time from the first request to the last plan Job.
func toPlanJobs(h *harness.H, jobs *fleet.Jobs, workspaces []*api.Workspace) time.Duration {
	before, began := len(jobs.Started()), time.Now()
	fleet.Each(h, workspaces, func(ws *api.Workspace) error { return h.Client.Create(h.T.Context(), ws) })
	defer awaitPods(h, jobs)
	return jobs.Await(before + len(workspaces)).Seen.Sub(began)
}

// oneByOne times each of some new Workspaces, after a few that warm the connections up.
func oneByOne(h *harness.H, repo fleet.Repository, prefix string) (times []time.Duration) {
	const warmUp, timed = 2, 11
	jobs, stop := fleet.WatchJobs(h)
	defer stop()
	for _, ws := range repo.Workspaces(h, prefix, warmUp+timed) {
		times = append(times, toPlanJobs(h, jobs, []*api.Workspace{ws}))
	}
	return times[warmUp:]
}

func newWorkspace(t *testing.T) {
	cluster := harness.Alone(t)
	repo := fleet.NewRepository(cluster, 1)
	var ours, floor []time.Duration
	const rounds = 3
	for range rounds {
		h := withProject(cluster)
		stop := startFloor(h)
		floor = append(floor, oneByOne(h, repo, "floor")...)
		stop()
		functions := fleet.Serve(h)
		ours = append(ours, oneByOne(h, repo, "new")...)
		functions.Stop()
	}
	reportRatio(t, "New Workspace to plan Job, warm", ours, "floor", floor, 2)
}

func burst(t *testing.T) {
	const size = 1000
	cluster := harness.Alone(t)
	repo := fleet.NewRepository(cluster, size)
	var ours, floor []time.Duration
	var writes, reads []float64
	for range *repeats {
		h := withProject(cluster)
		jobs, stopWatching := fleet.WatchJobs(h)
		stop := startFloor(h)
		profiled(h, "burst-floor", func() {
			floor = append(floor, toPlanJobs(h, jobs, repo.Workspaces(h, "floor", size)))
		})
		stop()

		functions := fleet.Serve(h)
		profiled(h, "burst", func() { ours = append(ours, toPlanJobs(h, jobs, repo.Workspaces(h, "new", size))) })
		requests := functions.Settle()
		functions.Stop()
		stopWatching()
		t.Log(requests.Tally())
		writes, reads = append(writes, float64(requests.Writes())/size), append(reads, float64(requests.Reads())/size)
		require.Len(t, jobs.Started(), 2*size)
	}
	reportRatio(t, "Burst of 1,000 Workspaces to the last plan Job", ours, "floor", floor, 2)
	report(t, line{"Requests for each of them", fmt.Sprintf("%.2f writes, %.2f reads", median(writes), median(reads)),
		"floor: 3 writes, 0 reads", "10 reads", median(reads) <= 10})
}

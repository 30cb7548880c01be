//go:build bench

package bench_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const mainRef = "refs/heads/main"

func changeSharedModule(repo fleet.Repository) (commit string) {
	return repo.Commit(map[string]string{fleet.SharedFile: "# " + time.Now().String()})
}

func push(t *testing.T) {
	const pushes = 21
	h := withProject(harness.Alone(t))
	repo := fleet.NewRepository(h, 1)
	ws := repo.Workspaces(h, "app", 1)[0]
	repo.Seed(h, []*api.Workspace{ws})
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Serve(h)
	var ours, clones []time.Duration
	for i := range 1 + pushes {
		commit, began := changeSharedModule(repo), time.Now()
		h.Push(repo.URL, mainRef, commit)
		job := jobs.Await(i + 1)
		ours = append(ours, job.Seen.Sub(began))
		fleet.Finish(h, job.Name, repo.NoChanges()(ws))
		require.Equal(t, commit, story.AwaitEnd(h, ws.Name, int64(i+2)).Status.ObservedRevision)
		functions.Settle()
		clones = append(clones, timeOf(func() { repo.Git("clone", "--bare", "--depth=1", repo.URL, t.TempDir()) }))
	}
	report(t, line{"Signed push to plan Job, warm, local git", show(ours[1:]),
		"`git clone --depth=1`: " + show(clones[1:]),
		"250 ms", median(ours[1:]) <= 250*time.Millisecond})
}

const fanOutSize = 500

// wave is what one cause cost until all its Workspaces had a plan Job.
type wave struct {
	times                           []time.Duration
	writes, reads, lookUps, fetches []int
}

func (w *wave) measure(h *harness.H, repo fleet.Repository, functions *fleet.Functions, cause func()) {
	jobs, stop := fleet.WatchJobs(h)
	defer stop()
	functions.Settle()
	lookUps, fetches, began := repo.LookUps(), repo.Fetches(), time.Now()
	cause()
	w.times = append(w.times, jobs.Await(fanOutSize).Seen.Sub(began))
	awaitPods(h, jobs)
	requests := functions.Settle()
	h.T.Log(requests.Tally())
	require.Len(h.T, jobs.Started(), fanOutSize)
	w.writes, w.reads = append(w.writes, requests.Writes()), append(w.reads, requests.Reads())
	w.lookUps, w.fetches = append(w.lookUps, repo.LookUps()-lookUps), append(w.fetches, repo.Fetches()-fetches)
}

func (w *wave) report(t *testing.T, cause string, floor []time.Duration) {
	reportRatio(t, cause+" to the last of 500 plan Jobs", w.times, "floor", floor, 2)
	writes, reads := float64(median(w.writes))/fanOutSize, float64(median(w.reads))/fanOutSize
	report(t, line{"Requests for each of them", fmt.Sprintf("%.1f writes, %.1f reads", writes, reads),
		"floor: 3 writes", "6 reads", reads <= 6})
	report(t,
		line{"Its git requests", fmt.Sprintf("look-ups: %d, fetches: %d", median(w.lookUps), median(w.fetches)), "",
			"1 of each", median(w.lookUps) <= 1 && median(w.fetches) <= 1})
}

func fanOut(t *testing.T) {
	cluster := harness.Alone(t)
	var pushed, rotated wave
	var answers, lonelyAnswers, floor []time.Duration
	for range *repeats {
		h := withProject(cluster)
		repo, lonely := fleet.NewRepository(h, fanOutSize), fleet.NewRepository(h, 1)
		repo.Seed(h, repo.Workspaces(h, "app", fanOutSize))
		lonely.Seed(h, lonely.Workspaces(h, "lonely", 1))
		functions := fleet.Serve(h)
		for range 2 { // The first warms the connections up.
			commit := lonely.Commit(map[string]string{"README": time.Now().String()})
			lonelyAnswers = append(lonelyAnswers, timeOf(func() { h.Push(lonely.URL, mainRef, commit) }))
			functions.Settle()
		}
		lonelyAnswers = append(lonelyAnswers[:len(lonelyAnswers)-2], lonelyAnswers[len(lonelyAnswers)-1])
		commit := changeSharedModule(repo)
		pushed.measure(h, repo, functions, func() {
			answers = append(answers, timeOf(func() { h.Push(repo.URL, mainRef, commit) }))
		})
		functions.Stop()

		h = withProject(cluster, "shared")
		secret := story.Secret(h, "password", "key", "one")
		h.Create(secret, story.Set(h, "shared", story.FromSecret("password", secret.Name, "key")))
		repo.Seed(h, repo.Workspaces(h, "app", fanOutSize))
		functions = fleet.Serve(h)
		rotated.measure(h, repo, functions, func() { h.Edit(secret, func() { secret.Data["key"] = []byte("two") }) })
		functions.Stop()

		h = withProject(cluster)
		repo.Seed(h, repo.Workspaces(h, "app", fanOutSize))
		floor = append(floor, fanOutFloor(h))
	}
	report(t, line{"The webhook's answer to a push that reaches 500", show(answers),
		"one that reaches 1: " + show(lonelyAnswers),
		"100 ms", median(answers) <= 100*time.Millisecond})
	pushed.report(t, "That push", floor)
	rotated.report(t, "A rotation", floor)
}

//go:build bench

package bench_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	processes "github.com/magos-serverless/magos/test/support/program"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// localMode is a cluster whose pods run, with the functions.
type localMode struct {
	*harness.H
	functions *fleet.Functions
	runner    string
}

func startLocalMode(t *testing.T, edits ...func(*settings.Settings)) localMode {
	runner := testtools.Build(t, "./cmd/runner")
	h := withProject(harness.AloneWith(t, map[string][]string{runprotocol.Command: {runner}, "true": {"/bin/true"}}))
	for _, edit := range edits {
		edit(&h.Settings)
	}
	return localMode{h, fleet.Serve(h), runner}
}

func oneResource() map[string]string {
	return map[string]string{"app/main.tf": fmt.Sprintf(`resource "terraform_data" "it" { input = %d }`,
		time.Now().UnixNano())}
}

func (l localMode) follow(name string, repo *gitserver.Repo) {
	ws := story.Git(l.H, name, repo.URL)
	ws.Spec.Source.Path = "app"
	l.Create(ws)
	story.AwaitEnd(l.H, name, 1)
}

func (l localMode) pushToApplied(repo *gitserver.Repo) time.Duration {
	return l.timePush(repo, oneResource())
}

// timePush waits afterwards until the Jobs have ended, and all has been heard.
func (l localMode) timePush(repo *gitserver.Repo, files map[string]string) time.Duration {
	commit, applied := repo.Commit(files), make(chan time.Time, 100)
	defer l.settle()
	defer fleet.Watch(l.H, &api.Workspace{}, func(change kube.Change) {
		var ws api.Workspace
		if json.Unmarshal(change.Object, &ws) == nil && ws.Status.ObservedRevision == commit &&
			ws.Status.Phase == api.PhaseApplied {
			applied <- time.Now()
		}
	})()
	began := time.Now()
	l.Push(repo.URL, mainRef, commit)
	l.Eventually("the apply", func() bool { return len(applied) > 0 })
	return (<-applied).Sub(began)
}

func (l localMode) settle() {
	l.Eventually("the Jobs to end", func() bool {
		var jobs batchv1.JobList
		l.List("", &jobs)
		return !slices.ContainsFunc(jobs.Items, func(job batchv1.Job) bool { return execution.End(&job) == nil })
	})
	l.functions.Settle()
}

// applyByHand has a local state.
func applyByHand(t *testing.T, clone ...[]string) (total time.Duration) {
	dir, tofu := t.TempDir(), testtools.Path(t, "tofu")
	for _, args := range clone {
		total += timed(t, dir, nil, args...)
	}
	for _, args := range [][]string{{"init"}, {"plan", "-out=plan"}, {"show", "-json", "plan"}, {"apply", "plan"}} {
		total += timed(t, dir, nil, append([]string{tofu, "-chdir=app"}, args...)...)
	}
	return total
}

// countDeliveries counts as a Broker delivers, which merges no events.
func (l localMode) countDeliveries(work func()) int {
	var count atomic.Int64
	sources, err := relay.NewSources(l.Config, l.Settings, func(_ context.Context, e event.Event) error {
		if hint, _ := host.HintOf(e); !strings.HasPrefix(hint.Name, fleet.MarkerPrefix) {
			count.Add(int64(len(routes.Subscribers(e))))
		}
		return nil
	})
	require.NoError(l.T, err)
	sources.Pings = nil
	ctx, cancel := context.WithCancel(l.T.Context())
	defer cancel()
	go sources.Run(ctx)
	<-sources.Ready()
	before := l.functions.HandedOn.Load()
	work()
	return int(count.Load() + l.functions.HandedOn.Load() - before)
}

// countWrites is how far etcd's revision moves, whoever writes. Settling has writes of its own, which are taken off.
func (l localMode) countWrites(work func()) int {
	revision := func() int {
		var list api.ProjectList
		l.List("", &list)
		number, err := strconv.Atoi(list.ResourceVersion)
		require.NoError(l.T, err)
		return number
	}
	before, markers := revision(), l.functions.Markers()
	work()
	l.settle()
	return revision() - before - 2*(l.functions.Markers()-markers)
}

func applied(t *testing.T) {
	const rounds = 7
	l, repo := startLocalMode(t), gitserver.NewRepo(t)
	repo.Commit(oneResource())
	l.follow("app", repo)
	l.settle()
	var ours, hand []time.Duration
	var deliveries, checks, checkDeliveries, bare []int
	for range rounds {
		ours = append(ours, l.pushToApplied(repo))
		hand = append(hand, applyByHand(t, []string{"git", "clone", "--depth=1", repo.URL, "."}))
		deliveries = append(deliveries, l.countDeliveries(func() { l.pushToApplied(repo) }))
	}
	reportRatio(t, "Signed push to `Applied`, one resource", ours, "by hand", hand, 2.5)
	report(t, line{
		"Deliveries to functions for it", fmt.Sprint(median(deliveries)), "", "16", median(deliveries) <= 16,
	})

	ourEvents := func() int {
		return strings.Count(l.Kubectl("get", "events", "--field-selector", "source=magos", "-o", "name"), "\n")
	}
	eventsBefore := ourEvents()
	for i := range rounds {
		checks = append(checks, l.countWrites(l.checkForDrift)-1)
		checkDeliveries = append(checkDeliveries, l.countDeliveries(func() { l.checkForDrift(); l.settle() }))
		bare = append(bare, l.countWrites(func() { l.bareJob(i) }))
	}
	events := ourEvents() - eventsBefore
	report(t, line{"Writes to etcd for an uneventful drift check",
		fmt.Sprintf("%d, with %d Events of ours", median(checks), events/rounds),
		fmt.Sprint("a bare Job, and deleting the one before: ", median(bare)), "5 more, and no Event",
		median(checks) <= median(bare)+5 && events == 0})
	report(t, line{"Deliveries for it", fmt.Sprint(median(checkDeliveries)), "", "4", median(checkDeliveries) <= 4})
}

func (l localMode) bareJob(number int) {
	l.Create(&batchv1.Job{ObjectMeta: l.Meta(fmt.Sprint("bare-", number)), Spec: batchv1.JobSpec{
		Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever, ServiceAccountName: api.DefaultServiceAccount,
			Containers: []corev1.Container{{Name: "bare", Image: "none", Command: []string{"true"}}},
		}},
	}})
	if number > 0 {
		story.Delete(l.H, &batchv1.Job{ObjectMeta: l.Meta(fmt.Sprint("bare-", number-1))})
	}
}

// runnersPeak looks at the runner processes often while work goes on.
func (l localMode) runnersPeak(work func()) (peak float64) {
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for {
			for _, pid := range processes.Descendants(os.Getpid()) {
				if strings.HasPrefix(processes.CommandLine(pid), l.runner) {
					peak = max(peak, peakMemory(pid))
				}
			}
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	work()
	close(done)
	watching.Wait()
	return peak
}

// bloat measures what a repository costs that holds much which no module reads.
func bloat(t *testing.T) {
	l, large := startLocalMode(t), make([]byte, 150_000_000)
	_, _ = rand.Read(large)
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"data/large": string(large)})
	repo.Git("repack", "-adq")
	repo.Commit(oneResource())
	l.follow("large", repo)
	for _, server := range []string{"a forge", "a server that sends every file"} {
		repo.SendsWholeCommits = server != "a forge"
		var growth, idle, runner []float64
		for i := range *repeats {
			runner = append(runner, l.runnersPeak(func() { l.pushToApplied(repo) }))
			commit := repo.Commit(map[string]string{"README": fmt.Sprint(server, i)})
			peakFor := func(repoURL string) float64 {
				_, peak := programOf(l.H, routes.GitPush).ask(t, func(url string) error {
					return relay.Post(nil, url)(t.Context(), pushEvent(l.H, repoURL))
				})
				return peak
			}
			idle = append(idle, peakFor("http://127.0.0.1/absent"))
			growth = append(growth, peakFor(repo.URL)-idle[i])
			require.Equal(t, commit, story.Current(l.H, "large").Status.LastSuccess.CheckedCommit)
		}
		report(t, line{"A README push beside a 150 MB file, on " + server + ": growth of the function",
			fmt.Sprintf("%.0f MiB", median(growth)), fmt.Sprintf("a push for nobody: %.0f MiB in all", median(idle)),
			"32 MiB", median(growth) <= 32})
		report(t, line{"The runner beside that file", fmt.Sprintf("%.0f MiB", median(runner)), "", "128 MiB",
			median(runner) > 0 && median(runner) <= 128})
	}

	repo = gitserver.NewRepo(t)
	repo.CommitMany("data", 50_000)
	repo.Git("repack", "-adq")
	repo.Commit(oneResource())
	l.follow("many", repo)
	var ours, hand []time.Duration
	for range *repeats {
		ours = append(ours, l.pushToApplied(repo))
		hand = append(hand, applyByHand(t,
			[]string{"git", "clone", "--depth=1", "--filter=blob:none", "--sparse", repo.URL, "."},
			[]string{"git", "sparse-checkout", "set", "app"}))
	}
	reportRatio(t, "Signed push to `Applied` beside 50,000 files", ours, "by hand, with a sparse clone", hand, 1.5)
}

package functions_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/functions/pullrequest"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/roundtrip"
	"github.com/magos-serverless/magos/test/support/story"
)

var roots = flag.Int("roots", 3, "the smaller of the two pull requests whose reads are compared")

// proposed is a pull request that changes every root, and the one function that follows it, by a clock of its own.
type proposed struct {
	story.Pulls
	forge  *forges.Local
	jobs   *fleet.Jobs
	number int64
	head   string

	env       host.Env
	handle    host.Handler
	woken     []event.Event
	ahead     time.Duration
	bytesRead atomic.Int64
}

type countedBody struct {
	io.ReadCloser
	total *atomic.Int64
}

func (b countedBody) Read(into []byte) (int, error) {
	count, err := b.ReadCloser.Read(into)
	b.total.Add(int64(count))
	return count, err
}

func propose(t *testing.T, count int, maxRunners int32) *proposed {
	h, forge := begin(t, maxRunners), forges.NewLocal(t, "github")
	repo := fleet.RepositoryIn(h, forge.Repo, count)
	p := &proposed{Pulls: story.Previewing(h, forge, story.Project(h), api.PullRequests{}), forge: forge}
	workspaces := repo.Workspaces(h, "env", count)
	for _, ws := range workspaces {
		ws.Spec.Source.RepoURL = forge.RepoURL()
	}
	repo.Seed(h, workspaces)
	p.jobs, _ = fleet.WatchJobs(h)

	config := h.AsFunction(routes.PullRequest)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundtrip.Func(func(request *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(request)
			if err == nil && request.Method == http.MethodGet {
				response.Body = countedBody{response.Body, &p.bytesRead}
			}
			return response, err
		})
	})
	p.env = h.Env(routes.PullRequest)
	p.env.Client, p.env.Now = h.ClientFor(config), func() time.Time { return time.Now().Add(p.ahead) }
	p.env.Send = func(_ context.Context, e event.Event) error { p.woken = append(p.woken, e); return nil }
	p.handle = pullrequest.New(p.env)
	p.head = forge.Push("feature", map[string]string{fleet.SharedFile: "# changed"})
	p.number = forge.Open("feature")
	return p
}

// deliver also delivers what the function sends itself.
func (p *proposed) deliver(e event.Event) {
	p.T.Helper()
	for p.woken = append(p.woken, e); len(p.woken) > 0; p.woken = p.woken[1:] {
		require.NoError(p.T, p.handle(p.T.Context(), p.woken[0]))
	}
}

func (p *proposed) sweep() {
	p.T.Helper()
	e := event.New()
	e.SetType(events.TypePreviewsDue)
	require.NoError(p.T, e.SetData(event.ApplicationJSON, events.PreviewsDue{Namespace: p.Namespace}))
	p.deliver(e)
}

// finish has a runner report a change of its output, and tells the function that the runner has ended.
func (p *proposed) finish(job fleet.Job) {
	p.T.Helper()
	pod := fleet.Report(p.H, job.Name, api.RunStatus{
		Summary:        &api.PlanSummary{HasChanges: true, Update: 1, Digest: "same"},
		PlannedOutputs: []api.PlannedOutput{{Output: api.Output{Name: "id", Digest: "new"}}},
	})
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: names.JobPreview, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}},
	}
	p.deliver(p.Event("previews", kube.VerbUpdate, pod))
}

// close leaves nothing for the pings of later tests.
func (p *proposed) close() {
	p.T.Helper()
	p.forge.Close(p.number)
	p.sweep()
	assert.Empty(p.T, p.Previews())
}

func TestALargePullRequestReadsNoMoreForEachRootThanASmallOne(t *testing.T) {
	for _, maxRunners := range []int32{0, 3} {
		var perRoot []int64
		for _, count := range []int{*roots, 10 * *roots} {
			t.Run(fmt.Sprintf("cap=%d,roots=%d", maxRunners, count), func(t *testing.T) {
				p := propose(t, count, maxRunners)
				p.sweep()
				for i := range count {
					p.finish(p.jobs.Await(i + 1))
				}
				perRoot = append(perRoot, p.bytesRead.Load()/int64(count))
				t.Logf("%d bytes read for each root", perRoot[len(perRoot)-1])
				assert.Equal(t, []string{"pending", "success"}, p.forge.Statuses(p.head))
				assert.Len(t, p.jobs.Started(), count)
				p.close()
			})
		}
		if len(perRoot) == 2 {
			assert.LessOrEqual(t, perRoot[1], perRoot[0], "with a cap of %d", maxRunners)
		}
	}
}

func TestADownstreamPreviewOutlastsATimeOutOfGit(t *testing.T) {
	p := propose(t, 1, 0)
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"main.tf": "variable \"given\" {}\n"})
	var timesOut atomic.Bool
	git := repo.Handler()
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if timesOut.Load() {
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		git.ServeHTTP(w, request)
	}))
	defer gateway.Close()
	app := story.Git(p.H, "app", gateway.URL+"/acme/infra.git")
	app.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"given": "${{ tfworkspace:env-0:outputs.id }}"}`)}
	p.Create(app)
	require.NoError(t, advance.New(p.Env(routes.Workspace)).Advance(t.Context(), p.Namespace, app.Name))
	awaitPreviewJob := func(workspace string) fleet.Job {
		jobs := story.Jobs(p.H, workspace, names.JobPreview)
		require.Len(t, jobs, 1, "%v", p.forge.Comments(p.number))
		return fleet.Job{Name: jobs[0].Name}
	}
	p.sweep()

	timesOut.Store(true)
	p.finish(awaitPreviewJob("env-0"))
	assert.Equal(t, "pending", p.forge.Status(p.head))

	timesOut.Store(false)
	p.ahead = time.Minute
	p.sweep()
	p.finish(awaitPreviewJob("app"))
	assert.Equal(t, []string{"pending", "success"}, p.forge.Statuses(p.head))
	p.close()
}

func TestAPreviewThatCannotMountASecretNamesItAndGivesUpItsSlot(t *testing.T) {
	p := propose(t, 2, 1)
	p.sweep()
	stuck := p.jobs.Await(1)
	pod := fleet.AwaitPod(p.H, stuck.Name)
	harness.Await(p.H, stuck.Name, "to start", func(job *batchv1.Job) bool { return job.Status.StartTime != nil })
	p.Create(&corev1.Event{
		ObjectMeta: p.Meta("mount"), Reason: "FailedMount",
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: p.Namespace, Name: pod.Name, UID: pod.UID},
		Message:        `MountVolume.SetUp failed for volume "keys" : secret "cloud-keys" not found`,
	})
	p.ahead = 4 * time.Minute
	p.sweep()
	require.Len(t, story.Jobs(p.H, stuck.Workspace, names.JobPreview), 1, "the Secret may still come")

	p.ahead = 6 * time.Minute
	p.sweep()
	require.Empty(t, story.Jobs(p.H, stuck.Workspace, names.JobPreview))
	p.finish(p.jobs.Await(2))
	ledger, err := pool(p.H).Read(t.Context())
	require.NoError(t, err)
	assert.Empty(t, ledger.Holders)
	assert.Equal(t, "failure", p.forge.Status(p.head))
	assert.NotContains(t, p.AwaitComment(p.number, `secret "cloud-keys" not found`).Body, "time limit")
	p.close()
}

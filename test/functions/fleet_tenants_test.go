package functions_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/due"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestASilentHostHoldsUpNoOtherAndIsNamedOnItsWorkspaces(t *testing.T) {
	h := begin(t, 0)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 1)
	all := fleet.Poll(repo.Workspaces(h, "app", 89))
	repo.Seed(h, all)
	fleet.MoveTo(h, gitserver.NewSilent(t), all[:88])
	commit := repo.Commit(map[string]string{fleet.SharedFile: "# changed"})
	functions := fleet.Start(h, 1)
	functions.Tick()
	assert.Equal(t, commit, story.Current(h, "app-88").Status.Run.DetectedRevision)
	warned := func(ws *api.Workspace) bool {
		return strings.Contains(fmt.Sprint(ws.Status.Warnings), "GitUnreachable")
	}
	for _, name := range []string{"app-0", "app-87"} {
		assert.EqualValues(t, 1, harness.Await(h, name, "a warning", warned).Status.Run.Number)
	}
	assert.False(t, warned(story.Current(h, "app-88")))

	t.Log("the warning goes when git answers")
	story.Annotate(h, "app-88", api.AnnotationGitUnreachable, "earlier")
	harness.Await(h, "app-88", "a warning", warned)
	h.Push(repo.URL, "refs/heads/main", commit)
	harness.Await(h, "app-88", "no warning", func(ws *api.Workspace) bool { return !warned(ws) })
}

func TestASlotComesBackFromANamespaceThatLeftTheSelector(t *testing.T) {
	h := begin(t, 1)
	h.Settings.NamespaceSelector = "managed=" + h.Namespace
	h.Kubectl("label", "namespace", h.Namespace, h.Settings.NamespaceSelector)
	h.Create(story.Project(h))
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 1)
	h.Create(story.Inline(h, "app", "locals {}"))
	job := jobs.Await(1).Name
	functions.Settle()
	h.Kubectl("label", "namespace", h.Namespace, "managed-")
	functions.Tick()
	assert.Equal(t, []string{"app"}, holders(h), "its runner is still at work")

	fleet.Finish(h, job, api.RunStatus{Summary: &api.PlanSummary{}})
	h.Eventually("the slot to come back", func() bool { functions.Tick(); return len(holders(h)) == 0 })
}

func endBesideSidecar(h *harness.H, pod *corev1.Pod) {
	ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
	pod.ResourceVersion, pod.Status.Phase = "", corev1.PodRunning
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: "linkerd-proxy", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
		{Name: pod.Labels[api.LabelJobType], State: ended},
	}
	require.NoError(h.T, h.Client.UpdateStatus(h.T.Context(), pod))
}

func TestARunMovesOnWhenItsRunnerEndsBehindASidecar(t *testing.T) {
	h := begin(t, 1)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 1)
	drifting := repo.Workspaces(h, "app", 1)
	repo.Seed(h, drifting)
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 1)
	functions.Settle()

	t.Log("a tick does not read a Workspace at rest")
	for _, selector := range due.Selectors(time.Now(), time.Minute) {
		assert.NotContains(t, h.Kubectl("get", "workspaces", "--field-selector", selector), "app-0")
	}
	before := h.Kubectl("get", "events", "--field-selector", "source=magos", "-o", "name")
	fleet.MakeRealRunsDue(h, drifting)
	functions.Tick()
	job := jobs.Await(1).Name
	found := repo.NoChanges()(drifting[0])
	found.State = &api.StateInfo{Backend: "s3"}
	endBesideSidecar(h, fleet.Report(h, job, found))
	assert.Equal(t, api.ResultNoChanges, story.AwaitEnd(h, "app-0", 2).Status.Run.Result())
	functions.Settle()
	assert.Empty(t, holders(h))
	assert.NotContains(t, h.Kubectl("get", "jobs"), job, "the sidecar is not left running")
	assert.Equal(t, before, h.Kubectl("get", "events", "--field-selector", "source=magos", "-o", "name"),
		"an uneventful drift check leaves no Event")

	t.Log("a state's reader that is killed is missed at once")
	h.Create(&api.Operation{
		ObjectMeta: h.Meta("read"),
		Spec:       api.OperationSpec{Workspace: "app-0", Type: api.OperationRead, RequestedBy: "admin"},
	})
	endBesideSidecar(h, fleet.AwaitPod(h, jobs.Await(2).Name))
	harness.Await(h, "read", "to fail", func(o *api.Operation) bool { return o.Status.Result == api.ResultFailed })
}

func TestRepeatsOfOnePushAskGitOnceAndWakeNoOtherFunction(t *testing.T) {
	f := newFixture(t)
	f.applied("app")
	f.env.Send = func(_ context.Context, e event.Event) error {
		assert.Equal(t, events.TypeDue, e.Type(), "there is no claim and no pull request")
		return nil
	}
	push, tracker, before := f.hint(), f.tracker(), f.repo.LookUps()
	push.Commit = f.repo.Commit(files{"README": "new"})
	require.NoError(t, parallel.ForEach(t.Context(), make([]int, 200), func(*int) error {
		repeat := push
		repeat.Delivery = rand.Text()
		return tracker.Push(t.Context(), repeat)
	}))
	assert.Equal(t, 1, f.repo.LookUps()-before)
	assert.Equal(t, push.Commit, story.Current(f.H, "app").Status.LastSuccess.CheckedCommit)

	t.Log("a return to that commit is no repeat")
	first := push
	push.Commit = f.repo.Commit(files{"README": "newer"})
	require.NoError(t, tracker.Push(t.Context(), push))
	f.repo.Git("reset", "--hard", first.Commit)
	require.NoError(t, tracker.Push(t.Context(), first))
	assert.Equal(t, first.Commit, story.Current(f.H, "app").Status.LastSuccess.CheckedCommit)
}

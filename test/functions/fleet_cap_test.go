package functions_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestCapHoldsAcrossReplicasAndRestartsAndUrgentRunsGoFirst(t *testing.T) {
	const limit, replicas, due = 5, 3, 12
	h := begin(t, limit)
	h.Create(story.Project(h))
	repo, pushedRepo := fleet.NewRepository(h, due), fleet.NewRepository(h, 1)
	drifting := repo.Workspaces(h, "drift", due)
	repo.Seed(h, drifting)
	pushedRepo.Seed(h, pushedRepo.Workspaces(h, "pushed", 1))
	fleet.MakeRealRunsDue(h, drifting)
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, replicas)
	noChanges, finished := repo.NoChanges(), 1
	finishNext := func() {
		finished++
		job := jobs.Await(finished)
		fleet.Finish(h, job.Name, noChanges(story.Current(h, job.Workspace)))
	}

	t.Log("a plan that waits for approval holds no slot")
	gated := repo.Workspaces(h, "gated", 1)[0]
	gated.Spec.AutoApply = new(false)
	h.Create(gated)
	changes := noChanges(gated)
	changes.Summary = &api.PlanSummary{HasChanges: true, Create: 1}
	changes.SavedPlan = &api.Artifact{Store: api.StoreSecret, Name: "plan", Chunks: 1, Digest: "digest"}
	fleet.Finish(h, jobs.Await(1).Name, changes)
	runID := story.AwaitGate(h, gated.Name)
	functions.Settle()
	require.Empty(t, holders(h))

	t.Log("every replica finds every drift check due")
	functions.Tick()
	functions.Settle()
	jobs.Await(1 + limit)
	var queued api.WorkspaceList
	h.List(api.LabelQueued+"="+string(runnerslots.Routine), &queued)
	require.Len(t, queued.Items, due-limit)

	t.Log("a push takes the next free slot")
	h.Push(pushedRepo.URL, "refs/heads/main", pushedRepo.Commit(map[string]string{fleet.SharedFile: "# changed"}))
	story.AwaitReason(h, "pushed-0", api.ReasonQueued)
	finishNext()
	pushed := jobs.Await(2 + limit)
	require.Equal(t, "pushed-0", pushed.Workspace)

	t.Log("new replicas know the slots and the queue, and an approval takes the next free slot")
	functions.Settle()
	functions.Stop()
	functions = fleet.Start(h, replicas)
	functions.Tick()
	story.Annotate(h, gated.Name, api.AnnotationApproved, runID)
	story.AwaitReason(h, gated.Name, api.ReasonQueued)
	require.Len(t, jobs.Started(), 2+limit)
	finishNext()
	approved := jobs.Await(3 + limit)
	require.Equal(t, []string{gated.Name, names.JobApply}, []string{approved.Workspace, approved.Type})

	t.Log("each drift check gets its turn, without another ping")
	functions.Settle()
	noChangesPushed := pushedRepo.NoChanges()
	for finished < 3+due {
		if jobs.Await(finished+1) == pushed {
			finished++
			fleet.Finish(h, pushed.Name, noChangesPushed(story.Current(h, pushed.Workspace)))
		} else {
			finishNext()
		}
	}
	for _, ws := range drifting {
		story.AwaitEnd(h, ws.Name, 2)
	}
	h.Eventually("every slot to be free", func() bool { return len(holders(h)) == 0 })
	functions.Settle()
	assert.Equal(t, limit, jobs.Peak())
	assert.Len(t, jobs.Started(), 3+due)
}

func TestFullProjectWaitsAndBlocksNoOther(t *testing.T) {
	h := begin(t, 3)
	small, other := story.Project(h), &api.Project{ObjectMeta: h.Meta("other")}
	small.Spec.MaxRunners = 2
	h.Create(small, other)
	repo := fleet.NewRepository(h, 1)
	drifting := repo.Workspaces(h, "drift", 2)
	for _, ws := range drifting {
		ws.Spec.ProjectRef.Name = other.Name
	}
	repo.Seed(h, drifting)
	fleet.MakeRealRunsDue(h, drifting)
	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 3)
	found := repo.NoChanges()(drifting[0])
	projectOf := func(number int) string { return story.Current(h, jobs.Await(number).Workspace).Spec.ProjectRef.Name }

	for _, ws := range repo.Workspaces(h, "new", 4) {
		h.Create(ws)
	}
	functions.Settle()
	require.Len(t, holders(h), 2)

	t.Log("urgent runs that their own Project holds back reserve nothing")
	functions.Tick()
	require.Equal(t, other.Name, projectOf(3))
	fleet.Finish(h, jobs.Await(3).Name, found)
	require.Equal(t, other.Name, projectOf(4))

	t.Log("the Project's own slot goes to its next member")
	fleet.Finish(h, jobs.Await(1).Name, found)
	require.Equal(t, small.Name, projectOf(5))
	fleet.Finish(h, jobs.Await(4).Name, found)
	story.AwaitEnd(h, jobs.Await(4).Workspace, 2)
	functions.Settle()
	require.Len(t, holders(h), 2)

	t.Log("raising the Project's cap lets the last one start")
	h.Edit(small, func() { small.Spec.MaxRunners = 3 })
	assert.Equal(t, small.Name, projectOf(6))
	assert.Equal(t, 3, jobs.Peak())
}

func TestTickReclaimsTheSlotsOfCrashedFunctions(t *testing.T) {
	h := begin(t, 3)
	h.Create(story.Project(h))
	repo := fleet.NewRepository(h, 1)
	crashed := repo.Workspaces(h, "crashed", 3)
	repo.Seed(h, crashed)
	for _, ws := range crashed {
		acquired, err := pool(h).Acquire(t.Context(), ws, 0, runnerslots.Urgent)
		require.NoError(t, err)
		require.True(t, acquired)
	}
	// The first stays as it was when its slot was taken, the second has changed since, and the third is gone.
	story.Annotate(h, crashed[1].Name, "example.com/touched", "true")
	require.NoError(t, h.Client.Patch(t.Context(), crashed[2], []byte(`{"metadata":{"finalizers":null}}`)))
	story.Delete(h, crashed[2])

	jobs, _ := fleet.WatchJobs(h)
	functions := fleet.Start(h, 3)
	for _, ws := range repo.Workspaces(h, "new", 3) {
		h.Create(ws)
		story.AwaitReason(h, ws.Name, api.ReasonQueued)
	}
	functions.Settle()
	require.Empty(t, jobs.Started())

	functions.Tick()
	jobs.Await(3)
	assert.Equal(t, []string{"new-0", "new-1", "new-2"}, slices.Sorted(slices.Values(holders(h))))
	harness.Await(h, crashed[0].Name, "to leave the queue", func(ws *api.Workspace) bool {
		return ws.Labels[api.LabelQueued] == ""
	})

	t.Log("a function that was only slow cannot use the slot that it lost")
	crashed[0].Status.Run.Stage = api.StagePlanning
	assert.ErrorContains(t, h.Client.UpdateStatus(t.Context(), crashed[0]), "the object has been modified")
}

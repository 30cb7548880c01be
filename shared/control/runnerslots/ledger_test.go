package runnerslots_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

const namespace = "team"

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

// member creates a Workspace of the Project that its name begins with.
func member(t *testing.T, pool *runnerslots.Pool, name string, queued runnerslots.Priority) *api.Workspace {
	ws := &api.Workspace{ObjectMeta: named(name), Spec: api.WorkspaceSpec{ProjectRef: api.NameRef{Name: name[:1]}}}
	ws.Labels = map[string]string{api.LabelQueued: string(queued)}
	require.NoError(t, pool.Client.Create(t.Context(), ws))
	return ws
}

func acquire(t *testing.T, pool *runnerslots.Pool, ws *api.Workspace, priority runnerslots.Priority) bool {
	projectCap := map[string]int32{"c": 1}[ws.Spec.ProjectRef.Name]
	acquired, err := pool.Acquire(t.Context(), ws, projectCap, priority)
	require.NoError(t, err)
	return acquired
}

// The install has two slots, and the Project c has one.
func newPool() *runnerslots.Pool {
	return &runnerslots.Pool{Client: memapi.New(time.Now), Namespace: "system", Limit: 2}
}

func TestWhoGetsASlot(t *testing.T) {
	const urgent, routine = runnerslots.Urgent, runnerslots.Routine
	for name, test := range map[string]struct {
		holders, waiting, asks string
		priority               runnerslots.Priority
		gets                   bool
	}{
		"the last slot is free":                 {"a1", "", "a2", routine, true},
		"all are taken":                         {"a1 b1", "", "a2", urgent, false},
		"its Project is full":                   {"c1", "", "c2", urgent, false},
		"another Project is full":               {"c1", "", "a1", urgent, true},
		"a routine run leaves it to the urgent": {"a1", "b1", "a2", routine, false},
		"an urgent one does not":                {"a1", "b1", "a2", urgent, true},
		"a full Project reserves nothing":       {"c1", "c2", "a1", routine, true},
	} {
		pool := newPool()
		for holder := range strings.FieldsSeq(test.holders) {
			require.True(t, acquire(t, pool, member(t, pool, holder, ""), urgent))
		}
		for waiting := range strings.FieldsSeq(test.waiting) {
			member(t, pool, waiting, urgent)
		}
		assert.Equal(t, test.gets, acquire(t, pool, member(t, pool, test.asks, ""), test.priority), name)
	}
}

func TestWhenASlotIsFreed(t *testing.T) {
	for name, test := range map[string]struct {
		stage api.Stage
		freed bool
	}{
		"its run may yet be committed": {"", false},
		"its Job runs":                 {api.StageApplying, false},
		"its plan waits":               {api.StagePlanned, true},
		"its run has ended":            {api.StageEnded, true},
	} {
		pool := newPool()
		ws := member(t, pool, "c1", "")
		require.True(t, acquire(t, pool, ws, runnerslots.Urgent))
		require.True(t, acquire(t, pool, ws, runnerslots.Routine), "a holder may ask again")
		if test.stage != "" {
			ws.Status.Run = &api.RunProgress{Stage: test.stage}
			require.NoError(t, pool.Client.UpdateStatus(t.Context(), ws))
		}
		freed, err := pool.Release(t.Context(), namespace, ws.Name)
		require.NoError(t, err)
		assert.Equal(t, test.freed, freed, name)
		assert.Equal(t, test.freed, acquire(t, pool, member(t, pool, "c2", ""), runnerslots.Urgent), name)
	}
}

func TestPreviewsComeBetweenRealChangesAndDriftChecks(t *testing.T) {
	pool := newPool()
	pool.Limit = 3
	preview := func(name string) (run *api.Run, acquired bool) {
		run = &api.Run{ObjectMeta: named(names.Run(name, "p1"))}
		require.NoError(t, kube.IgnoreExists(pool.Client.Create(t.Context(), run)))
		acquired, err := pool.AcquirePreview(t.Context(), run, "a", 0)
		require.NoError(t, err)
		return run, acquired
	}
	first, _ := preview("one")
	_, second := preview("two")
	_, third := preview("three")
	assert.Equal(t, []bool{true, false}, []bool{second, third}, "the last slot is for real runs")
	require.True(t, acquire(t, pool, member(t, pool, "a1", ""), runnerslots.Routine))

	queued := &api.Preview{ObjectMeta: named("three"), Spec: api.PreviewSpec{Workspace: "three", Project: "a"}}
	require.NoError(t, pool.Client.Create(t.Context(), queued))
	queued.Status.Reason, queued.Status.RunID = api.ReasonQueued, "p1"
	require.NoError(t, pool.Client.UpdateStatus(t.Context(), queued))
	require.NoError(t, pool.Client.Delete(t.Context(), first))
	released, err := pool.ReleasePreviews(t.Context())
	require.NoError(t, err)
	require.True(t, released)
	assert.False(t, acquire(t, pool, member(t, pool, "a2", ""), runnerslots.Routine), "a drift check comes after")
	urgent := member(t, pool, "a3", runnerslots.Urgent)
	_, third = preview("three")
	assert.False(t, third, "a real change comes first")
	assert.True(t, acquire(t, pool, urgent, runnerslots.Urgent))
}

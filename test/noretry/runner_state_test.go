package noretry_test

import (
	"crypto/rand"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/gitserver"
)

func TestAForeignLockIsReleasedOnlyByItsID(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		const id = "5d3c1f0e-0000-4000-8000-000000000001"
		backend := f.useBackend()
		backend.lock = []byte(`{"ID": "` + id + `", "Who": "someone@laptop", "Created": "2026-01-02T03:04:05Z"}`)
		f.inline(oneResource)
		f.annotations = map[string]string{api.AnnotationUnlock: "another-id"}
		f.start()

		run := f.endedAs(1, api.ResultFailed)
		require.Equal(t, "another-id", run.Spec.UnlockID)
		require.NotNil(t, run.Status.Lock, run.Status.Message)
		assert.Equal(t, id, run.Status.Lock.ID)
		assert.Nil(t, run.Status.ReleasedLock)
		assert.Equal(t, id, backend.lockID())

		f.annotate(api.AnnotationUnlock, id)
		assert.Equal(t, id, f.endedAs(2, api.ResultApplied).Status.ReleasedLock.ID)
		assert.Empty(t, backend.lockID())
	})
}

func TestAStateThatTheBackendRefusesIsRescuedAndRestored(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		backend := f.useBackend()
		backend.state, backend.refusesWrites = []byte(emptyState), true
		f.inline(oneResource)
		f.start()

		run := f.endedAs(1, api.ResultFailed)
		assert.Equal(t, api.ReasonStateRescued, run.Status.Reason)
		assert.Contains(t, f.read(run.Status.RescuedState), `"first"`)
		assert.Equal(t, emptyState, backend.stored())
		var chunk corev1.Secret
		f.Get(run.Status.RescuedState.Name+"-0", &chunk)
		assert.Empty(t, chunk.OwnerReferences)

		backend.with(func() { backend.refusesWrites = false })
		f.annotate(api.AnnotationRestoreState, run.Spec.ID)
		restored := f.endedAs(2, api.ResultNoChanges)
		assert.True(t, restored.Status.Restored)
		assert.EqualValues(t, 1, restored.Status.State.Resources)
		assert.Contains(t, backend.stored(), `"first"`)
	})
}

func TestARunStopsAtAStateThatIsNotTheOneItLeft(t *testing.T) {
	f := newFixture(t, tofu)
	backend := f.useBackend()
	f.inline(oneResource)
	f.start()
	f.endedAs(1, api.ResultApplied)

	backend.with(func() {
		backend.state = regexp.MustCompile(`"lineage": ?"[^"]*"`).ReplaceAll(backend.state,
			[]byte(`"lineage": "another"`))
	})
	f.annotate(api.AnnotationReconcileRequest, "again")
	run := f.endedAs(2, api.ResultFailed)
	assert.Equal(t, api.VerdictStateChanged, run.Status.Plan.Verdict)
	assert.Contains(t, run.Status.Plan.Message, "another lineage")
	assert.Nil(t, run.Status.SavedPlan)
}

func TestAStateNearTheDefaultBackendsLimitIsWarnedOf(t *testing.T) {
	f := newFixture(t, tofu)
	data := make([]byte, 800<<10)
	_, _ = rand.Read(data)
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{
		"data":    string(data),
		"main.tf": `resource "terraform_data" "large" { triggers_replace = sensitive(filebase64("data")) }`,
	})
	f.git(repo, ".")
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	require.Len(t, run.Status.Warnings, 1)
	assert.Contains(t, run.Status.Warnings[0], "move it to another backend")
}

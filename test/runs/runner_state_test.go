package runs_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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

func TestAnEncryptedStateIsRescuedAndRestored(t *testing.T) {
	f := newFixture(t, tofu)
	backend := f.useBackend()
	f.secret("keys", map[string]string{"key": "a passphrase that is long enough"})
	f.variables(fromSecret("passphrase", "keys", "key"), fromSecret("earlier", "keys", "key"))
	backend.refusesWrites = true
	f.inline(encrypted("method = method.aes_gcm.key"))
	f.start()

	run := f.endedAs(1, api.ResultFailed)
	require.Equal(t, api.ReasonStateRescued, run.Status.Reason)
	require.Contains(t, f.read(run.Status.RescuedState), "encrypted_data")

	backend.with(func() { backend.refusesWrites = false })
	f.annotate(api.AnnotationRestoreState, run.Spec.ID)
	restored := f.endedAs(2, api.ResultNoChanges)
	assert.EqualValues(t, 1, restored.Status.State.Resources)
	assert.Contains(t, backend.stored(), "encrypted_data")
	assert.NotContains(t, backend.stored()+f.read(restored.Status.Plan.Log), "in the clear")
}

package runner_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/gitserver"
)

// slowModule makes one resource, and then another whose provisioner writes the engine's process ID and waits.
func slowModule(mark string) string {
	return oneResource + fmt.Sprintf(`
		resource "terraform_data" "slow" {
		  depends_on = [terraform_data.first]
		  provisioner "local-exec" { command = "test -e %[1]s && exit; echo $PPID > %[1]s.new; mv %[1]s.new %[1]s; while kill -0 $PPID; do sleep 0.1; done" }
		}`, mark)
}

func (f *fixture) lockHolder() *string {
	var lease coordinationv1.Lease
	f.Get("lock-"+stateSecret(), &lease)
	return lease.Spec.HolderIdentity
}

func TestAnInterruptedApplySavesItsStateAndFreesTheLock(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		mark := filepath.Join(t.TempDir(), "started")
		f.inline(slowModule(mark))
		f.start()

		f.awaitFile(mark)
		require.NotNil(t, f.lockHolder())
		_, pid := f.AwaitProcess(api.LabelJobType + "=apply")
		// Were the second passed on, the engine would quit without saving.
		require.NoError(t, syscall.Kill(pid, syscall.SIGTERM))
		require.NoError(t, syscall.Kill(pid, syscall.SIGINT))

		run := f.endedAs(1, api.ResultFailed)
		assert.Equal(t, api.VerdictFailed, run.Status.Apply.Verdict)
		assert.Contains(t, run.Status.Apply.Message, "interrupted by")
		assert.EqualValues(t, 2, run.Status.State.Resources)
		assert.NotContains(t, f.read(run.Status.Apply.Log), "Two interrupts")
		assert.Nil(t, f.lockHolder())
	})
}

func TestAKilledEngineGivesNoVerdictAndItsLockGoesOnlyOnRequest(t *testing.T) {
	f := newFixture(t, tofu)
	mark := filepath.Join(t.TempDir(), "started")
	f.inline(slowModule(mark))
	f.start()

	f.awaitFile(mark)
	text, err := os.ReadFile(mark)
	require.NoError(t, err)
	engine, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(engine, syscall.SIGKILL))
	killed := f.endedAs(1, api.ResultFailed)
	assert.Empty(t, killed.Status.Apply.Verdict)
	assert.Equal(t, api.ReasonInterrupted, killed.Status.Reason)
	assert.Contains(t, killed.Status.Apply.Message, "the engine ended abruptly")

	// A local pod shares the machine's host name, so its lock cannot be told from a person's.
	f.annotate(api.AnnotationReconcileRequest, "again")
	locked := f.endedAs(2, api.ResultFailed)
	require.NotNil(t, locked.Status.Lock)
	assert.Equal(t, f.lockHolder(), &locked.Status.Lock.ID)
	assert.Contains(t, locked.Status.Lock.Who, "@")

	f.annotate(api.AnnotationUnlock, locked.Status.Lock.ID)
	f.AwaitPhase(name, api.PhasePlanned)
	assert.Equal(t, locked.Status.Lock, f.parked().Status.ReleasedLock)
}

func TestAForeignLockIsReleasedOnlyByItsID(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		const id = "5d3c1f0e-0000-4000-8000-000000000001"
		backend := f.useBackend()
		backend.lock = []byte(`{"ID": "` + id + `", "Who": "someone@laptop", "Created": "2026-01-02T03:04:05Z"}`)
		f.inline(oneResource)
		f.start()

		run := f.endedAs(1, api.ResultFailed)
		require.NotNil(t, run.Status.Lock, run.Status.Message)
		assert.Equal(t, id, run.Status.Lock.ID)

		f.annotate(api.AnnotationUnlock, "another-id")
		assert.Nil(t, f.endedAs(2, api.ResultFailed).Status.ReleasedLock)
		assert.Equal(t, id, backend.lockID())

		f.annotate(api.AnnotationUnlock, id)
		assert.Equal(t, id, f.endedAs(3, api.ResultApplied).Status.ReleasedLock.ID)
		assert.Empty(t, backend.lockID())
	})
}

func TestAStateThatTheBackendRefusesIsRescuedAndRestored(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		backend := f.useBackend()
		f.inline(oneResource)
		f.start()
		f.endedAs(1, api.ResultApplied)

		backend.with(func() { backend.refusesWrites = true })
		f.edit(func(spec *api.WorkspaceSpec) {
			spec.Source.Inline.Files["more.tf"] = `resource "terraform_data" "second" {}`
		})
		run := f.endedAs(2, api.ResultFailed)
		assert.Equal(t, api.ReasonStateRescued, run.Status.Reason)
		assert.Contains(t, f.read(run.Status.RescuedState), `"second"`)
		assert.NotContains(t, backend.stored(), `"second"`)
		var chunk corev1.Secret
		f.Get(run.Status.RescuedState.Name+"-0", &chunk)
		assert.Empty(t, chunk.OwnerReferences)

		backend.with(func() { backend.refusesWrites = false })
		f.annotate(api.AnnotationRestoreState, run.Spec.ID)
		restored := f.endedAs(3, api.ResultNoChanges)
		assert.True(t, restored.Status.Restored)
		assert.EqualValues(t, 2, restored.Status.State.Resources)
		assert.Contains(t, backend.stored(), `"second"`)
	})
}

func TestARunStopsAtAStateThatIsNotTheOneItLeft(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func([]byte) []byte{
		"is now empty": func([]byte) []byte { return nil },
		"another lineage": func(state []byte) []byte {
			return regexp.MustCompile(`"lineage": ?"[^"]*"`).ReplaceAll(state, []byte(`"lineage": "another"`))
		},
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t, tofu)
			backend := f.useBackend()
			f.inline(oneResource)
			f.start()
			f.endedAs(1, api.ResultApplied)

			backend.with(func() { backend.state = change(backend.state) })
			f.annotate(api.AnnotationReconcileRequest, "again")
			run := f.endedAs(2, api.ResultFailed)
			assert.Equal(t, api.VerdictStateChanged, run.Status.Plan.Verdict)
			assert.Contains(t, run.Status.Plan.Message, want)
			assert.Nil(t, run.Status.SavedPlan)
		})
	}
}

func TestAStateNearTheDefaultBackendsLimitIsWarnedOf(t *testing.T) {
	f := newFixture(t, tofu)
	data := make([]byte, 800<<10)
	_, _ = rand.Read(data)
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"data": string(data), "main.tf": `resource "terraform_data" "large" { triggers_replace = sensitive(filebase64("data")) }`})
	f.git(repo, ".")
	f.start()

	run := f.endedAs(1, api.ResultApplied)
	require.Len(t, run.Status.Warnings, 1)
	assert.Contains(t, run.Status.Warnings[0], "move it to another backend")
}

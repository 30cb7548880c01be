package runs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const applyJob = api.LabelJobType + "=apply"

// startEndlessApply returns the engine's process ID once it has made one resource, and waits in another's provisioner.
func (f *fixture) startEndlessApply() (engine int) {
	mark := filepath.Join(f.t.TempDir(), "started")
	f.inline(oneResource + fmt.Sprintf(`
		resource "terraform_data" "slow" {
		  depends_on = [terraform_data.first]
		  provisioner "local-exec" {
		    command = "echo $PPID > %[1]s.new; mv %[1]s.new %[1]s; while kill -0 $PPID; do sleep 1; done"
		  }
		}`, mark))
	f.start()
	f.Eventually("the provisioner to start", func() bool {
		text, _ := os.ReadFile(mark)
		engine, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return engine > 0
	})
	require.NotNil(f.t, f.lockHolder())
	return engine
}

func (f *fixture) lockHolder() *string {
	var lease coordinationv1.Lease
	f.Get("lock-"+stateSecret(), &lease)
	return lease.Spec.HolderIdentity
}

// stoppedInGoodOrder waits for the endless apply to end after one interrupt, with its state saved and its lock freed.
func (f *fixture) stoppedInGoodOrder() *api.Run {
	f.t.Helper()
	run := f.endedAs(1, api.ResultFailed)
	assert.Equal(f.t, api.VerdictFailed, run.Status.Apply.Verdict)
	assert.Contains(f.t, run.Status.Apply.Message, "interrupted by")
	log := f.read(run.Status.Apply.Log)
	assert.Contains(f.t, log, "Interrupt received")
	assert.NotContains(f.t, log, "Two interrupts")
	assert.EqualValues(f.t, 2, run.Status.State.Resources, "as read back from the backend")
	assert.Nil(f.t, f.lockHolder())
	return run
}

func TestAnInterruptedApplySavesItsStateAndFreesTheLock(t *testing.T) {
	onBothEngines(t, func(t *testing.T, f *fixture) {
		f.startEndlessApply()
		_, pid := f.AwaitProcess(applyJob)
		require.NoError(t, syscall.Kill(pid, syscall.SIGTERM))
		// Were this one passed on, the engine would quit without saving. It may find the runner gone already.
		_ = syscall.Kill(pid, syscall.SIGINT)
		f.stoppedInGoodOrder()
	})
}

func TestAnApplyThatPassesItsTimeoutStopsInGoodOrderAndSaysWhy(t *testing.T) {
	f := newFixture(t, tofu)
	f.spec.Apply = &api.JobSettings{TimeoutSeconds: new(int64(3600))}
	f.startEndlessApply()

	// A short timeout could pass before a slow machine had started the engine, so the deadline is brought forward only
	// now.
	var jobs batchv1.JobList
	f.List(applyJob, &jobs)
	require.Len(t, jobs.Items, 1)
	require.Equal(t, f.spec.Apply.TimeoutSeconds, jobs.Items[0].Spec.ActiveDeadlineSeconds)
	require.NoError(t, f.Client.Patch(t.Context(), &jobs.Items[0], []byte(`{"spec":{"activeDeadlineSeconds":1}}`)))

	run := f.stoppedInGoodOrder()
	status := f.AwaitPhase(name, api.PhaseFailed).Status
	assert.Equal(t, api.ReasonApplyFailed, status.Reason)
	assert.Contains(t, status.Message, "The Job passed its timeoutSeconds.")
	assert.Equal(t, run.Status.State, status.State)
	assert.Nil(t, status.Recovery.Interrupted, "nothing is left in doubt")
}

func TestAKilledEngineGivesNoVerdictAndItsLockGoesOnlyOnRequest(t *testing.T) {
	f := newFixture(t, tofu)
	engine := f.startEndlessApply()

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

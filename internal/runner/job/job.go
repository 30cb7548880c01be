// Package job is what every part of the runner works with: the reserved Run, the client, the log, the working folder
// and the environment.
package job

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/journal"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/egress"
)

// ErrUntracked gives no verdict, so that the run is treated like one whose pod was killed.
var ErrUntracked = errors.New("a lock or untracked resources may be left")

// Job is one phase of one Run, in the pod that has reserved it.
type Job struct {
	Client patientClient
	// Run is the Run as it was reserved. Its status gathers what will be reported.
	Run   *api.Run
	Phase runprotocol.Phase
	// Basis is set for a probe, and is the Run that it repeats.
	Basis *api.Run
	// Env begins as the pod's environment, and is what the engine and Terragrunt are given.
	Env environ.Env
	Log *journal.Log
	// Handed has the files of the mounts that no module may read, by their variables.
	Handed map[string]map[string][]byte
}

// Reserve connects to the API server and claims the phase for this pod.
func Reserve(ctx context.Context, phase runprotocol.Phase, env environ.Env, log *journal.Log) (*Job, error) {
	j := &Job{Phase: phase, Env: env, Log: log}
	err := errors.Join(j.shareEgress(), j.connect())
	if err != nil {
		return nil, err
	}
	if env[runprotocol.EnvProbe] != "" {
		return j, j.openProbe(ctx)
	}
	mine := api.Report{Pod: env[runprotocol.EnvPod], Process: rand.Text(), StartTime: new(metav1.Now().Rfc3339Copy())}
	// A lock names its holder's host, which tells this runner from others only when it is the pod's own.
	if host, _ := os.Hostname(); host == mine.Pod {
		mine.Host = host
	}
	j.Run, err = runprotocol.Reserve(ctx, j.Client, env[runprotocol.EnvNamespace], env[runprotocol.EnvRun], phase, mine)
	return j, err
}

// shareEgress does for the engine, and all else that the runner starts, what egress.Adopt has done for the runner.
func (j *Job) shareEgress() error {
	j.Log.Secrets.Add(egress.Settings{Proxy: j.Env[egress.EnvProxy]}.Password()...)
	return j.Env.Trust(j.Env[egress.EnvCABundle], j.Scratch("authorities.pem"))
}

// OwnCommand starts this program again. In local mode it is a command of the CLI.
func OwnCommand() ([]string, error) {
	self, err := os.Executable()
	// The last argument is the Job's type.
	return append([]string{self}, os.Args[1:len(os.Args)-1]...), err
}

// Scratch names a file in the pod's working folder.
func (j *Job) Scratch(name string) string { return filepath.Join(j.Env[runprotocol.EnvWorkDir], name) }

// IsReadOnly reports a probe, a preview or a read of the state.
func (j *Job) IsReadOnly() bool { return runprotocol.IsReadOnly(j.Run) }

// PlansWithLock is false where a lock could only fail somebody else's run, or cannot be taken. The engine refuses to
// apply a plan whose state has been written since.
func (j *Job) PlansWithLock() bool {
	order := &j.Run.Spec
	switch {
	case j.Phase == runprotocol.Apply:
		return true
	case j.IsReadOnly():
		return false
	case j.PlanMayOnlyRead():
		return j.IsToUnlock() && j.PlanMayWriteState()
	case order.UnlockID != "": // The engine names a lock only when it fails to take it.
		return true
	default:
		onlyChecks := order.Trigger == api.TriggerScheduled && order.UnlockHost == ""
		return !onlyChecks && !order.Policy.Observes()
	}
}

// PlanMayOnlyRead reports a plan with an account of its own. Taking or releasing a lock is a write on s3 and gcs.
func (j *Job) PlanMayOnlyRead() bool {
	return j.Workspace().Plan != nil && j.Workspace().Plan.ServiceAccountName != ""
}

// PlanMayWriteState is true with any account for the default backend, which goes by the run's own.
func (j *Job) PlanMayWriteState() bool {
	return !j.PlanMayOnlyRead() || cmp.Or(j.Run.Spec.ExpectedState, &api.StateInfo{}).Backend == api.BackendDefault
}

// IsToUnlock reports a run that may release a lock which somebody named, or which an ended runner left.
func (j *Job) IsToUnlock() bool { return j.Run.Spec.UnlockID != "" || j.Run.Spec.UnlockHost != "" }

// TreePath is the working copy, which is in the same place in both of a run's pods.
func (j *Job) TreePath() string { return j.Scratch("source") }

// Workspace is the spec that the Run was made from.
func (j *Job) Workspace() *api.WorkspaceSpec { return &j.Run.Spec.WorkspaceSpec }

// Operation is empty for an ordinary run.
func (j *Job) Operation() *api.OperationSpec {
	return &cmp.Or(j.Run.Spec.Operation, &api.TakenOperation{}).Spec
}

// WorksOnState reports a run that reads or edits the state, and has the engine make no plan.
func (j *Job) WorksOnState() bool {
	return j.Operation().Type.EditsState() || j.Operation().Type == api.OperationRead || j.ListsResources()
}

// ListsResources reports the preview of a removal, which says what the state holds.
func (j *Job) ListsResources() bool {
	return j.Run.Spec.Preview != nil && j.Run.Spec.Preview.ListsResources
}

// Warn adds a warning to the log and to the status.
func (j *Job) Warn(format string, args ...any) {
	warning := j.Log.Presentable(fmt.Sprintf(format, args...))
	j.Log.Printf("Warning: %s", warning)
	if !slices.Contains(j.Run.Status.Warnings, warning) {
		j.Run.Status.Warnings = append(j.Run.Status.Warnings, warning)
	}
}

// ConfirmMayWrite comes just before each write, since downloads, init and hooks may have taken long.
func (j *Job) ConfirmMayWrite(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return runprotocol.ConfirmNoFreeze(ctx, j.Client, j.Run, time.Now())
}

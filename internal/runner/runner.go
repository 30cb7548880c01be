// Package runner is the program in a runner pod. It reserves one phase of a Run, runs the stages that kinds.go lists
// for that kind of work, and reports.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/footprint"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/journal"
	"github.com/magos-serverless/magos/internal/runner/modulegit"
	"github.com/magos-serverless/magos/internal/runner/packages"
	"github.com/magos-serverless/magos/internal/runner/steps"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/egress"
)

// Main runs the phase that args names, and returns the exit code. Nothing after it uses the process's environment.
func Main(args []string) int {
	env := environ.OfProcess()
	if len(args) > 0 && args[0] == terragrunt.RelayCommand {
		return terragrunt.Relay(env, args[1:])
	}
	if len(args) > 1 && args[0] == modulegit.Command {
		return modulegit.Answer(env, args[1:])
	}
	if len(args) > 1 && args[0] == runprotocol.StepArgument && env[runprotocol.EnvStep] != "" {
		return steps.Agent(env, args[1:])
	}
	hasHandover := env[runprotocol.EnvHandoverDir]+env[runprotocol.EnvProgramDir] != ""
	if len(args) > 0 && args[0] == runprotocol.HandoverArgument && hasHandover {
		return job.HandOver(env, args[1:])
	}
	if err := egress.Adopt(""); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		return 1
	}
	if env = environ.OfProcess(); len(args) > 0 && args[0] == toolpackage.Command {
		return packages.Main(context.Background(), env, args[1:])
	}
	if len(args) != 1 || runprotocol.PhaseOfJob(args[0]) == "" || env[runprotocol.EnvWorkDir] == "" {
		fmt.Fprintf(os.Stderr, "usage: %s plan|apply|destroy|preview\nIt runs only in the pod of a runner Job.\n",
			runprotocol.Command)
		return 2
	}
	_, _ = memlimit.Set() // It follows the container's limit, where there is one.
	// The first signal interrupts the engine. Later ones are swallowed, because a second would make it drop its state.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()

	log := journal.New(os.Stdout)
	// This comes before the reservation, so that the functions still name a step's image that cannot be pulled.
	links := steps.Connect(ctx, env)
	defer links.Close()
	reserved, err := job.Reserve(ctx, runprotocol.PhaseOfJob(args[0]), env, log)
	if errors.Is(err, runprotocol.ErrNotOurs) {
		// A failed Job would be taken as proof that the pod which holds the reservation has ended.
		log.Printf("Doing nothing: %v", err)
		return 0
	}
	if err != nil {
		log.Printf("Error: %v", err)
		return 1
	}
	w := newWork(reserved, links)
	failure := perform(ctx, w)
	if failure != nil && w.Phase == runprotocol.Apply {
		noteOtherFailure(w)
	}
	followApply(ctx, w, failure)
	if links.Close(); reserved.IsProbe() {
		return reserved.Answer(failure)
	}
	return conclude(context.WithoutCancel(ctx), reserved, failure)
}

// perform runs the stages of the Job's kind of work, and then stops what they have started.
func perform(ctx context.Context, w *work) error {
	meter := footprint.Start()
	failure := w.driver.finish(ctx, kindOf(w.Job).stages(ctx, w))
	w.access.Close()
	reportFootprint(w, meter.Stop())
	if w.tools != nil {
		w.tools.Close()
	}
	if w.backend != nil {
		failure = w.backend.Close(failure)
	}
	if failure != nil && ctx.Err() != nil {
		return fmt.Errorf("interrupted by a timeout, an eviction or the pod's deletion: %w", failure)
	}
	return failure
}

// reportFootprint is silent about a run that ended before it had its providers. An apply adds to its plan's report.
func reportFootprint(w *work, memoryMiB int32) {
	if w.state == nil {
		return
	}
	disk := packages.SizeOf(w.Scratch("."))
	for _, used := range w.tools.Used() {
		if used.WasDownloaded() {
			disk -= int64(used.SizeMiB) << 20
		}
	}
	planned := w.Run.Status.Footprint
	w.Run.Status.Footprint = api.Footprint{
		Tools: w.tools.Used(), MemoryMiB: max(planned.MemoryMiB, memoryMiB),
		DiskMiB: max(planned.DiskMiB, footprint.WithRoom(disk)),
	}
}

// conclude stores the log and writes the verdict.
func conclude(ctx context.Context, j *job.Job, failure error) int {
	report, kind := giveVerdict(j, failure), artifact.PlanLog
	if j.Phase == runprotocol.Apply {
		kind = artifact.ApplyLog
	}
	if failure != nil {
		j.Log.Printf("%s: %s", cmp.Or(report.Verdict, api.VerdictFailed), report.Message)
	}
	var err error
	if report.Log, err = artifact.Put(ctx, j.Client, j.Run, kind, j.Log.Bytes()); err != nil {
		j.Warn("the log could not be stored: %v", err)
	}
	if err := runprotocol.Report(ctx, j.Client, j.Run, j.Phase, report); err != nil {
		j.Log.Printf("Error: report the verdict %s: %v", report.Verdict, err)
		return 1
	}
	hadNothingToDo := report.Verdict == api.VerdictAwaiting || report.Verdict == api.VerdictExcluded
	if failure != nil && !hadNothingToDo {
		return 1
	}
	return 0
}

func giveVerdict(j *job.Job, failure error) *api.Report {
	report := j.Phase.Report(&j.Run.Status)
	if report.Verdict = verdictOf(failure); failure != nil {
		report.Message = j.Log.Presentable(failure.Error())
	}
	return report
}

func verdictOf(failure error) api.Verdict {
	switch {
	case failure == nil:
		return api.VerdictSucceeded
	case errors.Is(failure, errRefused):
		return api.VerdictRefused
	case errors.Is(failure, runprotocol.ErrFrozen):
		return api.VerdictFrozen
	case errors.Is(failure, backend.ErrStateChanged):
		return api.VerdictStateChanged
	case errors.As(failure, new(*terragrunt.Awaiting)):
		return api.VerdictAwaiting
	case errors.As(failure, new(*terragrunt.Excluded)), errors.Is(failure, backend.ErrOtherBackend),
		errors.Is(failure, errLacksPlannedValue):
		return api.VerdictExcluded
	case errors.Is(failure, job.ErrUntracked):
		return ""
	default:
		return api.VerdictFailed
	}
}

// Package runner is the program in a runner pod. It reserves one phase of a Run, drives the engine, and reports.
package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const maxMessage = 2048

// Errors that choose a verdict other than Failed.
var (
	errRefused      = errors.New("the policies now object to this plan, so nothing was applied")
	errStateChanged = errors.New("the state is not the one that the last run left")
	// errUntracked gives no verdict, so that the run is treated like one whose pod was killed.
	errUntracked = errors.New("a lock or untracked resources may be left")
)

// runner is one phase of one Run. It takes over the process's environment, which the engine inherits.
type runner struct {
	client  patientClient
	phase   runprotocol.Phase
	flags   cliargs.Flags
	workDir string
	secrets *redact.Redactor
	log     *journal
	known   knownSecrets
	// rotations numbers the secret values, and keeps the evidence of where each has arrived.
	rotations rotations
	// copied are the values that the engine marks as sensitive in one place and prints in another.
	copied []string
	// superseded are the earlier values of rotated secrets, which only the plan reveals.
	superseded []string
	// handed has the files of the mounts that no module may read, by their variables.
	handed map[string]map[string][]byte
	// served is set when the state is in the default backend.
	served *defaultBackend
	// run is the Run as it was reserved. Its status gathers what will be reported.
	run *api.Run
}

// Main runs the phase that args names, and returns the exit code.
func Main(args []string) int {
	if len(args) > 0 && args[0] == terragrunt.RelayCommand {
		return terragrunt.Relay(args[1:])
	}
	if len(args) > 0 && args[0] == runprotocol.HandoverArgument && os.Getenv(runprotocol.EnvHandoverDir) != "" {
		return handOver(args[1:])
	}
	if len(args) != 1 || runprotocol.PhaseOfJob(args[0]) == "" || os.Getenv(runprotocol.EnvWorkDir) == "" {
		fmt.Fprintf(os.Stderr, "usage: %s plan|apply|destroy|preview\nIt runs only in the pod of a runner Job.\n",
			runprotocol.Command)
		return 2
	}
	_, _ = memlimit.Set() // It follows the container's limit, where there is one.
	// The first signal interrupts the engine. Later ones are swallowed, because a second would make it drop its state.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()

	r := &runner{
		phase: runprotocol.PhaseOfJob(args[0]), workDir: os.Getenv(runprotocol.EnvWorkDir), secrets: &redact.Redactor{},
	}
	r.log = newJournal(os.Stdout, r.secrets)
	err := r.connect()
	if err == nil {
		err = r.reserve(ctx)
	}
	if errors.Is(err, runprotocol.ErrNotOurs) {
		// A failed Job would be taken as proof that the pod which holds the reservation has ended.
		r.log.Printf("Doing nothing: %v", err)
		return 0
	}
	if err != nil {
		r.log.Printf("Error: %v", err)
		return 1
	}
	return r.conclude(context.WithoutCancel(ctx), r.work(ctx))
}

func (r *runner) reserve(ctx context.Context) (err error) {
	mine := api.Report{
		Pod: os.Getenv(runprotocol.EnvPod), Process: rand.Text(), StartTime: new(metav1.Now().Rfc3339Copy()),
	}
	// A lock names its holder's host, which tells this runner from others only when it is the pod's own.
	if host, _ := os.Hostname(); host == mine.Pod {
		mine.Host = host
	}
	r.run, err = runprotocol.Reserve(ctx, r.client, os.Getenv(runprotocol.EnvNamespace), os.Getenv(runprotocol.EnvRun),
		r.phase, mine)
	return err
}

func (r *runner) work(ctx context.Context) error {
	// The engine prints an import's ID before any plan can tell that it is a password.
	r.log.doubtful.Add(r.operation().ImportID)
	if err := cmp.Or(r.takeHandover(), r.learnSecrets(), eraseHandover()); err != nil {
		return err
	}
	if err := runprotocol.ConfirmCurrent(ctx, r.client, r.run, r.phase); err != nil {
		return err
	}
	err := r.confirmGuard(ctx)
	if err != nil {
		return err
	}
	if r.flags, err = cliargs.FromEnvironment(); err != nil {
		return err
	}
	if err := r.openRotations(ctx); err != nil {
		return err
	}
	perform := r.plan
	if r.phase == runprotocol.Apply {
		if err := r.confirmMayWrite(ctx); err != nil {
			return err
		}
		perform = r.apply
	}
	err = r.stopServing(perform(ctx))
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("interrupted by a timeout, an eviction or the pod's deletion: %w", err)
	}
	return err
}

// conclude stores the log and writes the verdict.
func (r *runner) conclude(ctx context.Context, failure error) int {
	report, kind := r.phase.Report(&r.run.Status), artifact.PlanLog
	if r.phase == runprotocol.Apply {
		kind = artifact.ApplyLog
	}
	if report.Verdict = verdictOf(failure); failure != nil {
		report.Message = r.presentable(failure.Error())
		r.log.Printf("%s: %s", cmp.Or(report.Verdict, api.VerdictFailed), report.Message)
	}
	var err error
	if report.Log, err = artifact.Put(ctx, r.client, r.run, kind, r.log.Bytes()); err != nil {
		r.warn("the log could not be stored: %v", err)
	}
	if err := runprotocol.Report(ctx, r.client, r.run, r.phase, report); err != nil {
		r.log.Printf("Error: report the verdict %s: %v", report.Verdict, err)
		return 1
	}
	if failure != nil && report.Verdict != api.VerdictAwaiting && report.Verdict != api.VerdictExcluded {
		return 1
	}
	return 0
}

func verdictOf(failure error) api.Verdict {
	switch {
	case failure == nil:
		return api.VerdictSucceeded
	case errors.Is(failure, errRefused):
		return api.VerdictRefused
	case errors.Is(failure, runprotocol.ErrFrozen):
		return api.VerdictFrozen
	case errors.Is(failure, errStateChanged):
		return api.VerdictStateChanged
	case errors.As(failure, new(*terragrunt.Awaiting)):
		return api.VerdictAwaiting
	case errors.As(failure, new(*terragrunt.Excluded)), errors.Is(failure, errOtherBackend):
		return api.VerdictExcluded
	case errors.Is(failure, errUntracked):
		return ""
	default:
		return api.VerdictFailed
	}
}

// presentable makes text fit for a status. It redacts before it cuts, or half a secret could survive.
func (r *runner) presentable(text string) string {
	const ellipsis = "…"
	text = strings.ToValidUTF8(r.log.mask(strings.TrimSpace(text)), "?")
	if len(text) > maxMessage {
		text = strings.ToValidUTF8(text[:maxMessage-len(ellipsis)], "") + ellipsis
	}
	return text
}

func (r *runner) warn(format string, args ...any) {
	warning := r.presentable(fmt.Sprintf(format, args...))
	r.log.Printf("Warning: %s", warning)
	if !slices.Contains(r.run.Status.Warnings, warning) {
		r.run.Status.Warnings = append(r.run.Status.Warnings, warning)
	}
}

func (r *runner) workspace() *api.WorkspaceSpec { return &r.run.Spec.WorkspaceSpec }

// path names a file in the pod's scratch folder.
func (r *runner) path(name string) string { return filepath.Join(r.workDir, name) }

// treePath is the working copy, which is in the same place in both of a run's pods.
func (r *runner) treePath() string { return r.path("source") }

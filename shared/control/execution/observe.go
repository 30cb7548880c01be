// Package execution is the one lifecycle of every runner Job: how it is created, watched, given up and closed.
//
// What differs between a Workspace's plan and apply, a preview and a read of the state is in runprotocol.JobKind. An
// owner gathers Facts, has them observed, and puts the result in its own status.
package execution

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// kubeletLag is how long a pod may still look pending while its runner works. Kubernetes waits as long for a silent
// node before it evicts the pods.
const kubeletLag = 5 * time.Minute

// Facts are the objects of one phase of one run. Each may be missing.
type Facts struct {
	Kind runprotocol.JobKind
	Run  *api.Run
	Job  *batchv1.Job
	Pods []corev1.Pod
	// PodEvent is the latest Event that says why the Job has no pod, or its pod no volume.
	PodEvent string
	// Setback is what came of the attempt to create the Run or the Job that was just made.
	Setback Setback
	// answer is a probe's, once its pod has ended.
	answer runprotocol.Answer
	// WhereToSet ends advice to edit the Workspace.
	WhereToSet string
}

// State is how far a Job has come.
type State int

// States.
const (
	// Unlaunched lacks its Run, or a Job that can start, and may be launched.
	Unlaunched State = iota
	// Starting has a Job whose runner has not reserved its phase.
	Starting
	// Stuck cannot start for a reason that may pass.
	Stuck
	// GivenUp will not start, or has had its time to.
	GivenUp
	Running
	// Reported has its verdict, and nothing of it runs that could still change anything.
	Reported
	// Lost has ended without a verdict.
	Lost
)

// Observation is what the facts mean.
type Observation struct {
	State State
	// Reason and Message explain Stuck and GivenUp. Message alone explains Lost.
	Reason, Message string
	// SeenToEnd is true when a kubelet saw a lost runner end. A pod that is merely gone may still be running on a node
	// that cannot be reached.
	SeenToEnd bool
}

// Report is the runner's reservation or report, or nil.
func (f Facts) Report() *api.Report {
	if f.Run == nil {
		return nil
	}
	return f.Kind.Phase.Report(&f.Run.Status)
}

// Verdict is empty until there is one.
func (f Facts) Verdict() api.Verdict {
	if report := f.Report(); report != nil {
		return report.Verdict
	}
	return ""
}

// Observe does no I/O.
func (f Facts) Observe(now time.Time) Observation {
	report, verdict := f.Report(), f.Verdict()
	switch {
	case f.Run == nil && f.EngineMayRun():
		return Observation{State: Running}
	case report == nil:
		return f.beforeReservation(now)
	case verdict == api.VerdictCancelled, verdict != "" && f.Kind.ReadOnly:
		return Observation{State: Reported}
	case f.IsAtWork() && !f.waitsToStartAgain(now):
		return Observation{State: Running}
	case verdict == "":
		cause, seen := f.killCause(report)
		return Observation{State: Lost, Message: cause, SeenToEnd: seen}
	default:
		return Observation{State: Reported}
	}
}

func (f Facts) beforeReservation(now time.Time) Observation {
	reason, cause := f.whyStuck(now)
	switch {
	case f.Setback.Lasts:
		return Observation{State: GivenUp, Reason: api.ReasonPodRejected, Message: f.Setback.Message}
	case f.podWithoutItsPackages(now) != "":
		return Observation{State: Unlaunched}
	case f.Run != nil && f.Job != nil && !f.JobRuns():
		return Observation{State: Lost, Message: cmp.Or(cause, f.endedUnreserved())}
	case cause == "" && f.MayLaunch(now):
		return Observation{State: Unlaunched}
	case cause == "":
		return Observation{State: Starting}
	case f.hasHadItsTime(now) && reason != api.ReasonPodUnschedulable: // A node may come before the time limit.
		return Observation{State: GivenUp, Reason: reason, Message: cause}
	default:
		return Observation{State: Stuck, Reason: reason, Message: cause}
	}
}

// MayLaunch reports a Run or a Job that is missing and may be created, or a Job that Launch would replace.
func (f Facts) MayLaunch(now time.Time) bool {
	neverHadAJob := f.Job == nil && f.Report() == nil
	return ((f.Run == nil || neverHadAJob) && !f.EngineMayRun()) || f.podWithoutItsPackages(now) != ""
}

// hasHadItsTime counts from the Job's start or, while none can be created, from the Run's.
func (f Facts) hasHadItsTime(now time.Time) bool {
	var since time.Time
	switch {
	case f.Job != nil && f.Job.Status.StartTime != nil:
		since = f.Job.Status.StartTime.Time
	case f.Job == nil && f.Run != nil:
		since = f.Run.CreationTimestamp.Time
	}
	return f.Kind.Patience > 0 && !since.IsZero() && now.Sub(since) > f.Kind.Patience
}

// isLongReserved reports that a kubelet has had the time to show the runner that reserved the phase.
func (f Facts) isLongReserved(now time.Time) bool {
	report := f.Report()
	return report != nil && report.StartTime != nil && now.Sub(report.StartTime.Time) > kubeletLag
}

// waitsToStartAgain reports a runner that has stopped and left a pod that is pending, as after a node's restart. That
// pod may never start, and if it does, it finds the phase reserved and exits.
func (f Facts) waitsToStartAgain(now time.Time) bool {
	return f.isLongReserved(now) && f.HasLivePod() && !f.RunnerWorks()
}

// JobRuns does not wait for the Job controller where it has nothing to add: after a success, or behind a sidecar.
func (f Facts) JobRuns() bool {
	succeeded := f.Verdict() == api.VerdictSucceeded && f.termination(f.Report().Pod) != nil
	return f.Job != nil && End(f.Job) == nil && !succeeded && !IsKeptBySidecar(f.Pods)
}

// HasLivePod includes a pod that has yet to start.
func (f Facts) HasLivePod() bool {
	return slices.ContainsFunc(f.Pods, func(pod corev1.Pod) bool { return !podEnded(&pod) })
}

// IsAtWork reports a Job or a pod that has not ended.
func (f Facts) IsAtWork() bool { return f.JobRuns() || f.HasLivePod() }

// EngineMayRun goes by the Job and its pods alone.
func (f Facts) EngineMayRun() bool { return f.HasLivePod() || (f.JobRuns() && len(f.Pods) > 0) }

// RunnerWorks leaves out a pod that has not started, whose runner would find that it has nothing to do.
func (f Facts) RunnerWorks() bool {
	return slices.ContainsFunc(f.Pods, func(pod corev1.Pod) bool { return !podEnded(&pod) && runnerStarted(&pod) })
}

// TimedOut reports a Job that passed its time limit.
func (f Facts) TimedOut() bool {
	end := End(f.Job)
	return end != nil && end.Reason == batchv1.JobReasonDeadlineExceeded
}

// LooksSound reports a Job whose pods could add nothing, for an owner that follows many at once.
func (f Facts) LooksSound(now time.Time) bool {
	if f.Job == nil || End(f.Job) != nil {
		return f.Verdict() != ""
	}
	switch counts := f.Job.Status; {
	case f.Verdict() != "":
		return true
	case f.Report() == nil:
		return !f.hasHadItsTime(now) && !runjob.HasPackages(f.Job)
	case counts.Ready == nil:
		return !f.isLongReserved(now)
	default:
		return *counts.Ready >= counts.Active // A pod whose runner has stopped is not ready.
	}
}

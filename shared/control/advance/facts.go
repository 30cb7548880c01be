package advance

import (
	"cmp"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// facts are all that a decision may depend on.
type facts struct {
	now      time.Time
	settings settings.Settings
	ws       *api.Workspace

	// The open run's objects. Each may be missing.
	run  *api.Run
	job  *batchv1.Job
	pods []corev1.Pod
	// podEvent is the latest Event that says why the Job has no pod, or its pod no volume.
	podEvent string
	// refusal is the API server's answer when it would not take the Run or Job itself.
	refusal string

	// beingSweptAway is true when the Workspace goes because its namespace or its whole kind does. Nobody asked for
	// this one to be destroyed.
	beingSweptAway bool
	// signaturesGuarded is true when the names beside the annotations can be believed.
	signaturesGuarded bool
	// pushed is a commit that git has just named, and that the Workspace's annotation does not hold yet.
	pushed string
	// newer is what git showed of a commit that came after the saved plan.
	newer *api.NewerCommit
	// review is what the pullrequest function has found to release a plan.
	review Review
	// slotRefused is the priority at which the pass asked for a runner slot and got none.
	slotRefused runnerslots.Priority

	// operations is nil when nothing suggests that there are any.
	operations *askedOperations

	// The groups below cost more reads, so they are gathered only when a decision asks for them.
	desired   *desiredRun
	checks    *startChecks
	ownership *ownership
	rules     *rules
}

// desiredRun is what the Workspace should be running with.
type desiredRun struct {
	inputs.Resolved
	project *api.Project
	rollout *api.Rollout
	// destroyCommit is the commit that a destroy must use.
	destroyCommit string
}

// startChecks are what must be checked before a Job starts.
type startChecks struct {
	// follower is true for a member of a Rollout's second or later step.
	follower bool
	order    rollout.Order
	// rolloutRefusal is why the Rollout lets the Workspace run nothing at all.
	rolloutRefusal string

	policies    []api.Policy
	policyError string

	// approver is set only when the admission policy vouches for the name.
	approver string
	// consumer is a Workspace that uses our outputs and must be destroyed first.
	consumer string
}

// need names a group of facts, and those before it.
type need int

const (
	needNothing need = iota
	needDesiredRun
	needStartChecks
	// needOwnership and needRules stand alone.
	needOwnership
	needRules
)

func (f *facts) has(wanted need) bool {
	if wanted == needOwnership {
		return f.ownership != nil || (f.stateInQuestion() == nil && !f.foundAnotherState())
	}
	if wanted == needRules {
		return f.rules != nil
	}
	return wanted == needNothing || (f.desired != nil && (wanted == needDesiredRun || f.checks != nil))
}

func (f *facts) detectedRevision() string {
	return cmp.Or(f.pushed, f.annotation(api.AnnotationDetectedRevision))
}

func (f *facts) deleting() bool { return f.ws.DeletionTimestamp != nil }

func (f *facts) annotation(key string) string { return f.ws.Annotations[key] }

func (f *facts) runName() string { return names.Run(f.ws.Name, f.ws.Status.CurrentRunID) }

// wantsDestroy reports whether deletion has infrastructure to remove.
func (f *facts) wantsDestroy() bool {
	return f.deleting() && !f.beingSweptAway && f.ws.Spec.DeletionPolicy == api.DeletionDestroy &&
		inputs.DestroyBasis(&f.ws.Status) != ""
}

// destroyRemains is wantsDestroy until a destroy has succeeded.
func (f *facts) destroyRemains() bool {
	last := f.ws.Status.Run
	return f.wantsDestroy() && (last.Work() != api.RunDestroy || !last.Result().Succeeded())
}

func jobType(progress *api.RunProgress) string {
	return runprotocol.PhaseAt(progress.Stage).JobType(progress.Work())
}

func (f *facts) phase() runprotocol.Phase { return runprotocol.PhaseAt(f.ws.Status.Run.Stage) }

func (f *facts) report() *api.Report {
	if f.run == nil {
		return nil
	}
	return f.phase().Report(&f.run.Status)
}

// jobRunning does not wait for the Job controller where it has nothing to add: after a success, or behind a sidecar.
func (f *facts) jobRunning() bool {
	report := cmp.Or(f.report(), &api.Report{})
	succeeded := report.Verdict == api.VerdictSucceeded && f.termination(report.Pod) != nil
	return f.job != nil && runjob.End(f.job) == nil && !succeeded && !runjob.IsKeptBySidecar(f.pods)
}

func (f *facts) jobOlderThan(age time.Duration) bool {
	return f.job != nil && f.job.Status.StartTime != nil && f.now.Sub(f.job.Status.StartTime.Time) > age
}

func podEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed ||
		runjob.RunnerEnd(pod) != nil
}

func (f *facts) livePod() *corev1.Pod {
	for i := range f.pods {
		if !podEnded(&f.pods[i]) {
			return &f.pods[i]
		}
	}
	return nil
}

// runnerWorks leaves out a pod that has not started, whose runner would find that it has nothing to do.
func runnerWorks(pod corev1.Pod) bool {
	return !podEnded(&pod) && pod.Status.Phase != corev1.PodPending
}

// engineMayRun goes by the Job and its pods alone.
func (f *facts) engineMayRun() bool { return f.livePod() != nil || (f.jobRunning() && len(f.pods) > 0) }

// lacksLaunch reports an open run whose Run or Job is missing, and may be created.
func (f *facts) lacksLaunch() bool {
	return (f.run == nil || (f.job == nil && f.report() == nil)) && !f.engineMayRun()
}

// granted is the grant as it should be. Outside a Rollout it follows from the Project alone, so a run need not
// wait for the project function to write it.
func (f *facts) granted() bool {
	project := f.desired.project
	return project != nil && project.DeletionTimestamp == nil &&
		(f.desired.rollout == nil || f.annotation(api.AnnotationExecutionAllowed) == "true")
}

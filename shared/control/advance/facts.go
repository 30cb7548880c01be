package advance

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/names"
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

	namespaceEnding bool
	// queued is set when the pass asked for a runner slot and got none.
	queued runnerslots.Priority

	// The two groups below cost more reads, so they are gathered only when a decision asks for them.
	desire    *desire
	clearance *clearance
}

// desire is what the Workspace should be running with.
type desire struct {
	inputs.Resolved
	project *api.Project
	rollout *api.Rollout
	// destroyCommit is the commit that a destroy must use.
	destroyCommit string
}

// clearance is what must be checked before a Job starts.
type clearance struct {
	// follower is true for a member of a Rollout's second or later step.
	follower bool
	order    rollout.Order
	// barred is why the Rollout lets the Workspace run nothing at all.
	barred string

	policies    []api.Policy
	policyError string

	// approver is set only when the admission policy vouches for the name.
	approver string
	// consumer is a Workspace that uses our outputs and must be destroyed first.
	consumer string
}

func (f *facts) deleting() bool { return f.ws.DeletionTimestamp != nil }

func (f *facts) annotation(key string) string { return f.ws.Annotations[key] }

func (f *facts) runName() string { return names.Run(f.ws.Name, f.ws.Status.CurrentRunID) }

// wantsDestroy reports whether deletion has infrastructure to remove.
func (f *facts) wantsDestroy() bool {
	return f.deleting() && !f.namespaceEnding && f.ws.Spec.DeletionPolicy == api.DeletionDestroy && inputs.DestroyBasis(&f.ws.Status) != ""
}

// destroyRemains is wantsDestroy until a destroy has succeeded.
func (f *facts) destroyRemains() bool {
	last := f.ws.Status.Run
	return f.wantsDestroy() && (!last.Destroy || !last.Result().Succeeded())
}

func jobType(progress *api.RunProgress) string {
	switch {
	case progress.Stage != api.StageApplying:
		return names.JobPlan
	case progress.Destroy:
		return names.JobDestroy
	default:
		return names.JobApply
	}
}

// reportSlot is where the runner of the current stage claims and reports.
func reportSlot(run *api.Run, stage api.Stage) **api.Report {
	if stage == api.StageApplying {
		return &run.Status.Apply
	}
	return &run.Status.Plan
}

func (f *facts) report() *api.Report {
	if f.run == nil {
		return nil
	}
	return *reportSlot(f.run, f.ws.Status.Run.Stage)
}

// jobEnd is the condition that ended the Job, or nil.
func jobEnd(job *batchv1.Job) *batchv1.JobCondition {
	if job == nil {
		return nil
	}
	for i, condition := range job.Status.Conditions {
		if (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) && condition.Status == corev1.ConditionTrue {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

func (f *facts) jobRunning() bool { return f.job != nil && jobEnd(f.job) == nil }

func (f *facts) jobOlderThan(age time.Duration) bool {
	return f.job != nil && f.job.Status.StartTime != nil && f.now.Sub(f.job.Status.StartTime.Time) > age
}

func podEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func (f *facts) livePod() *corev1.Pod {
	for i := range f.pods {
		if !podEnded(&f.pods[i]) {
			return &f.pods[i]
		}
	}
	return nil
}

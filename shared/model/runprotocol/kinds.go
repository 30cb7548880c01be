package runprotocol

import (
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// JobKind is all that sets one kind of runner Job apart from the others. They share one lifecycle.
type JobKind struct {
	// Type is the job-type label, the name of the runner's container, and its argument.
	Type  string
	Owner api.RunOwner
	Phase Phase
	// Work is set where only runs of that kind have this Job.
	Work api.RunKind
	// ReadOnly Jobs take no lock, write no state, and run beside their Workspace's own. Nothing is lost by stopping
	// one, so it goes with its Run, and is over as soon as it has reported.
	ReadOnly bool
	// Probe Jobs have no Run. Their order is an earlier Run's, and their report is their pod's termination message.
	Probe bool
	// OwnerLabel is copied from the Run to the Job, so that the Job's events lead to its owner.
	OwnerLabel string
	// MaxTime caps the Workspace's timeout.
	MaxTime time.Duration
	// Patience is how long the pod may fail to start, while it holds a runner slot that its cure may need. Without
	// it the Job waits until its timeout, as an apply does for the sake of its approval.
	Patience time.Duration
}

// ProbeKind is labelled as any plan is.
var ProbeKind = JobKind{
	Type: names.JobPlan, Owner: api.OwnerWorkspace, Phase: Plan, ReadOnly: true, Probe: true,
	Patience: 15 * time.Minute,
}

// JobName leaves the plan's name free for the real run that may follow a probe.
func (k JobKind) JobName(run string) string {
	if k.Probe {
		return names.Job(run, "probe")
	}
	return names.Job(run, k.Type)
}

// jobKinds are matched in order.
var jobKinds = []JobKind{
	{Type: names.JobPlan, Owner: api.OwnerWorkspace, Phase: Plan, Patience: 15 * time.Minute},
	{Type: names.JobDestroy, Owner: api.OwnerWorkspace, Phase: Apply, Work: api.RunDestroy},
	{Type: names.JobApply, Owner: api.OwnerWorkspace, Phase: Apply},
	{
		Type: names.JobPreview, Owner: api.OwnerPreview, Phase: Plan, ReadOnly: true,
		OwnerLabel: api.LabelPullRequest, MaxTime: time.Hour, Patience: 5 * time.Minute,
	},
	{
		Type: names.JobPreview, Owner: api.OwnerOperation, Phase: Plan, ReadOnly: true,
		OwnerLabel: api.LabelOperation, MaxTime: 10 * time.Minute, Patience: 5 * time.Minute,
	},
}

// KindFor is zero for a phase that such a run does not have.
func KindFor(owner api.RunOwner, work api.RunKind, phase Phase) JobKind {
	return findKind(func(kind JobKind) bool {
		return kind.Owner == owner && kind.Phase == phase && (kind.Work == "" || kind.Work == work)
	})
}

// KindOf is KindFor a Run.
func KindOf(run *api.Run, phase Phase) JobKind {
	if run.Spec.Basis != nil {
		return ProbeKind
	}
	return KindFor(run.Spec.Owner(), run.Spec.Kind, phase)
}

// KindsOf lists the Jobs that a Run may have.
func KindsOf(run *api.Run) []JobKind {
	return slices.DeleteFunc([]JobKind{KindOf(run, Plan), KindOf(run, Apply)},
		func(kind JobKind) bool { return kind.Type == "" })
}

// IsReadOnly reports a Run that has only such Jobs.
func IsReadOnly(run *api.Run) bool { return KindOf(run, Plan).ReadOnly }

// PhaseOfJob is the phase that a type of Job does, or empty for an unknown type.
func PhaseOfJob(jobType string) Phase {
	return findKind(func(kind JobKind) bool { return kind.Type == jobType }).Phase
}

func findKind(matches func(JobKind) bool) JobKind {
	if at := slices.IndexFunc(jobKinds, matches); at >= 0 {
		return jobKinds[at]
	}
	return JobKind{}
}

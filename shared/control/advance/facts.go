package advance

import (
	"cmp"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// facts are all that a decision may depend on.
type facts struct {
	// now is in whole seconds, as most times are stored. gatheredAt is exact, and comes after all that was read.
	now, gatheredAt time.Time
	settings        settings.Settings
	ws              *api.Workspace

	// run is the latest run's Run, and job all that is known of its Job while it should have one.
	run *api.Run
	job execution.Facts
	// basis is the Run that a probe repeats, or would.
	basis *api.Run
	// namespaceOrCRDDeleting is true when that is why the Workspace goes. Nobody asked for this one to be destroyed.
	namespaceOrCRDDeleting bool
	// guards are the admission policies that are in force, of those that vouch for a name beside an annotation.
	guards []string
	// pushed is a commit that git has just named, and that the Workspace's annotation does not hold yet.
	pushed string
	// newer is what git showed of a commit that came after the saved plan.
	newer *api.NewerCommit
	// review is what the pullrequest function has found to release a plan.
	review Review
	// previews are the Workspace's. They are read only for a plan that a review could release, as it begins to wait.
	previews []api.Preview
	// slotRefused is the priority at which the pass asked for a runner slot and got none.
	slotRefused runnerslots.Priority

	// operations is nil when nothing suggests that there are any.
	operations *askedOperations

	// The groups below cost more reads, so each stage gathers only those that it can need.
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
	// followed is the Workspace's entry in the record of what follows a pull request, or nil.
	followed *following.Entry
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

	// consumer is a Workspace that uses our outputs and must be destroyed first.
	consumer string
}

func (f *facts) detectedRevision() string {
	return cmp.Or(f.pushed, f.annotation(api.AnnotationDetectedRevision))
}

func (f *facts) deleting() bool { return f.ws.DeletionTimestamp != nil }

func (f *facts) annotation(key string) string { return f.ws.Annotations[key] }

func (f *facts) runName() string { return names.Run(f.ws.Name, f.ws.Status.CurrentRunID) }

// wantsDestroy reports whether deletion has infrastructure to remove.
func (f *facts) wantsDestroy() bool {
	return f.deleting() && !f.namespaceOrCRDDeleting && f.ws.Spec.DeletionPolicy == api.DeletionDestroy &&
		inputs.DestroyBasis(&f.ws.Status) != ""
}

// destroyRemains is wantsDestroy until a destroy has succeeded.
func (f *facts) destroyRemains() bool {
	last := f.ws.Status.Run
	return f.wantsDestroy() && (last.Work() != api.RunDestroy || !last.Result().Succeeded())
}

// ref is for a run that has a Job.
func (f *facts) ref() execution.Ref {
	status := &f.ws.Status
	kind := runprotocol.KindFor(api.OwnerWorkspace, status.Run.Kind, runprotocol.PhaseAt(status.Run.Stage))
	if status.Run.IsProbe() {
		kind = runprotocol.ProbeKind
	}
	return execution.Ref{Namespace: f.ws.Namespace, Workspace: f.ws.Name, RunID: status.CurrentRunID, Kind: kind}
}

// currentJob is job for the stage and the Run of this moment.
func (f *facts) currentJob() execution.Facts {
	job := f.job
	job.Kind, job.Run, job.WhereToSet = f.ref().Kind, f.run, f.ws.WhereToSet()
	return job
}

func (f *facts) report() *api.Report { return f.currentJob().Report() }

// granted is the grant as it should be. Outside a Rollout it follows from the Project alone, so a run need not
// wait for the project function to write it.
func (f *facts) granted() bool {
	project := f.desired.project
	return project != nil && project.DeletionTimestamp == nil &&
		(f.desired.rollout == nil || f.annotation(api.AnnotationExecutionAllowed) == "true")
}

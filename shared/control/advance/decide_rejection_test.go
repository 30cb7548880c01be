package advance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func rejectedNow(f *facts) { f.ws.Annotations[api.AnnotationRejected] = f.ws.Status.CurrentRunID }

// releasedWith makes the plan one whose apply has a Job, and this report.
func releasedWith(report *api.Report) edit {
	return func(f *facts) {
		f.ws.Status.Run.Stage, f.ws.Status.Run.Approval = api.StageApplying, &api.Approval{}
		f.run.Spec.Apply, f.run.Status.Apply, f.job.Job.Status = &api.ApplyOrder{}, report, batchv1.JobStatus{}
	}
}

func TestWhateverHasNotBegunToApplyCanBeRejected(t *testing.T) {
	wasApproved := func(f *facts) { f.ws.Status.Run.Approval = &api.Approval{Approver: "first"} }
	isFrozen := func(f *facts) { f.rules.frozen = &api.Frozen{Scope: "namespace n"} }
	isSuspended := func(f *facts) { f.ws.Spec.Suspend = true }
	for name, test := range map[string]struct {
		edits   []edit
		cancels bool
		result  api.Result
	}{
		"a plan that would apply by itself": {nil, false, api.ResultRejected},
		"approved and suspended":            {[]edit{parked, wasApproved, isSuspended}, false, api.ResultRejected},
		"approved and just resumed":         {[]edit{parked, wasApproved}, false, api.ResultRejected},
		"approved and frozen":               {[]edit{parked, wasApproved, isFrozen}, false, api.ResultRejected},
		"approved and queued":               {[]edit{parked, wasApproved, queued}, false, api.ResultRejected},
		"released, before its runner":       {[]edit{releasedWith(nil)}, true, ""},
		"released, and the function won": {
			[]edit{releasedWith(&api.Report{Verdict: api.VerdictCancelled})}, false, api.ResultRejected,
		},
		"released, and the runner won": {[]edit{releasedWith(&api.Report{Pod: "pod"})}, false, ""},
		"applied all the same": {
			[]edit{releasedWith(&api.Report{Pod: "pod", Verdict: api.VerdictSucceeded}), func(f *facts) {
				f.job.Job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: "True"}}
			}}, false, api.ResultApplied,
		},
	} {
		d := decide(atRestAfter(append([]edit{finishedPlan, rejectedNow}, test.edits...)...))
		assert.Equal(t, test.cancels, d.cancel != nil, name)
		assert.Equal(t, test.result, d.status.Run.Result(), name)
	}
}

func TestARejectionIsKeptWhileItsRunPlans(t *testing.T) {
	f := atRestAfter(finishedPlan, rejectedNow, approved)
	f.tidyMetadata(&f.ws.ObjectMeta)
	assert.Contains(t, f.ws.Annotations, api.AnnotationRejected)
	assert.NotContains(t, f.ws.Annotations, api.AnnotationApproved)

	f.ws.Status = decide(f).status
	f.tidyMetadata(&f.ws.ObjectMeta)
	assert.NotContains(t, f.ws.Annotations, api.AnnotationRejected)
}

func TestARejectionPromisesOnlyWhatFollows(t *testing.T) {
	for kind, want := range map[api.RunKind]string{
		api.RunReconcile: "drift check plans again", api.RunOperation: "is not planned again",
		api.RunDestroy: "To plan the destroy again",
	} {
		f := atRestAfter(finishedPlan, parked, rejectedNow)
		if f.ws.Status.Run.Kind = kind; kind == api.RunOperation {
			operating(api.OperationTarget)(f)
		}
		assert.Contains(t, decide(f).status.Run.Outcome.Message, want)
	}
}

func TestTheRejectionOfADriftCheckGoesOnRecord(t *testing.T) {
	f := atRestAfter(finishedPlan, rejectedNow)
	f.ws.Status.CurrentRunTrigger = api.TriggerScheduled
	box := decide(f).status.Outbox
	assert.Contains(t, told(box), "rejected rejection")
	assert.False(t, slices.ContainsFunc(box.Notices, isRoutine))
}
